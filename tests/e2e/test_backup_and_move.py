"""The commands themselves, between real data folders and a real PostgreSQL."""

import json

import pytest

from tests.support.desk import LiveDesk

LIVED_IN = "from tests.support.lived_in import *\n"
STAMPS = "print([(m.pk, m.created_at) for m in Message.objects.order_by('pk')], list(Product.objects.values()))"


def refusal(desk, *arguments):
    with pytest.raises(AssertionError) as failed:
        desk.manage(*arguments)
    return str(failed.value)


def test_from_a_running_desk_to_a_backup_to_a_new_folder_to_postgresql(tmp_path, postgres):
    first, backup = LiveDesk(tmp_path / "first", HANDOFF_ENCODER="off"), tmp_path / "backup.zip"
    stamps = first.python(LIVED_IN + "live_in_desk()\n" + STAMPS)
    with first:
        first.manage("backup", backup)
        assert "still running" in refusal(first, "restore", backup)

    second = LiveDesk(tmp_path / "second", HANDOFF_ENCODER="off")
    (second.folder / "handoff.sqlite3").write_bytes(b"what a failing disk left" * 1000)
    assert "Requests to review: 1" in second.manage("restore", backup)
    assert (second.folder / "secret_key").read_text() == (first.folder / "secret_key").read_text()
    assert next(second.folder.glob("replaced-*/handoff.sqlite3")).read_bytes().startswith(b"what a failing")

    elsewhere = {"HANDOFF_STORAGE_OPTIONS": json.dumps({"location": str(tmp_path / "storage")})}
    second.environment |= {"DATABASE_URL": postgres.new_database()} | elsewhere
    second.manage("move_to_postgres")
    assert not (second.folder / "handoff.sqlite3").exists()
    assert second.python(LIVED_IN + STAMPS + "\ncheck_contents(); approve_the_waiting_request()") == stamps

    first.environment["DATABASE_URL"] = second.environment["DATABASE_URL"]
    assert "not empty" in refusal(first, "move_to_postgres")
    assert (first.folder / "handoff.sqlite3").exists()
