"""Importing articles. Every file is checked before anything is stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from tickets.knowledge.files import MARKDOWN, Record, read_articles
from tickets.knowledge.models import Article, embed_soon
from tickets.shop.errors import Refusal
from tickets.shop.imports.sheets import BadFile
from tickets.shop.models import Shop

BATCH = 100
FIELDS = ("title", "body", "questions", "published", "valid_from", "valid_until")


@dataclass
class Imported:
    added: int = 0
    changed: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        return _("Articles: %(added)s added, %(changed)s changed, %(unchanged)s unchanged.") % vars(self)


def import_articles(*paths: Path) -> Imported:
    """Import files, and the Markdown files in folders. An article updates the one of the same topic and language."""
    try:
        return import_files((str(file), file) for path in paths for file in _files_in(path))
    except OSError as error:
        raise BadFile(str(error.filename), str(error.strerror)) from error


def import_files(files: Iterable[tuple[str, Path]]) -> Imported:
    """Each file comes with the name that its owner knows it by."""
    zone, by_key = Shop.load().zone, dict[tuple[str, str], Record]()
    for name, path in files:
        for record in read_articles(name, path, zone):
            if (first := by_key.setdefault(_key(record.article), record)) is not record:
                why = _("%(other)s has the same topic and language. Give one of them a topic of its own.")
                raise BadFile(record.place, why % {"other": first.place})
    if not by_key:
        raise Refusal(_("No articles were found."))
    records, imported = list(by_key.values()), Imported()
    # In short transactions, so that chats go on meanwhile. If it is cut short, importing again finishes it.
    for start in range(0, len(records), BATCH):
        _store(records[start : start + BATCH], imported)
    return imported


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in MARKDOWN)


def _key(article: Article) -> tuple[str, str]:
    return article.topic, article.language


def _store(records: list[Record], imported: Imported) -> None:
    known = Article.objects.filter(topic__in=[record.article.topic for record in records]).defer("vectors", "passages")
    stored, fresh = {_key(article): article for article in known}, []
    for record in records:
        article, old = record.article, stored.get(_key(record.article))
        # A file with no dates must not bring an expired article back, nor one with no status publish a draft.
        for field in set(FIELDS) - record.given if old else ():
            setattr(article, field, getattr(old, field))
        if old and all(getattr(article, field) == getattr(old, field) for field in FIELDS):
            imported.unchanged += 1
            continue
        imported.changed += old is not None
        imported.added += old is None
        article.prepare()
        fresh.append(article)
    with transaction.atomic():
        Article.objects.bulk_create(
            fresh,
            update_conflicts=True,
            unique_fields=["topic", "language"],
            update_fields=[*FIELDS, "passages", "vectors", "stamp", "updated_at"],
        )
        embed_soon()
