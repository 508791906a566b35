"""What units are worth as they leave or join an order, and how the difference is settled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from django.utils.translation import gettext as _

from tickets.shop.actions.base import Line
from tickets.shop.catalogue import find_variant, short_of
from tickets.shop.errors import Refusal
from tickets.shop.models import Order, OrderLine, Variant
from tickets.shop.money import share
from tickets.shop.orders import Holding, holdings
from tickets.shop.preview import Item, Preview

Units = Literal["shipped", "unshipped", "any"]


def units_in(held: Holding | OrderLine, units: Units) -> int:
    return {"shipped": held.shipped, "unshipped": held.unshipped, "any": held.quantity}[units]


def remove_items(order: Order, lines: Iterable[Line], units: Units) -> list[Item]:
    """Price units as they were paid for. Each takes its share of what is left, so that the last takes the remainder."""
    wanted: Counter[str] = Counter()
    for line in lines:
        wanted[line.sku] += line.quantity
    held = {holding.ref: holding for holding in holdings(order)}
    items = []
    for ref, count in wanted.items():
        if ref not in held:
            raise Refusal(_("Order %(order)s holds no item with the SKU “%(sku)s”.") % {"order": order, "sku": ref})
        _require_units(held[ref], count, units)
        for source in held[ref].lines:
            if taken := min(count, units_in(source, units)):
                items.append(_part_of(source, taken, shipped=0 if units == "unshipped" else min(taken, source.shipped)))
                count -= taken
    return items


def remove_everything(order: Order) -> list[Item]:
    return [_part_of(line, line.quantity, line.shipped) for line in order.lines.all() if line.quantity]


def _require_units(holding: Holding, count: int, units: Units) -> None:
    about = {"item": holding, "count": holding.quantity}
    if count > holding.quantity:
        raise Refusal(_("The order holds only %(count)s of %(item)s.") % about)
    if count > units_in(holding, units):
        if units == "shipped":
            raise Refusal(_("%(item)s has not shipped yet, so it can be changed rather than exchanged.") % about)
        raise Refusal(_("%(item)s has already shipped, so it can only be returned or exchanged.") % about)


def _part_of(line: OrderLine, count: int, shipped: int) -> Item:
    return Item(
        sku=line.sku,
        title=line.title,
        title_zh=line.title_zh,
        variant_id=line.variant_id,
        line_id=line.pk,
        quantity=count,
        price=line.price,
        value=share(line.value, count, line.quantity),
        shipped=shipped,
    )


def add_items(wanted: Iterable[tuple[str, int]], currency: str | None, freed: Sequence[Item] = ()) -> list[Item]:
    """Price new units as listed today. They all have to be in stock, and in one currency."""
    counts: Counter[Variant] = Counter()
    for ref, count in wanted:
        counts[find_variant(ref)] += count
    items = []
    for variant, count in counts.items():
        currency = currency or variant.currency
        if variant.currency != currency:
            raise Refusal(_("%(item)s is not sold in %(currency)s.") % {"item": variant, "currency": currency})
        item = Item(
            sku=variant.sku,
            title=variant.title,
            title_zh=variant.title_zh,
            variant_id=variant.pk,
            quantity=count,
            price=variant.price,
            value=variant.price * count,
        )
        if not variant.has_stock(
            count - sum(old.quantity - old.shipped for old in freed if old.variant_id == variant.pk)
        ):
            raise short_of(item)
        items.append(item)
    return items


def swap_items(order: Order, lines: Sequence[Line], units: Units) -> tuple[list[Item], list[Item]]:
    """The units that leave, as paid, and those that join, at today's price and the order's rate of tax.

    More of the very same variant in place of one that leaves is a replacement, and costs what that one did.
    """
    removed = remove_items(order, (line for line in lines if line.sku), units)
    added = add_items(((line.new_sku, line.quantity) for line in lines if line.new_sku), order.currency, removed)
    return removed, [_charged(order, item, removed) for item in added]


def _charged(order: Order, item: Item, removed: list[Item]) -> Item:
    same = [old for old in removed if old.variant_id == item.variant_id]
    same_count = sum(old.quantity for old in same)
    replaced = min(item.quantity, same_count)
    listed = item.price * (item.quantity - replaced)
    tax = 0 if order.tax_included else share(listed, order.tax, max(order.subtotal - order.discount, 0))
    return item.model_copy(update={"value": share(sum(old.value for old in same), replaced, same_count) + listed + tax})


def settle(
    order: Order, removed: Sequence[Item], added: Sequence[Item] = (), *, returns_goods: bool = False
) -> Preview:
    """Net what leaves against what joins. A credit first clears what is owed, and never exceeds what is left."""
    emptied = not added and sum(item.quantity for item in removed) == sum(line.quantity for line in order.lines.all())
    listed_out, listed_in = (sum(item.price * item.quantity for item in items) for items in (removed, added))
    steps = [
        ("removed", listed_out),
        ("removed_adjustment", sum(item.value for item in removed) - listed_out),
        ("added", -listed_in),
        ("added_adjustment", listed_in - sum(item.value for item in added)),
        ("shipping", order.shipping if emptied else 0),
    ]
    credit = sum(amount for _step, amount in steps)
    waived = min(max(credit, 0), order.due)
    refund = min(max(credit, 0) - waived, order.refundable_amount)
    steps += [("owed", -waived), ("refunded_before", waived + refund - max(credit, 0))]
    return Preview(
        currency=order.currency,
        removed=tuple(removed),
        added=tuple(added),
        cancels=emptied and not order.has_left,
        returns_goods=returns_goods,
        working=tuple(step for step in steps if step[1]),
        refund=refund,
        charge=max(-credit, 0),
        waived=waived,
    )


def with_refund(preview: Preview, amount: int, step: str) -> Preview:
    """Refund another amount than the one worked out, and show the difference as a step of its own."""
    difference = [(step, amount - preview.refund)] if amount != preview.refund else []
    return preview.model_copy(update={"refund": amount, "working": (*preview.working, *difference)})
