from django.db import models
from django.utils.translation import gettext_lazy as _

from tickets.shop.models import Singleton


class Desk(Singleton):
    assistant_on = models.BooleanField(
        _("assistant answers customers"), default=True, help_text=_("When off, every message goes to staff.")
    )

    class Meta:
        verbose_name = verbose_name_plural = _("desk settings")
