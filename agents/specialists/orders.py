"""Looking up orders, requests and refunds. This specialist only reads."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.specialists.base import Outcome, Specialist, Step, offer
from agents.specialists.order_book import OrderBook, load_shipments, referred_to
from agents.specialists.order_wording import order_card, status_sentence
from agents.specialists.own_goods import changes_for, has_second_thoughts
from agents.state import Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots import cues
from agents.understanding.slots.answers import pick_choice
from agents.understanding.slots.hedges import Hedge, find_hedge
from agents.understanding.slots.orders import Reference, find_orders, find_reference
from agents.understanding.slots.reasons import Reason, find_reason
from agents.understanding.slots.search import search_terms
from agents.understanding.slots.text import blank, either, fold
from tickets.approvals.outcome import how_to_pay, outcome, refund_stage
from tickets.conversations.replies import Ask, Reply
from tickets.models import Approval
from tickets.shop.models import Order, Refund, Shop
from tickets.shop.orders import no_such_order

MOST_RECENT, MOST_LISTED, MOST_REQUESTS = 5, 10, 3

_HISTORY = either(r"orders|history|purchases|have i (?:ordered|bought)", "所有|全部|哪些|历史|记录|列表|买过")
_FINISHED = (Order.Status.DELIVERED, Order.Status.CANCELLED)
_READS = (Intent.ORDER_STATUS, Intent.REFUND_STATUS)


class OrderLookup(Specialist):
    name = "order_lookup"
    intents = {
        Intent.ORDER_STATUS: gettext_lazy("Check on an order"),
        Intent.REFUND_STATUS: gettext_lazy("Check on a refund or request"),
    }
    needs_customer = True

    def claim(self, turn: Turn, new: Step) -> str | None:
        """A question that only mentions a change ("was it cancelled?"), or little more than an order number."""
        if new.intent in WRITES and find_hedge(new.text) is Hedge.INQUIRY:
            return Intent.REFUND_STATUS if cues.named_changes(new.text) else Intent.ORDER_STATUS
        if (
            Intent.CHANGE_ADDRESS in new.candidates
            and cues.asks_the_address(new.text)
            and not cues.named_changes(new.text)
        ):
            return Intent.ORDER_STATUS
        if _just_sent(turn) and find_reference(new.text) is Reference.OTHER and not cues.named_changes(new.text):
            return None if new.sure and new.intent in (*WRITES, Intent.HUMAN) else Intent.ORDER_STATUS
        if cues.asks_after_requests(new.text) and not cues.asks_for_change(new.text):
            return Intent.REFUND_STATUS
        if _just_sent(turn) and cues.chases(new.text) and not cues.speaks_of_delivery(new.text):
            return None if new.sure and new.intent in (*WRITES, Intent.HUMAN) else Intent.REFUND_STATUS
        if (new.sure and new.intent not in (Intent.CHITCHAT, Intent.OTHER)) or cues.named_changes(new.text):
            return None
        if not any(character.isdigit() for character in new.text):
            return None
        numbers = list(turn.customer.orders.values_list("number", flat=True)) if turn.customer else []
        spans = find_orders(new.text, numbers).spans
        if spans and not search_terms(blank(new.text, spans)):
            return Intent.ORDER_STATUS
        return new.intent if spans and new.intent in _READS else None

    def follows(self, turn: Turn, step: Step, new: Step) -> bool:
        """Such as "the second one", "and the other one?" or "what about the lamp?"."""
        if pick_choice(new.text, len(step.memory.get("listed", ()))) is not None:
            return True
        if cues.named_changes(new.text) or (new.sure and new.intent not in (Intent.CHITCHAT, Intent.OTHER)):
            return False
        assert turn.customer
        if find_reference(new.text):
            return True
        return bool(OrderBook(turn.customer).mentions(new.text))

    def handle(self, turn: Turn, step: Step) -> Outcome:
        assert turn.customer
        text = step.answer or step.text
        turn.progress(_("Looking up your order"))
        step.tools.append("look_up_orders")
        book = OrderBook(turn.customer, f"{turn.focus.get('order', '')} {text}")
        named = book.numbers_in(text)
        unknown = [str(no_such_order(number)) for number in named.unknown[:3]]
        if unknown and not named.known:
            return Reply.of(*unknown, _("Please check the number, or ask me to list your orders."))
        if not book.orders:
            return Reply(_("I can't find any orders on this account. A person can look further."), offer(Intent.HUMAN))
        orders = book.numbered(named.known)[:MOST_LISTED] or _meant(turn, step, book, text)
        if unknown:
            turn.say(Reply.of(*unknown))
        if step.intent == Intent.REFUND_STATUS:
            step.tools.append("look_up_requests")
            return _requests_and_refunds(turn, orders)
        return _status(turn, step, book, orders, text)


def _just_sent(turn: Turn) -> bool:
    last = turn.dialogue.get("last") or {}
    return last.get("intent") == Intent.REFUND_STATUS or last.get("memory") == {"sent": True}


def _meant(turn: Turn, step: Step, book: OrderBook, text: str) -> list[Order]:
    """The orders that the words single out, if they do."""
    listed, reference = book.numbered(step.memory.get("listed", ())), find_reference(text)
    if (place := pick_choice(text, len(listed))) is not None:
        return [listed[place]]
    discussed = book.get(turn.focus.get("order", ""))
    if reference is Reference.OTHER and discussed:
        return _in_progress_first([order for order in book.orders if order != discussed])[:MOST_RECENT]
    holding = book.holding_most(text, book.orders)
    if singled_out := referred_to(reference, holding or book.orders) or holding[:MOST_RECENT]:
        return singled_out
    general = _HISTORY.search(fold(text)) or cues.leaves_order_open(text) or cues.says_my_order(text)
    if discussed and not general and (step.intent == Intent.ORDER_STATUS or cues.points_back(text)):
        return [discussed]
    if cues.says_unshipped(text):
        return [order for order in book.orders if order.status in (Order.Status.UNPAID, Order.Status.PAID)][
            :MOST_RECENT
        ]
    return []


def _in_progress_first(orders: list[Order]) -> list[Order]:
    return sorted(orders, key=lambda order: order.status in _FINISHED)


def _status(turn: Turn, step: Step, book: OrderBook, meant: list[Order], text: str) -> Reply:
    history = _HISTORY.search(fold(text))
    orders = meant or (book.orders[:MOST_LISTED] if history else _in_progress_first(book.orders)[:MOST_RECENT])
    load_shipments(orders)
    step.memory = {"listed": [order.number for order in orders]}
    if len(orders) > 1:
        turn.focus.pop("order", None)
        overdue = find_reason(text) in (Reason.LATE, Reason.MISSING)
        more = not meant and len(book.orders) > len(orders)
        advice, ask = _chase() if overdue else _offer_changes(orders, text)
        return Reply.of(
            _("Here are those orders:") if meant else _("Here are your recent orders:"),
            *(order_card(order, book) for order in orders),
            _("For an older one, give me its number or something that was in it.") if more else "",
            *advice,
            ask=ask,
        )
    order = orders[0]
    turn.focus["order"] = order.number
    advice, ask = _advice(turn, order, text)
    return Reply.of(status_sentence(order), order_card(order, book, in_full=True), *advice, ask=ask)


def _advice(turn: Turn, order: Order, text: str) -> tuple[list[str], Ask | None]:
    """What the customer can do, where the status alone would leave them stuck."""
    if order.due:
        return how_to_pay(order, Shop.load()), None
    reason = find_reason(text)
    if order.status == Order.Status.DELIVERED and reason in (Reason.MISSING, Reason.DAMAGED, Reason.WRONG_ITEM):
        advice = _("If something is wrong with it, I can ask for a refund or a replacement, or get you a person.")
        return [advice], offer(Intent.REFUND, Intent.EXCHANGE, Intent.HUMAN)
    if order.status not in _FINISHED and (reason in (Reason.LATE, Reason.MISSING) or turn.trace.mood == "upset"):
        return _chase()
    return _offer_changes([order], text)


def _chase() -> tuple[list[str], Ask]:
    return [_("I'm sorry for the wait. A person on our team can chase it for you.")], offer(Intent.HUMAN)


def _offer_changes(orders: list[Order], text: str) -> tuple[list[str], Ask | None]:
    """As after "has it shipped? I picked the wrong one"."""
    changes = changes_for(orders, sorted(cues.named_changes(text))) if has_second_thoughts(text) else []
    return ([_("If you would like something changed, I can ask for that.")], offer(*changes)) if changes else ([], None)


def _requests_and_refunds(turn: Turn, orders: list[Order]) -> Reply:
    approvals = Approval.objects.filter(customer=turn.customer).select_related("order").order_by("-pk")
    refunds = Refund.objects.filter(order__customer=turn.customer).select_related("order", "awaits").order_by("-pk")
    if orders:
        approvals, refunds = approvals.filter(order__in=orders), refunds.filter(order__in=orders)
    latest = list(approvals[:20])
    shown = ([approval for approval in latest if approval.status in Approval.OPEN] or latest[:1])[:MOST_REQUESTS]
    replies = [outcome(approval) for approval in shown]
    stages = refunds.exclude(key__in=[approval.key for approval in shown])[:MOST_REQUESTS]
    replies += [Reply(refund_stage(refund)) for refund in stages]
    if len(concerned := {*orders} or {a.order for a in shown if a.order} | {r.order for r in stages}) == 1:
        turn.focus["order"] = concerned.pop().number
    if replies:
        return Reply.joined(replies)
    if len(orders) == 1:
        nothing = _("I can't find a refund or request for order %(order)s.") % {"order": orders[0]}
        return Reply.of(nothing, status_sentence(orders[0]), ask=offer(Intent.REFUND, Intent.HUMAN))
    nothing = _("I can't find a refund or request on your account. I can start one, or get you a person.")
    return Reply(nothing, offer(Intent.REFUND, Intent.HUMAN))
