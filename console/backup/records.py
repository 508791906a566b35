"""Copying every record from one database to another, whichever engine each is."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.models import AutoField, Field, Model
from django.utils.translation import gettext as _

from tickets.models import AuditEntry
from tickets.postgres import allow_idling
from tickets.shop.errors import Refusal

BATCH = 1000


def all_models() -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def spare_database(path: Path) -> Iterator[Database]:
    """An SQLite file, known to Django beside the desk's own database."""
    sqlite: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    spare = connections.configure_settings({DEFAULT_DB_ALIAS: sqlite})[DEFAULT_DB_ALIAS]
    connections[str(path)] = database = SQLite(spare, str(path))
    try:
        yield database
    finally:
        database.close()
        del connections[str(path)]


@contextmanager
def long_transaction(database: Database) -> Iterator[None]:
    """Sees one moment of the database throughout, and may idle while the other side of a copy works."""
    with transaction.atomic(using=database.alias):
        if database.vendor == "postgresql":
            _run(database, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        allow_idling(database)
        yield


def copy_records(source: Database, target: Database) -> int:
    """Replace the target's records, inside the caller's transaction. Its own triggers and columns index the text."""
    _clear(target)
    copied = 0
    with long_transaction(source):
        for model in all_models():
            try:
                copied += _copy_rows(model, source, target)
            except DatabaseError as error:
                about = {"table": model._meta.db_table, "why": error}
                raise Refusal(_("The table %(table)s could not be copied: %(why)s") % about) from error
            if isinstance(model._meta.pk, AutoField):
                set_last_id(target, model, last_id(source, model))
    return copied


def last_id(database: Database, model: type[Model]) -> int:
    """The highest id that was ever given out, whether or not its row is still there."""
    if database.vendor == "sqlite":
        rows = _run(database, "SELECT seq FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
    else:
        rows = _run(database, "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", *_serial(model))
    return int(rows[0][0] or 0) if rows else 0


def set_last_id(database: Database, model: type[Model], last: int) -> None:
    if database.vendor == "sqlite":
        _run(database, "DELETE FROM sqlite_sequence WHERE name = %s", model._meta.db_table)
        _run(database, "INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", model._meta.db_table, last)
    elif last > last_id(database, model):  # Never backwards, since no rollback undoes this.
        _run(database, "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", *_serial(model), last)


def _serial(model: type[Model]) -> tuple[str, str | None]:
    return model._meta.db_table, model._meta.pk.column


def _clear(database: Database) -> None:
    tables = [model._meta.db_table for model in all_models()]
    if database.vendor == "postgresql":
        _run(database, f"TRUNCATE {', '.join(tables)}")
        return
    # SQLite has no TRUNCATE, and the audit log refuses a DELETE.
    triggers = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s"
    guards = dict(_run(database, triggers, AuditEntry._meta.db_table))
    for name in guards:
        _run(database, f"DROP TRIGGER {name}")
    for statement in [*(f"DELETE FROM {table}" for table in tables), *guards.values()]:
        _run(database, statement)


def _copy_rows(model: type[Model], source: Database, target: Database) -> int:
    """Not `bulk_create`, which would stamp rows with the present time."""
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    columns = ", ".join(target.ops.quote_name(str(field.column)) for field in fields)
    insert = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    everything = model._base_manager.using(source.alias).order_by("pk")
    rows, copied = everything.values_list(*(field.attname for field in fields)).iterator(BATCH), 0
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(insert, [_stored(fields, row, target) for row in batch])
            copied += len(batch)
    return copied


def _stored(fields: "list[Field[Any, Any]]", row: tuple[Any, ...], target: Database) -> list[Any]:
    return [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]


def _run(database: Database, statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with database.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return list(cursor.fetchall()) if cursor.description else []
