"""An approved refund's way to the customer."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tickets import jobs
from tickets.actors import SYSTEM, Actor
from tickets.approvals.outcome import refund_stage
from tickets.audit import Event, record
from tickets.conversations.transcript import start_conversation
from tickets.handoff import open_ticket
from tickets.models import Job, Ticket
from tickets.models.job import Lane
from tickets.order_news import locked_order
from tickets.shop.errors import Refusal
from tickets.shop.ledger import move_refund, payable_refunds
from tickets.shop.models import Order, Refund
from tickets.shop.text import storable


def refunds_to_pay() -> QuerySet[Refund]:
    """What staff have to pay by hand."""
    return payable_refunds().filter(order__route=Order.Route.MANUAL)


def start_payouts(order: Order) -> None:
    if order.route != Order.Route.MANUAL:
        for refund_id in payable_refunds().filter(order=order).values_list("pk", flat=True):
            jobs.enqueue(jobs.PAYOUT, refund_id, Lane.SLOW)


def pay_out(job: Job) -> None:
    for refund in payable_refunds().filter(pk=job.subject, order__route=Order.Route.SANDBOX):
        _record_sent(refund, SYSTEM, f"sandbox-{refund.key.hex[:8]}")


def mark_refund_sent(refund: Refund, actor: Actor, reference: str) -> None:
    """Staff have paid a manual refund themselves."""
    if not 0 < len(reference := storable(reference)) <= 255:
        raise Refusal(_("Enter the payment's reference, in at most 255 characters."))
    if refund.order.route != Order.Route.MANUAL:
        raise Refusal(_("This order's refunds are not paid by hand."))
    if refund.waits_for_goods:
        raise Refusal(_("This refund waits for its return to be received."))
    _record_sent(refund, actor, reference)


def _record_sent(refund: Refund, actor: Actor, reference: str) -> None:
    with locked_order(refund.order_id, refund.key) as locked:
        move_refund(refund, Refund.Status.SETTLED, reference=reference)
        record(Event.REFUND_SENT, actor, locked.approval or locked.order, refund.amount, reference=reference)
        locked.tell(lambda: refund_stage(refund))


def mark_refund_failed(refund: Refund, actor: Actor, why: str) -> None:
    """The money did not reach the customer. It can be refunded again, and a ticket sees that someone does."""
    with locked_order(refund.order_id, refund.key) as locked:
        move_refund(refund, Refund.Status.FAILED, failure=storable(why))
        record(Event.REFUND_FAILED, actor, locked.approval or locked.order, refund.amount)
        locked.tell(lambda: refund_stage(refund))
        conversation = locked.approval.conversation if locked.approval else start_conversation(locked.order.customer)
        open_ticket(conversation, Ticket.Reason.REFUND_FAILED, f"{locked.order} · {refund} · {refund.failure}")
