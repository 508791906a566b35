from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tickets.models.staff import Role
from tickets.shop.models import Singleton
from tickets.shop.money import format_money, validate_currency

AT_LEAST_ONE = [MinValueValidator(1)]


class Policy(Singleton):
    return_days = models.PositiveSmallIntegerField(
        _("return window in days"), default=30, help_text=_("Later requests are flagged, not refused.")
    )
    recent_days = models.PositiveSmallIntegerField(
        _("days that count as recent"),
        default=30,
        validators=AT_LEAST_ONE,
        help_text=_("A customer's refunds in this time count together against every limit."),
    )
    repeat_refunds = models.PositiveSmallIntegerField(
        _("recent refunds that raise a flag"), default=2, validators=AT_LEAST_ONE
    )
    remind_hours = models.PositiveSmallIntegerField(_("remind staff after (hours)"), default=4, validators=AT_LEAST_ONE)
    escalate_hours = models.PositiveSmallIntegerField(_("alert supervisors after (hours)"), default=24)
    expire_hours = models.PositiveSmallIntegerField(
        _("expire after (hours)"), default=96, help_text=_("An expired request changes nothing and becomes a ticket.")
    )

    class Meta:
        verbose_name = verbose_name_plural = _("approval policy")

    def clean(self) -> None:
        hours = (self.remind_hours, self.escalate_hours, self.expire_hours)
        if all(hours) and not hours[0] < hours[1] < hours[2]:
            raise ValidationError(_("The reminder must come before the escalation, and that before expiry."))


class Limit(models.Model):
    """The most that a role may approve. A role that has limits approves no refund in a currency without one."""

    role = models.CharField(_("role"), max_length=10, choices=Role.choices[:-1])
    currency = models.CharField(_("currency"), max_length=3, validators=[validate_currency])
    amount = models.PositiveBigIntegerField(_("may approve up to"))

    class Meta:
        verbose_name = _("approval limit")
        verbose_name_plural = _("approval limits")
        constraints = [models.UniqueConstraint(fields=["role", "currency"], name="one_limit_per_role_and_currency")]

    def __str__(self) -> str:
        return f"{self.get_role_display()}: {format_money(self.amount, self.currency)}"


class Threshold(models.Model):
    """Above this, two people approve. Once there is any threshold, so they do in a currency without one."""

    currency = models.CharField(_("currency"), max_length=3, unique=True, validators=[validate_currency])
    amount = models.PositiveBigIntegerField(_("needs a second approver above"))

    class Meta:
        verbose_name = _("second-approver threshold")
        verbose_name_plural = _("second-approver thresholds")

    def __str__(self) -> str:
        return format_money(self.amount, self.currency)


class AutoRule(models.Model):
    """Approves small, unflagged requests without staff."""

    name = models.CharField(_("name"), max_length=100)
    enabled = models.BooleanField(_("switched on"), default=False)
    kind = models.CharField(_("kind of request"), max_length=40)
    currency = models.CharField(_("currency"), max_length=3, validators=[validate_currency])
    amount = models.PositiveBigIntegerField(
        _("up to"), help_text=_("Counts the order's and the customer's recent refunds too.")
    )
    daily_cap = models.PositiveSmallIntegerField(_("requests a day, at most"), default=10, validators=AT_LEAST_ONE)
    allow_undated = models.BooleanField(
        _("also for orders with no date"), default=False, help_text=_("Their return window cannot be checked.")
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("auto-approval rule")
        verbose_name_plural = _("auto-approval rules")

    def __str__(self) -> str:
        return self.name
