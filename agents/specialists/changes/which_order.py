"""Which order a request is about: named, described, just discussed, or the only one that fits."""

import re

from django.utils.translation import gettext as _

from agents.specialists.base import Step, offer
from agents.specialists.changes.draft import Draft, Goal, Halt, Work
from agents.specialists.changes.repeats import ask_unless_waiting
from agents.specialists.order_book import product_key, referred_to
from agents.specialists.order_wording import ask_which_order
from agents.understanding.intents import Intent
from agents.understanding.slots import cues, edits
from agents.understanding.slots.orders import OrderNumbers, Reference, find_reference
from agents.understanding.slots.products import SYNONYM
from agents.understanding.slots.roles import Role
from agents.understanding.slots.text import before, blank, fold
from tickets.conversations.replies import Reply
from tickets.shop.actions import CancelOrder, ChangeAddress, RefundOrder
from tickets.shop.address import Address
from tickets.shop.errors import Refusal
from tickets.shop.models import Order
from tickets.shop.orders import holdings, no_such_order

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
        text = blank(text, edits.added_spans(text))
    groups = (book.numbered(draft.among_orders), fitting, open_to)
    holding = next((found for group in groups if (found := book.holding_most(text, group, swapping=swapping))), [])
    live = _as_described([order for order in holding or open_to if order.status != Order.Status.CANCELLED], work)
    if found := referred_to(reference, live) or _as_described(holding, work):
        _narrow(draft, found)
        if draft.goal in (Goal.CANCEL, Goal.REFUND) and len(draft.said) == 1:
            _across_orders(work, text, fitting)
    elif work.slot == "order" and (narrower := _by_state(work, text, fitting)):
        _narrow(draft, narrower)


def _by_state(work: Work, text: str, fitting: list[Order]) -> list[Order]:
    """Read "the delivered one", or "that one" after a question about it, from among those on offer."""
    offered = work.book.numbered(work.draft.among_orders) or fitting
    if cues.says_unshipped(text):
        return [order for order in offered if not order.has_left]
    if cues.points_back(text) and not cues.names_goods(text):
        return [order for order in offered if order.number == work.turn.focus.get("order")]
    return [order for order in offered if order.get_status_display().lower() in fold(text)]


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
    for number in numbers:
        draft = work.draft.model_copy(update={"order": number})
        work.step.then.append(Step(work.step.intent, work.step.text, draft.model_dump(mode="json")))


def _narrow(draft: Draft, orders: list[Order]) -> None:
    draft.move_to(orders[0].number if len(orders) == 1 else "")
    draft.among_orders = [order.number for order in orders] if len(orders) > 1 else []


def _obstacle(goal: Goal | None, order: Order) -> str:
    """Why the order is in no state for this, if it is not."""
    actions = {
        Goal.CANCEL: CancelOrder(order=order.number),
        Goal.ADDRESS: ChangeAddress(order=order.number, address=Address()),
        Goal.REFUND: RefundOrder(order=order.number),
    }
    try:
        if goal in actions and not (goal is Goal.REFUND and order.status == Order.Status.UNPAID):
            actions[goal].check(order)
    except Refusal as refusal:
        return str(refusal)
    if order.status == Order.Status.CANCELLED:
        return _("Order %(order)s is already cancelled.") % {"order": order}
    return "" if holdings(order) else _("Order %(order)s has no items left.") % {"order": order}


def fitting_orders(work: Work) -> list[Order]:
    return [order for order in work.book.orders if not _obstacle(work.draft.goal, order)]


def _as_described(orders: list[Order], work: Work) -> list[Order]:
    """Narrow by what the customer says of the parcel: that it came, or has yet to ship."""
    words = work.words
    shipped = [order for order in orders if order.has_left]
    if cues.says_unshipped(words) or (work.draft.goal is Goal.SWAP and cues.edits_parcel(words)):
        return [order for order in orders if any(line.unshipped for line in order.lines.all())] or orders
    if cues.says_received(words):
        return [order for order in shipped if order.status == Order.Status.DELIVERED] or shipped or orders
    return shipped if shipped and cues.sends_back(words) else orders


def settle_order(work: Work) -> None:
    draft = work.draft
    if not work.book.get(draft.order):
        draft.order = ""
        _choose(work)
    work.turn.focus["order"] = draft.order
    order = work.order
    if not (obstacle := _obstacle(draft.goal, order)):
        return
    if draft.goal is Goal.CANCEL and order.has_left:
        if not any(line.unshipped for line in order.lines.all()) or not _names_unshipped(work):
            draft.everything = edits.names_whole_order(work.words) or not work.book.mentions(work.words)
            instead = _("I can set up a return for a refund instead.")
            raise Halt(Reply.of(obstacle, instead, ask=offer(Intent.REFUND, Intent.HUMAN)))
    elif draft.goal in (Goal.REFUND, Goal.CANCEL) and order.refunded:
        work.turn.say(Reply(obstacle))
        raise Halt(Step(Intent.REFUND_STATUS, order.number))
    else:
        raise Halt(Reply.of(obstacle, _("A person on our team may be able to help."), ask=offer(Intent.HUMAN)))


def _names_unshipped(work: Work) -> bool:
    keys = {key for mention in work.book.mentions(work.words) if mention.role is Role.TARGET for key in mention.keys}
    return any(line.unshipped and product_key(line) in keys for line in work.order.lines.all())


def _choose(work: Work) -> None:
    draft, words = work.draft, work.words
    fitting = [order for order in fitting_orders(work) if order.number not in draft.passed_over]
    if draft.unknown_order:
        missing, draft.unknown_order = str(no_such_order(draft.unknown_order)), ""
        work.step.optional = True
        if not fitting:
            raise Halt(Reply(missing))
        raise Halt(Reply.of(missing, _("Did you mean one of these?"), ask=ask_which_order(fitting)))
    candidates = work.book.numbered(draft.among_orders) or _as_described(fitting, work)
    discussed = None if cues.leaves_order_open(words) else work.book.get(work.turn.focus.get("order", ""))
    if discussed and discussed.number not in draft.passed_over and not draft.order_asked:
        pointed_at = cues.points_back(words) and not draft.among_orders
        if pointed_at or (discussed in candidates and not work.book.waiting_kinds.get(discussed.number)):
            candidates = [discussed]
    if not candidates and not draft.passed_over:
        # Nothing fits, but if only one order can be meant, its own obstacle is the best explanation.
        live = [order for order in work.book.orders if order.status != Order.Status.CANCELLED]
        candidates = live if len(live) == 1 else [order for order in live if order.status == Order.Status.SHIPPED][:1]
    if not candidates:
        raise Halt(Reply(_nothing_fits(work), offer(Intent.ORDER_STATUS, Intent.HUMAN)))
    if len(candidates) > 1:
        draft.order_asked = True
        ask_unless_waiting(work, candidates, Reply(_which(draft.goal), ask_which_order(candidates)))
    draft.move_to(candidates[0].number)


def _nothing_fits(work: Work) -> str:
    if not work.book.orders:
        return _("I can't find any orders on this account. A person can look further.")
    if work.draft.passed_over:
        return _("I can't find another order that this could be done for.")
    if work.draft.goal in (Goal.CANCEL, Goal.ADDRESS):
        return _("None of your orders is still waiting to ship, so there is none that I can change.")
    return _("I can't find an order that this could be done for.")


def _which(goal: Goal | None) -> str:
    if goal is Goal.CANCEL:
        return _("Which order would you like to cancel?")
    return _("Which order should go to another address?") if goal is Goal.ADDRESS else _("Which order is this about?")
