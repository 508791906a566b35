from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.actions.base import OrderAction
from tickets.shop.address import Address
from tickets.shop.errors import Refusal
from tickets.shop.models import Order
from tickets.shop.preview import Preview


class ChangeAddress(OrderAction):
    """Send what has not shipped yet somewhere else. The recipient stays, unless another is named."""

    kind = "change_address"
    label = gettext_lazy("Address change")

    address: Address

    def check(self, order: Order) -> None:
        super().check(order)
        if not any(line.unshipped for line in order.lines.all()):
            raise Refusal(
                _("Order %(order)s has already shipped, so its address cannot be changed.") % {"order": order}
            )

    def preview(self, order: Order) -> Preview:
        self.address.require_deliverable()
        old = order.ship_to
        new = self.address.model_copy(
            update={"name": self.address.name or old.name, "phone": self.address.phone or old.phone}
        )
        if new == old:
            raise Refusal(_("Order %(order)s is already going to that address.") % {"order": order})
        return Preview(currency=order.currency, old_address=old, new_address=new)
