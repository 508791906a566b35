from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.actions.base import Lines, OrderAction
from tickets.shop.actions.pricing import settle, swap_items
from tickets.shop.errors import Refusal
from tickets.shop.models import Order
from tickets.shop.preview import Preview


class Exchange(OrderAction):
    """Send other units, or the same again, in place of ones that have shipped."""

    kind = "exchange"
    label = gettext_lazy("Exchange")

    lines: Lines
    return_goods: bool = True

    def check(self, order: Order) -> None:
        super().check(order)
        if not order.has_left:
            raise Refusal(
                _("Order %(order)s has not shipped yet, so its items can be changed rather than exchanged.")
                % {"order": order}
            )

    def preview(self, order: Order) -> Preview:
        if not self.lines or not all(line.sku and line.new_sku for line in self.lines):
            raise Refusal(_("Each line of an exchange needs the item to send back (sku) and the one wanted (new_sku)."))
        return settle(order, *swap_items(order, self.lines, "shipped"), returns_goods=self.return_goods)
