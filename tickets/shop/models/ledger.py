import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tickets.shop.models.catalogue import Product
from tickets.shop.models.followups import Return
from tickets.shop.models.order import Order
from tickets.shop.money import format_money


class Payment(models.Model):
    order = models.ForeignKey(Order, models.PROTECT, related_name="payments")
    amount = models.PositiveBigIntegerField(_("amount"))
    reference = models.CharField(_("reference"), max_length=255, blank=True)
    created_at = models.DateTimeField(_("received"), default=timezone.now)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("payment")
        verbose_name_plural = _("payments")

    def __str__(self) -> str:
        return format_money(self.amount, self.order.currency)


class Refund(models.Model):
    class Status(models.TextChoices):
        RESERVED = "reserved", pgettext_lazy("refund", "Approved")
        SUBMITTED = "submitted", pgettext_lazy("refund", "Submitted")
        SETTLED = "settled", pgettext_lazy("refund", "Sent")
        FAILED = "failed", pgettext_lazy("refund", "Failed")
        UNKNOWN = "unknown", pgettext_lazy("refund", "Being checked")

    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds", verbose_name=_("order"))
    # The key of the approval behind it: one approval can never make two refunds.
    key = models.UUIDField(unique=True, default=uuid.uuid4, editable=False)
    amount = models.PositiveBigIntegerField(_("amount"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.RESERVED, db_index=True)
    reference = models.CharField(_("reference"), max_length=255, blank=True)
    failure = models.TextField(_("why it failed"), blank=True)
    # The return that has to arrive before this is paid.
    awaits = models.ForeignKey(Return, models.PROTECT, null=True, blank=True, related_name="refunds")
    # Made in the order's own shop, not through Handoff.
    imported = models.BooleanField(default=False, editable=False)
    # Empty for an imported refund whose date is not known.
    created_at = models.DateTimeField(_("approved"), null=True, default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(_("sent"), null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("refund")
        verbose_name_plural = _("refunds")
        constraints = [models.CheckConstraint(condition=Q(amount__gt=0), name="refund_is_positive")]

    def __str__(self) -> str:
        return format_money(self.amount, self.order.currency)

    @property
    def waits_for_goods(self) -> bool:
        return self.status == self.Status.RESERVED and self.awaits is not None and self.awaits.received_at is None


class RefundShare(models.Model):
    """The part of a refund that was for one order line. A refund's shares add up to it; a plain amount has none."""

    refund = models.ForeignKey(Refund, models.CASCADE, related_name="shares")
    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=500)
    amount = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return self.name
