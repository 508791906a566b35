"""What Handoff's own commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from tickets.postgres import alone
from tickets.shop.errors import Refusal
from tickets.team.first_owner import owner_link
from tickets.team.members import has_owner


@contextmanager
def _migrating_alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
    else:
        with connection.kept() as session, alone(session, "migrate"):  # type: ignore[attr-defined]
            yield


def migrate() -> None:
    with _migrating_alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


class DeskCommand(BaseCommand):
    """Works on an empty data folder, takes `--demo`, and reports a Refusal as a plain error."""

    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)
        parser.add_argument("--demo", action="store_true", help="use the demo shop, which has its own data")
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal

    def offer_owner_link(self) -> None:
        if not settings.DEMO and not has_owner():
            self.stdout.write(f"Create the owner's account at {owner_link()}")
        self.stdout.flush()
