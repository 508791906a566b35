"""Staff say what became of a refund that no provider is following."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tickets.actors import Actor
from tickets.payouts.review import require_reviewable
from tickets.payouts.stages import advance, locked_refund
from tickets.payouts.waking import look_up_later
from tickets.shop.errors import Refusal
from tickets.shop.ledger import payable_refunds
from tickets.shop.models import Order, Refund
from tickets.shop.text import storable


def refunds_to_pay() -> QuerySet[Refund]:
    """What staff have to pay by hand."""
    return payable_refunds().filter(order__route=Order.Route.MANUAL)


def mark_refund_sent(refund: Refund, actor: Actor, reference: str) -> None:
    """Staff have paid a manual refund themselves, or a supervisor knows that one in doubt has been paid."""
    if not 0 < len(reference := storable(reference)) <= 255:
        raise Refusal(_("Enter the payment's reference, in at most 255 characters."))
    with locked_refund(refund) as locked:
        if refund.in_doubt:
            require_reviewable(refund, actor)
        elif locked.order.route != Order.Route.MANUAL:
            raise Refusal(_("This order's refunds are not paid by hand."))
        elif refund.waits_for_goods:
            raise Refusal(_("This refund waits for its return to be received."))
        advance(locked, refund, Refund.Status.SETTLED, actor, reference=reference)
        look_up_later(locked.order)  # The reference may name a refund that the ledger also has as an outside one.


def mark_refund_failed(refund: Refund, actor: Actor, why: str) -> None:
    """The money did not reach the customer. It can be refunded again, and a ticket sees that someone does."""
    with locked_refund(refund) as locked:
        if refund.provider_id:
            raise Refusal(_("The payment provider has this refund, and will say if it fails."))
        if refund.in_doubt:
            require_reviewable(refund, actor)
        advance(locked, refund, Refund.Status.FAILED, actor, failure=storable(why))
        look_up_later(locked.order)  # An outside refund may have been waiting for room in the ledger.
