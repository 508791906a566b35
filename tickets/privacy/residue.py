"""SQLite keeps deleted text in its free pages, its write-ahead log and the search index's old segments."""

from datetime import timedelta

from django.db import OperationalError, connection

from tickets import jobs
from tickets.models import Job

CLEAR_RESIDUE = "clear_residue"
LONGEST_REWRITE = timedelta(minutes=10)


def clear_residue(job: Job) -> None:
    """PostgreSQL's own vacuum sees to its files."""
    if connection.vendor != "sqlite":
        return
    jobs.renew(job, LONGEST_REWRITE)  # Nothing can be written meanwhile, not even a renewal.
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'")
        for (index,) in cursor.fetchall():
            cursor.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
        # `secure_delete` would not do: it misses the copies that rows leave behind when they move between pages.
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if cursor.fetchone()[0]:
            raise OperationalError("A long read kept the write-ahead log from being emptied.")
