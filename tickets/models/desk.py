import re

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tickets.shop.models import Singleton

ORIGIN = re.compile(r"https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?")


def read_origins(lines: str) -> list[str]:
    """Each origin as a browser writes it: lower case, with no default port and no closing slash."""
    typed = (line.lower().removesuffix("/") for line in lines.split())
    return [origin.removesuffix(":443" if origin.startswith("https:") else ":80") for origin in typed]


def validate_origins(lines: str) -> None:
    for origin in read_origins(lines):
        if not ORIGIN.fullmatch(origin):
            raise ValidationError(
                _("“%(origin)s” is not a site's address. Write it like https://shop.example.com, with no path."),
                params={"origin": origin},
            )


class Desk(Singleton):
    assistant_on = models.BooleanField(
        _("assistant answers customers"), default=True, help_text=_("When off, every message goes to staff.")
    )
    round_robin = models.BooleanField(
        _("assign new tickets in turn"),
        default=False,
        help_text=_("Each goes to the next person on duty. When off, everyone is alerted and anyone may take it."),
    )
    reply_minutes = models.PositiveSmallIntegerField(
        _("minutes to reply"),
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text=_("A ticket is overdue once it has waited this long. Only business hours count."),
    )

    colour = models.CharField(
        _("chat colour"),
        max_length=7,
        default="#4b4fd6",
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", _("Enter a colour such as #4b4fd6."))],
    )
    greeting = models.CharField(
        _("greeting"), max_length=300, blank=True, help_text=_("Opens each conversation. Leave empty for the default.")
    )
    greeting_zh = models.CharField(_("greeting, in Chinese"), max_length=300, blank=True)
    allowed_origins = models.TextField(
        _("sites that may show the chat"),
        max_length=2000,
        blank=True,
        validators=[validate_origins],
        help_text=_("One on each line, such as https://shop.example.com. The widget loads nowhere else."),
    )
    # What the shop's site signs its customers' tokens with. Made on first use.
    signing_secret = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("desk settings")

    @property
    def origins(self) -> list[str]:
        return list(filter(ORIGIN.fullmatch, read_origins(self.allowed_origins)))
