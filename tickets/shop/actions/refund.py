from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from tickets.shop.actions.base import Lines, OrderAction
from tickets.shop.actions.pricing import remove_items, settle, with_refund
from tickets.shop.errors import Refusal
from tickets.shop.ledger import over_refundable
from tickets.shop.models import Order
from tickets.shop.money import MAX_AMOUNT
from tickets.shop.preview import Preview


class RefundOrder(OrderAction):
    """Money back for chosen units, for a plain amount, or for units at an amount that staff set."""

    kind = "refund"
    label = gettext_lazy("Refund")

    lines: Lines = ()
    amount: int | None = Field(default=None, gt=0, le=MAX_AMOUNT, strict=True)
    return_goods: bool = True

    def check(self, order: Order) -> None:
        if not order.paid:
            raise Refusal(_("Nothing has been paid for order %(order)s.") % {"order": order})
        if not order.refundable_amount:
            raise Refusal(_("Order %(order)s has already been refunded in full.") % {"order": order})

    def preview(self, order: Order) -> Preview:
        if not self.lines and self.amount is None:
            raise Refusal(_("A refund needs items or an amount."))
        preview = self._for_items(order) if self.lines else Preview(currency=order.currency)
        if self.amount is not None:
            if self.amount > order.refundable_amount:
                raise over_refundable(order)
            preview = with_refund(preview, self.amount, "amount_adjusted" if self.lines else "amount")
        if not preview.refund and not preview.waived:
            raise Refusal(_("Nothing was charged for these items, so there is nothing to refund."))
        return preview

    def _for_items(self, order: Order) -> Preview:
        super().check(order)  # A cancelled order has no items left, though it may still hold money.
        if any(line.new_sku for line in self.lines):
            raise Refusal(_("A refund takes no new_sku. Ask for an exchange instead."))
        return settle(order, remove_items(order, self.lines, "any"), returns_goods=self.return_goods)
