from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.actions.base import OrderAction
from tickets.shop.actions.pricing import remove_everything, settle, with_refund
from tickets.shop.errors import Refusal
from tickets.shop.models import Order
from tickets.shop.preview import Preview


class CancelOrder(OrderAction):
    """Call off an order that has not shipped: its stock goes back, and so does all that was paid."""

    kind = "cancel_order"
    label = gettext_lazy("Cancellation")

    def check(self, order: Order) -> None:
        super().check(order)
        if order.has_left:
            raise Refusal(
                _("Order %(order)s has already shipped, so it can no longer be cancelled.") % {"order": order}
            )

    def preview(self, order: Order) -> Preview:
        return with_refund(settle(order, remove_everything(order)), order.refundable_amount, "rest_of_payment")
