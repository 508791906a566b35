"""Hosts share a database but no disk, so this is where one finds out that it is set up unlike the others."""

import hashlib
import logging
import secrets

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from tickets.models import Installation
from tickets.shop.errors import Refusal

logger = logging.getLogger(__name__)


def require_same_key() -> None:
    """With another key, this host would reject the others' sign-ins and links. The first host's key is the desk's."""
    digest = _digest(settings.SECRET_KEY)
    Installation.objects.get_or_create(pk=1)
    Installation.objects.filter(key_digest="").update(key_digest=digest)
    if not Installation.objects.filter(key_digest=digest).exists():
        raise Refusal(
            _(
                "This host's secret key is not the one that the database is used with. Set HANDOFF_SECRET_KEY to the "
                "same value on every host; a generated key is in the first host's data folder, in secret_key. "
                "To change the key on purpose, run `handoff adopt_key`."
            )
        )


def adopt_key(key: str) -> None:
    Installation.objects.update_or_create(pk=1, defaults={"key_digest": _digest(key)})


def warn_of_unshared_storage() -> None:
    """Only a warning, as a desk without its uploads can still answer customers and pay refunds."""
    if not Installation.objects.get_or_create(pk=1)[0].storage_marker:
        marker = default_storage.save(f"marker-{secrets.token_hex(8)}", ContentFile(b"Handoff looks for this file.\n"))
        if not Installation.objects.filter(storage_marker="").update(storage_marker=marker):
            default_storage.delete(marker)
    if not default_storage.exists(marker := Installation.objects.get().storage_marker):
        logger.error(
            "This host's storage lacks %s, so it does not share the other hosts' uploads: attachments and imports will"
            " go missing. Give every host the same HANDOFF_STORAGE and HANDOFF_STORAGE_OPTIONS.",
            marker,
        )


def _digest(key: str) -> str:
    return hashlib.sha256(f"handoff installation {key}".encode()).hexdigest()
