"""What callers hear when the database is away or the disk is full."""

import logging

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from tickets.shop.errors import Unavailable

OUTAGES = (InterfaceError, OperationalError, OSError)

logger = logging.getLogger(__name__)


def unavailable(error: Exception) -> Unavailable:
    logger.error("A request could not be served", exc_info=error)
    return Unavailable(_("Handoff cannot use its storage just now, so this may not have been saved. Please try again."))
