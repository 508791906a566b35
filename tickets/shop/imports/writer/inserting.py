"""`bulk_create` for plain rows. Django's spends most of an import preparing values, with the write lock held."""

from collections.abc import Sequence
from typing import Any

from django.db import connections, models

STORED_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)


def insert(rows: Sequence[models.Model]) -> None:
    """Insert new rows of one model, whose parents are already stored, and give them their ids."""
    if not rows:
        return
    database, meta = connections["default"], rows[0]._meta
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    values = list(zip(*(_column(field, rows) for field in fields), strict=True))
    names = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    one_row = f"({', '.join(['%s'] * len(fields))})"
    size = database.ops.bulk_batch_size(fields, rows)
    with database.cursor() as cursor:
        for start in range(0, len(rows), size):
            some = values[start : start + size]
            sql = f"INSERT INTO {meta.db_table} ({names}) VALUES {', '.join([one_row] * len(some))} RETURNING id"
            cursor.execute(sql, [value for row in some for value in row])
            for row, (pk,) in zip(rows[start : start + size], sorted(cursor.fetchall()), strict=True):
                row.pk, row._state.adding = pk, False


def _column(field: "models.Field[Any, Any]", rows: Sequence[models.Model]) -> list[Any]:
    if isinstance(field, models.ForeignKey):
        parents = (field.get_cached_value(row, None) for row in rows)
        return [parent.pk if parent else getattr(row, field.attname) for row, parent in zip(rows, parents, strict=True)]
    values = [getattr(row, field.attname) for row in rows]
    if isinstance(field, STORED_AS_THEY_ARE):
        return values
    database = connections["default"]
    return [field.get_db_prep_save(value, database) for value in values]
