"""Full-text indexes that the database itself keeps, so that every way of writing or deleting a row reaches them.

Chinese has no spaces, so each character is indexed as a word and searched for as a phrase. English is stemmed.
On SQLite, a later migration that rebuilds one of these tables drops its triggers and must create them again.
"""

from collections.abc import Iterator
from typing import Any

from django.db import migrations

# Each table, the columns that are indexed, and which of its rows.
INDEXED = [
    ("tickets_message", ["text"], "TRUE"),
    ("tickets_note", ["text"], "{row}kind = 'written'"),
    ("shop_customer", ["name", "email"], "TRUE"),
]
HAN = "[\u3400-\u9fff]"


def joined(columns: list[str], row: str = "") -> str:
    return " || ' ' || ".join(row + column for column in columns)


def spaced(text: str) -> str:
    """SQLite has no regexp_replace, and a function of our own would be missing from its other clients."""
    return f"""CASE WHEN ({text}) GLOB '*{HAN}*' THEN (
        WITH RECURSIVE letters(letter, rest) AS (
            SELECT '', {text} UNION ALL SELECT substr(rest, 1, 1), substr(rest, 2) FROM letters WHERE rest != ''
        )
        SELECT group_concat(CASE WHEN letter GLOB '{HAN}' THEN ' ' || letter || ' ' ELSE letter END, '') FROM letters
    ) ELSE {text} END"""


def sqlite() -> Iterator[str]:
    for table, columns, rows in INDEXED:
        index = f"{table}_words"
        add = (
            f"INSERT INTO {index} (rowid, words) SELECT new.id, {spaced(joined(columns, 'new.'))}"
            f" {{source}} WHERE {rows.format(row='new.')}"
        )
        # The index holds no copy of the text, so it is told which words to forget.
        remove = (
            f"INSERT INTO {index} ({index}, rowid, words) SELECT 'delete', old.id, {spaced(joined(columns, 'old.'))}"
            f" WHERE {rows.format(row='old.')}"
        )
        yield (
            f"CREATE VIRTUAL TABLE {index} USING fts5"
            "(words, content='', columnsize=0, tokenize='porter unicode61 remove_diacritics 2')"
        )
        yield add.format(source=f"FROM {table} AS new")
        yield f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {add.format(source='')}; END"
        yield f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {remove}; END"
        yield (
            f"CREATE TRIGGER {index}_update AFTER UPDATE ON {table}"
            f" WHEN {joined(columns, 'old.')} != {joined(columns, 'new.')} BEGIN {remove}; {add.format(source='')}; END"
        )


def postgresql() -> Iterator[str]:
    # English, but keeping common words such as "not".
    yield "CREATE TEXT SEARCH DICTIONARY handoff (TEMPLATE = snowball, LANGUAGE = english)"
    yield "CREATE TEXT SEARCH CONFIGURATION handoff (COPY = english)"
    yield "ALTER TEXT SEARCH CONFIGURATION handoff ALTER MAPPING REPLACE english_stem WITH handoff"
    # Left in, punctuation would make one token of an address or a path, or under the C locale count as letters.
    punctuation = r"[[:punct:]\u00a0-\u00bf\u2000-\u2bff\u3000-\u303f\ufe00-\uff0f\uff1a-\uff20\U0001f000-\U0001faff]"
    for table, columns, rows in INDEXED:
        words = rf"regexp_replace(regexp_replace({joined(columns)}, '{punctuation}', ' ', 'g'), '{HAN}', ' \& ', 'g')"
        yield (
            f"ALTER TABLE {table} ADD words tsvector GENERATED ALWAYS AS"
            f" (CASE WHEN {rows.format(row='')} THEN to_tsvector('handoff', {words}) END) STORED"
        )
        yield f"CREATE INDEX {table}_words ON {table} USING gin (words)"


def index(apps: Any, schema_editor: Any) -> None:
    for statement in {"sqlite": sqlite, "postgresql": postgresql}[schema_editor.connection.vendor]():
        schema_editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("tickets", "0002_append_only_audit_log"), ("shop", "0001_initial")]
    operations = [migrations.RunPython(index)]
