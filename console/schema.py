"""Migrating, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _
from filelock import FileLock

from tickets.postgres import alone
from tickets.shop.errors import Refusal


class NewerRelease(Refusal):
    pass


@contextmanager
def setting_up(*, patient: bool = False) -> Iterator[None]:
    """Every command that starts meanwhile, on any host, waits for this."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
    else:
        with connection.kept() as session, alone(session, "set-up", patient=patient):  # type: ignore[attr-defined]
            yield


def bring_up_to_date(database: Database) -> None:
    executor = MigrationExecutor(database)
    loader = executor.loader
    if any(app in loader.migrated_apps for app, _name in loader.applied_migrations.keys() - loader.graph.nodes.keys()):
        raise NewerRelease(_("These records were written by a newer release of Handoff. Upgrade first."))
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", database=database.alias, verbosity=0, interactive=False, skip_checks=True)
