"""Where a parcel is to go."""

from dataclasses import asdict

from django.utils.translation import gettext as _

from agents.specialists.changes.draft import Goal, Work
from agents.specialists.changes.repeats import ask_unless_waiting
from agents.understanding.slots import addresses, cues
from agents.understanding.slots.addresses import find_address
from tickets.conversations.replies import Ask, Reply
from tickets.shop.address import Address

_DETAILS = {"line2", "postcode", "name", "phone", "country"}


def hear_address(work: Work, text: str) -> None:
    draft, named = work.draft, work.book.numbers_in(text)
    found = find_address(text, named.spans)
    if found is None:
        others = [order for order in work.book.numbered(named.known) if order.number != draft.order]
        if others and cues.says_same(text):
            draft.address = others[-1].ship_to.model_dump()
        return
    given = found.given()
    afresh = found.line1 and draft.address.get("line1") and found.city
    contact = {part: value for part, value in draft.address.items() if part in ("name", "phone")}
    draft.address = (contact if afresh else draft.address) | given


def settle_address(work: Work) -> Address | None:
    """None for a new order that can go where the last one went."""
    draft = work.draft
    on_file = [addresses.Address(**order.ship_to.model_dump()) for order in work.book.orders if order.ship_to.line1]
    if draft.goal is Goal.BUY and not draft.address and on_file:
        return None
    current = addresses.Address(**work.order.ship_to.model_dump()) if draft.order else next(iter(on_file), None)
    address = _completed(addresses.Address(**draft.address), current, on_file)
    if not draft.address or address.missing or not address.country:
        question = Reply(_question(work, address), Ask("address"))
        ask_unless_waiting(work, [work.order] if draft.order and not draft.address else [], question)
    return Address(**asdict(address))


def _completed(
    given: addresses.Address, current: addresses.Address | None, on_file: list[addresses.Address]
) -> addresses.Address:
    if current and given.given().keys() <= _DETAILS:  # A new flat, postcode, recipient or phone at the same place.
        return current.updated(given)
    if not given.country and current:
        given = given.updated(addresses.Address(country=current.country))
    if given.missing and len(known := {other.place for other in on_file if given.is_part_of(other)}) == 1:
        return known.pop().updated(addresses.Address(name=given.name, phone=given.phone))
    return given.as_on_file(on_file)


def _question(work: Work, address: addresses.Address) -> str:
    if not work.draft.address:
        if work.draft.goal is Goal.BUY:
            return _("Where should it be delivered?")
        return _("What is the new address for order %(order)s?") % {"order": work.order}
    names = {"line1": _("street and number"), "city": _("city"), "region": _("state or province")}
    missing = [names.get(part, _("postcode")) for part in address.missing] or [_("country")]
    return _("To complete the address I still need the %(parts)s.") % {"parts": _(", ").join(missing)}
