from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.actions.base import Lines, OrderAction
from tickets.shop.actions.pricing import settle, swap_items
from tickets.shop.errors import Refusal
from tickets.shop.models import Order
from tickets.shop.preview import Preview


class ChangeItems(OrderAction):
    """Before shipping: remove (`sku`), add (`new_sku`) or swap (both) units."""

    kind = "change_items"
    label = gettext_lazy("Item change")

    lines: Lines

    def check(self, order: Order) -> None:
        super().check(order)
        if not any(line.unshipped for line in order.lines.all()):
            raise Refusal(
                _("Order %(order)s has already shipped, so its items can only be returned or exchanged.")
                % {"order": order}
            )

    def preview(self, order: Order) -> Preview:
        if not self.lines or any(line.sku == line.new_sku for line in self.lines):
            raise Refusal(_("Each line needs an item to remove (sku), one to add (new_sku), or two different ones."))
        return settle(order, *swap_items(order, self.lines, "unshipped"))
