import os
from importlib import import_module

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import settings as hypothesis_settings

from tests.support.desk import LiveDesk
from tests.support.mail import MailServer, use_mail_server
from tests.support.model_server import model  # noqa: F401
from tests.support.postgres import PostgresServer
from tests.support.programs import redis_server, require_program
from tests.support.shop import make_shop

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI everything is installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped under CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def english():
    """A request through the test client leaves its language active in the thread, for whichever test comes next."""
    translation.deactivate()


@pytest.fixture
def shop(db):
    return make_shop()


@pytest.fixture
def mail_server(settings):
    with MailServer() as server:
        use_mail_server(settings, server.url)
        yield server


@pytest.fixture
def redis_url():
    with redis_server() as url:
        yield url


@pytest.fixture(scope="session")
def postgres():
    """One server for every test that starts a desk of its own. Each takes a `new_database()`."""
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="module")
def live_desk(tmp_path_factory):
    """`handoff up` on the shared test shop, for all the tests of a file."""
    desk = LiveDesk(tmp_path_factory.mktemp("desk"))
    desk.python("make_shop()")
    with desk:
        yield desk


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it is stopped before the next file uses the database."""
    from playwright.sync_api import sync_playwright

    path = require_program("chromium", "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Let a test that commits be cleaned up: on SQLite that is a DELETE, which the audit log's trigger refuses."""
    if connection.vendor == "sqlite":
        operations, flush = type(connection.ops), type(connection.ops).sql_flush
        guard = import_module("tickets.migrations.0002_append_only_audit_log").GUARDS["sqlite"][1]
        operations.sql_flush = lambda *args, **options: [
            "DROP TRIGGER audit_no_delete",
            *flush(*args, **options),
            guard,
        ]
        yield
    else:
        from agents.checkpoints import checkpoint_pool, prepare_checkpoints

        prepare_checkpoints()
        yield
        checkpoint_pool().close()
