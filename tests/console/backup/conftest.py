import pytest

from console.backup import restoring
from console.backup.archive import write_backup
from tests.support.shop import make_shop


@pytest.fixture(autouse=True)
def stopped(transactional_db, monkeypatch):
    """Other tests leave threads behind with the database open. `tests/e2e` meets a desk that really runs."""
    monkeypatch.setattr(restoring, "_require_stopped", lambda: None)


@pytest.fixture
def shop():
    return make_shop()


@pytest.fixture
def back_up(tmp_path):
    def back_up():
        write_backup(tmp_path / "backup.zip")
        return tmp_path / "backup.zip"

    return back_up
