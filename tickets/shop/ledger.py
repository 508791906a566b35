"""Money in and out of an order. Callers hold the order's lock."""

from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tickets.shop.errors import Conflict, Refusal
from tickets.shop.models import Order, Payment, Refund, Return
from tickets.shop.money import format_money
from tickets.shop.orders import save_change

Status = Refund.Status

# A bank can bounce a refund days after it was sent, so even a settled one can fail.
NEXT: dict[str, set[str]] = {
    Status.RESERVED: {Status.SUBMITTED, Status.SETTLED, Status.FAILED, Status.UNKNOWN},
    Status.UNKNOWN: {Status.SUBMITTED, Status.SETTLED, Status.FAILED},
    Status.SUBMITTED: {Status.SETTLED, Status.FAILED, Status.UNKNOWN},
    Status.SETTLED: {Status.FAILED},
    Status.FAILED: set(),
}


def over_refundable(order: Order) -> Refusal:
    left = format_money(order.refundable_amount, order.currency)
    return Refusal(_("Only %(amount)s of order %(order)s is left to refund.") % {"amount": left, "order": order})


def reserve_refund(order: Order, amount: int, key: UUID, awaits: Return | None = None) -> Refund:
    if not Order.objects.filter(pk=order.pk, refunded__lte=F("paid") - amount).update(refunded=F("refunded") + amount):
        raise over_refundable(order)
    order.refunded += amount
    return Refund.objects.create(order=order, amount=amount, key=key, awaits=awaits)


def move_refund(refund: Refund, status: str, *, reference: str = "", failure: str = "") -> None:
    """Take a refund to its next stage, unless someone else has moved it since it was read."""
    sent = status in (Status.SUBMITTED, Status.SETTLED)
    moved = status in NEXT[refund.status] and Refund.objects.filter(pk=refund.pk, status=refund.status).update(
        status=status,
        reference=reference or refund.reference,
        failure=failure,
        sent_at=refund.sent_at or (timezone.now() if sent else None),
    )
    refund.refresh_from_db()
    if not moved:
        raise Conflict(_("This refund is already marked “%(status)s”.") % {"status": refund.get_status_display()})
    if status == Status.FAILED:
        Order.objects.filter(pk=refund.order_id).update(
            refunded=F("refunded") - refund.amount, version=F("version") + 1
        )


def payable_refunds() -> QuerySet[Refund]:
    """Refunds that are approved and have no goods to wait for."""
    return Refund.objects.filter(Q(awaits=None) | Q(awaits__received_at__isnull=False), status=Status.RESERVED)


def add_payment(order: Order, amount: int, reference: str) -> Payment:
    if not 0 < amount <= order.due:
        due = format_money(order.due, order.currency)
        raise Refusal(_("A payment must be above zero and at most the %(amount)s due.") % {"amount": due})
    settles = order.status == Order.Status.UNPAID and amount == order.due
    # An order that is partly paid is no longer left to expire: that would keep the customer's money.
    save_change(order, paid=order.paid + amount, status=Order.Status.PAID if settles else order.status, expires_at=None)
    return Payment.objects.create(order=order, amount=amount, reference=reference)
