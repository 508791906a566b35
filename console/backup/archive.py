"""A backup is a zip file: a manifest, the records as an SQLite database on either engine, and the uploads."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import FileField
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from console.backup.records import all_models, copy_records, long_transaction, spare_database
from console.schema import bring_up_to_date
from tickets.shop.errors import Refusal

FORMAT = 1
MANIFEST, RECORDS, UPLOADS = "manifest.json", "records.sqlite3", "uploads/"


class Versioned(BaseModel):
    format: int


class Manifest(Versioned):
    made_at: AwareDatetime
    secret_key: str = Field(min_length=1)


@dataclass
class Backup:
    manifest: Manifest
    records: Database
    archive: ZipFile

    def put_back_uploads(self) -> None:
        held = set(self.archive.namelist())
        for name in upload_names(self.records):
            if UPLOADS + name in held:
                with self.archive.open(UPLOADS + name) as upload:
                    default_storage.delete(name)
                    default_storage.save(name, ContentFile(upload.read()))


def upload_names(database: Database) -> Iterator[str]:
    for model in all_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, FileField):
                names = model._base_manager.using(database.alias).values_list(field.name, flat=True)
                yield from filter(None, names.iterator())


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return RECORDS in archive.namelist()
    except (BadZipFile, OSError):
        return False


def write_backup(path: Path) -> list[str]:
    """Safe while the desk runs. The file appears whole or not at all. Returns the uploads that storage has lost."""
    manifest = Manifest(format=FORMAT, made_at=timezone.now(), secret_key=settings.SECRET_KEY)
    with _scratch() as records, TemporaryDirectory(dir=path.parent, prefix=".handoff-") as beside:
        _snapshot(records)
        with NamedTemporaryFile(dir=beside, delete=False) as file:  # Only its owner may read it.
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, spare_database(records) as snapshot:
                archive.writestr(MANIFEST, manifest.model_dump_json())
                archive.write(records, RECORDS)
                lost = [name for name in upload_names(snapshot) if not _add_upload(archive, name)]
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
    return lost


def _snapshot(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.
    else:
        with spare_database(path) as copy:
            bring_up_to_date(copy)
            with long_transaction(copy):
                copy_records(connection, copy)


def _add_upload(archive: ZipFile, name: str) -> bool:
    try:
        upload = default_storage.open(name)
    except FileNotFoundError:
        return False
    with upload, archive.open(UPLOADS + name, "w") as member:
        shutil.copyfileobj(upload, member)
    return True


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """Every byte is checked first, and the records of an older release are migrated."""
    with _scratch() as records, spare_database(records) as database, ExitStack() as opened:
        try:
            archive = opened.enter_context(ZipFile(path))
            manifest = _unpack(archive, records)
            check_soundness(database)
            if "django_migrations" not in database.introspection.table_names():
                raise DatabaseError(RECORDS)
        except (BadZipFile, DatabaseError, EOFError, KeyError, NotImplementedError, ValueError, zlib.error) as error:
            why = "" if isinstance(error, ValidationError) else str(error)  # That would quote the secret key.
            about = {"file": path, "why": why or MANIFEST}
            raise Refusal(_("%(file)s is damaged, or is not a Handoff backup (%(why)s).") % about) from error
        bring_up_to_date(database)
        yield Backup(manifest, database, archive)


def _unpack(archive: ZipFile, records: Path) -> Manifest:
    if Versioned.model_validate_json(archive.read(MANIFEST)).format > FORMAT:
        raise Refusal(_("This backup was made by a newer release of Handoff. Upgrade first."))
    if damaged := archive.testzip():
        raise BadZipFile(damaged)
    with archive.open(RECORDS) as packed, records.open("wb") as file:
        shutil.copyfileobj(packed, file)
    return Manifest.model_validate_json(archive.read(MANIFEST))


def check_soundness(database: Database) -> None:
    if database.vendor != "sqlite":
        return
    with database.cursor() as cursor:
        cursor.execute("PRAGMA quick_check(1)")
        if (verdict := cursor.fetchone()[0]) != "ok":
            raise DatabaseError(verdict)


@contextmanager
def _scratch() -> Iterator[Path]:
    """In the data folder, since the system's temporary folder may be small, or in memory."""
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix="scratch-") as folder:
        yield Path(folder) / RECORDS
