"""Where paused approvals wait. Losing it loses nothing: the approval's row is enough to go on from."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

# Plain values only: a checkpoint can name no class to import.
STRICT = JsonPlusSerializer(pickle_fallback=False, allowed_msgpack_modules=None)


@contextmanager
def open_checkpoints() -> Iterator[BaseCheckpointSaver[Any]]:
    """Opened for each job, so that a file which has been deleted or replaced is simply made again."""
    path = settings.DATA_DIR / "checkpoints.sqlite3"
    with closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as connection:
        connection.execute("PRAGMA synchronous=NORMAL")
        yield SqliteSaver(connection, serde=STRICT)
