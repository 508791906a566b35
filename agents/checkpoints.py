"""Where paused approvals wait. Losing it loses nothing: the approval's row is enough to go on from."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any

import psycopg
from django.conf import settings
from django.db import connection as records
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from tickets.postgres import Pool, alone

# Plain values only: a checkpoint can name no class to import.
STRICT = JsonPlusSerializer(pickle_fallback=False, allowed_msgpack_modules=None)
FAULTS = (sqlite3.Error, psycopg.Error)


@contextmanager
def open_checkpoints() -> Iterator[BaseCheckpointSaver[Any]]:
    """Opened for each job, so that a file which has been deleted or replaced is simply made again."""
    if records.vendor == "postgresql":
        saver = PostgresSaver(checkpoint_pool(), serde=STRICT)
        saver.supports_pipeline = False  # No timeout frees the locks of a process that freezes inside a pipeline.
        yield saver
        return
    path = settings.DATA_DIR / "checkpoints.sqlite3"
    with closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as connection:
        connection.execute("PRAGMA synchronous=NORMAL")
        yield SqliteSaver(connection, serde=STRICT)


def prepare_checkpoints() -> None:
    """Make or upgrade LangGraph's own tables. On SQLite it does that by itself."""
    if records.vendor == "postgresql":
        with checkpoint_pool().connection() as connection, alone(connection, "checkpoints"):
            PostgresSaver(connection).setup()


def forget_checkpoints() -> None:
    """For a stopped desk whose records are being replaced."""
    if records.vendor == "postgresql":
        prepare_checkpoints()
        with checkpoint_pool().connection() as connection:
            connection.execute("TRUNCATE checkpoints, checkpoint_blobs, checkpoint_writes")
    for path in settings.DATA_DIR.glob("checkpoints.sqlite3*"):
        path.unlink()


@cache
def checkpoint_pool() -> Pool:
    """Apart from Django's, whose connections have cursors and JSON handling that LangGraph cannot use."""
    parameters = records.get_connection_params()
    del parameters["context"], parameters["cursor_factory"]
    return Pool(parameters, 4, lambda connection: connection.execute("SET lock_timeout = '2s'"))
