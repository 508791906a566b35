"""What a message says about which order it means: a number, its goods, or "the other one"."""

import re

from agents.specialists.base import Step
from agents.specialists.changes.draft import Draft, Goal, Work
from agents.specialists.changes.new_items import without_replacement
from agents.specialists.changes.which_order import as_described, fitting_orders
from agents.specialists.order_book import pointed_at, product_key, referred_to
from agents.understanding.slots import cues, edits
from agents.understanding.slots.orders import OrderNumbers, Reference, find_reference
from agents.understanding.slots.products import SYNONYM
from agents.understanding.slots.roles import Role
from agents.understanding.slots.text import before, blank, fold
from tickets.shop.models import Order
from tickets.shop.orders import holdings

MOST_AT_ONCE = 9

_SET_ASIDE = re.compile(
    r"(?:\b(?:not|keep|keeping|except|instead of|as|than)|不是|保留|除了|[和跟])(?: order|订单)?[ #]*$"
)
_JOINED = re.compile(r"(?:[ ,&、#]|and|also|orders?|[和跟与及]|还有|订单)*")
_STATED = re.compile(r"\b(?:and|also|plus)\b|[和跟]|还有")


def hear_order(work: Work, text: str) -> None:
    draft, named = work.draft, work.book.numbers_in(text)
    if named.known:
        _take_numbers(work, text, named)
    elif named.unknown and work.slot not in ("address", "variant"):
        draft.move_to("")
        draft.unknown_order = named.unknown[0]
    elif work.slot != "variant" or find_reference(text):
        _take_description(work, text)


def _take_numbers(work: Work, text: str, named: OrderNumbers) -> None:
    folded, numbers = fold(text), list(named.known)
    if len(named.spans) < len(numbers):  # An ending that several share.
        _narrow(work.draft, work.book.numbered(numbers))
        return
    gaps = [folded[first[1] : second[0]] for first, second in zip(named.spans, named.spans[1:], strict=False)]
    listed = all(_JOINED.fullmatch(gap) or _STATED.search(gap) or cues.named_changes(gap) for gap in gaps)
    if len(numbers) == len(named.spans) > 1 and not all(map(_JOINED.fullmatch, gaps)):
        wanted = (not _SET_ASIDE.search(before(folded, start, 20)) for start, _end in named.spans)
        numbers = [number for number, keep in zip(numbers, wanted, strict=True) if keep] or numbers
    work.draft.move_to(numbers[0])
    if listed:
        _afterwards(work, numbers[1:])


def _take_description(work: Work, text: str) -> None:
    draft, book, reference = work.draft, work.book, find_reference(text)
    swapping = draft.goal is Goal.SWAP
    if reference is Reference.OTHER and (discussed := draft.order or work.turn.focus.get("order")):
        draft.passed_over = [discussed]
        draft.move_to("")
        text = work.words
    elif draft.order and not reference and (cues.adds_on(text) or book.holding_most(text, [work.order])):
        return
    open_to = [order for order in book.orders if order.number not in draft.passed_over]
    fitting = [order for order in fitting_orders(work) if order in open_to]
    if reference is Reference.ALL and fitting:
        draft.move_to(fitting[0].number)
        _afterwards(work, [order.number for order in fitting[1:]])
        return
    if swapping:
        text = without_replacement(blank(text, edits.added_spans(text)))
    groups = (book.numbered(draft.among_orders), fitting, open_to)
    holding = next((found for group in groups if (found := book.holding_most(text, group, swapping=swapping))), [])
    live = as_described([order for order in holding or open_to if order.status != Order.Status.CANCELLED], work)
    if found := referred_to(reference, live) or as_described(holding, work):
        _narrow(draft, found)
        if draft.goal in (Goal.CANCEL, Goal.REFUND) and len(draft.said) == 1:
            _across_orders(work, text, fitting)
    elif work.slot == "order" and (narrower := _picked_out(work, text, fitting)):
        _narrow(draft, narrower)


def _picked_out(work: Work, text: str, fitting: list[Order]) -> list[Order]:
    """Read "the delivered one", "the black one" or "that one" from among the orders on offer."""
    offered = work.book.numbered(work.draft.among_orders) or fitting
    if cues.points_back(text) and not cues.names_goods(text):
        return [order for order in offered if order.number == work.turn.focus.get("order")]
    if by_status := [order for order in offered if order.get_status_display().lower() in fold(text)]:
        return by_status
    keys = {key for mention in work.book.mentions(work.words) for key in mention.keys}
    held = [one for order in offered for one in holdings(order) if product_key(one.lines[0]) in keys]
    homes = {one.lines[0].order_id for one in pointed_at(text, held)}
    narrower = as_described([order for order in offered if order.pk in homes] or offered, work)
    return narrower if len(narrower) < len(offered) else []


def _across_orders(work: Work, text: str, fitting: list[Order]) -> None:
    """Items that are each in an order of their own make one request for each order."""
    homes: list[str] = []
    for mention in work.book.mentions(text):
        having = [o.number for o in fitting if any(product_key(line) in mention.keys for line in o.lines.all())]
        if mention.role is Role.TARGET and mention.score >= SYNONYM and work.draft.order not in having:
            homes += having if len(having) == 1 else []
    homes = list(dict.fromkeys(homes))
    if not work.draft.order and len(homes) > 1:
        work.draft.move_to(homes.pop(0))
    if work.draft.order:
        _afterwards(work, homes)


def _afterwards(work: Work, numbers: list[str]) -> None:
    for number in numbers[:MOST_AT_ONCE]:
        draft = work.draft.model_copy(update={"order": number})
        work.step.then.append(Step(work.step.intent, work.step.text, draft.model_dump(mode="json")))


def _narrow(draft: Draft, orders: list[Order]) -> None:
    draft.move_to(orders[0].number if len(orders) == 1 else "")
    draft.among_orders = [order.number for order in orders] if len(orders) > 1 else []
