"""A shop states one sum of refunds. What Handoff's own cannot account for in it was refunded in the shop."""

from collections.abc import Iterable

from tickets.shop.imports.records import OrderRecord
from tickets.shop.models import Order, Refund


def imported_refund(order: Order, amount: int, record: OrderRecord) -> Refund:
    when = record.refunded_at
    return Refund(
        order=order, amount=amount, status=Refund.Status.SETTLED, created_at=when, sent_at=when, imported=True
    )


def total_of(refunds: Iterable[Refund]) -> int:
    return sum(refund.amount for refund in refunds)


def best_fit(refunds: list[Refund], amount: int) -> tuple[Refund, ...]:
    """The refunds whose sum comes closest to an amount without passing it."""
    if total_of(refunds) <= amount:
        return tuple(refunds)
    sums: dict[int, tuple[Refund, ...]] = {0: ()}
    for refund in refunds:
        grown = {total + refund.amount: (*chosen, refund) for total, chosen in sums.items()}
        sums = {total: chosen for total, chosen in (grown | sums).items() if total <= max(amount, 0)}
        sums = dict(sorted(sums.items(), reverse=True)[:5000])
    return sums[max(sums)]
