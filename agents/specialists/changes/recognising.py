"""Seeing that a message asks for a change where the classifier, which does not know the orders, cannot."""

from agents.product_search import fit_variants
from agents.specialists.base import Step
from agents.specialists.changes.draft import GOALS, Goal
from agents.specialists.order_book import OrderBook, product_key
from agents.state import Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots import cues, edits
from agents.understanding.slots.addresses import find_address
from agents.understanding.slots.amounts import find_refund_amount
from agents.understanding.slots.hedges import Hedge, find_hedge
from agents.understanding.slots.options import words_about
from agents.understanding.slots.reasons import Reason, find_reason
from agents.understanding.slots.roles import Role
from tickets.shop.catalogue import on_sale

WHAT_IF = "what_if"


def recognise(turn: Turn, new: Step) -> str | None:
    text, named, hedge = new.text, cues.named_changes(new.text), find_hedge(new.text)
    if hedge is Hedge.HYPOTHETICAL:
        own = turn.customer and named and cues.asks_what_if(text) and _speaks_of_own(turn, text)
        of_the_rules = new.intent in WRITES or (new.intent == Intent.PRODUCT and Intent.REFUND in named)
        return WHAT_IF if own else Intent.FAQ if of_the_rules else None
    if hedge is Hedge.NEGATED and len(named) == 1:  # "I don't want a refund, just a different one."
        return named.pop() if new.intent in WRITES else None
    if hedge or (new.sure and new.intent == Intent.HUMAN and not cues.only_asks_for_change(text)):
        return None
    if GOALS.get(new.intent) is Goal.SWAP and cues.discards_it(text) and _names_only_an_order(turn, text):
        return Intent.CANCEL_ORDER
    if GOALS.get(new.intent) is Goal.SWAP and _wants_nothing_in_its_place(text, named):
        return Intent.REFUND
    if named == {Intent.REFUND} and (other := edits.replacement_words(text)) and not cues.named_changes(other):
        return Intent.EXCHANGE  # "Return the shirt and get a lamp instead."
    if named == {Intent.PLACE_ORDER} and turn.focus.get("products") and not cues.is_question(text):
        return Intent.PLACE_ORDER
    if not turn.customer or (
        new.sure and new.intent in WRITES and (new.intent != Intent.PLACE_ORDER or Intent.PLACE_ORDER in named)
    ):
        return None
    return _by_its_verb(turn, new, named) or (None if Intent.PLACE_ORDER in named else _by_its_details(turn, new))


def _wants_nothing_in_its_place(text: str, named: set[Intent]) -> bool:
    second_thoughts = not named and cues.speaks_of_part(text) and find_reason(text) is Reason.CHANGED_MIND
    return (named == {Intent.REFUND} or second_thoughts) and not cues.wants_other_goods(text)


def _names_only_an_order(turn: Turn, text: str) -> bool:
    if not turn.customer or cues.speaks_of_part(text):
        return False
    book = OrderBook(turn.customer, text)
    return bool(book.numbers_in(text).known) and not book.mentions(text)


def _speaks_of_own(turn: Turn, text: str) -> bool:
    assert turn.customer
    if cues.says_my_order(text) or (turn.focus.get("order") and cues.points_back(text)):
        return True
    book = OrderBook(turn.customer, text)
    return bool(book.numbers_in(text).spans or book.mentions(text))


def _by_its_verb(turn: Turn, new: Step, named: set[Intent]) -> str | None:
    named = named - {Intent.PLACE_ORDER}
    if find_refund_amount(new.text) and new.intent != Intent.REFUND_STATUS:
        return Intent.REFUND
    goals = {GOALS[intent] for intent in named}
    agreeing = [intent for intent in new.candidates if GOALS.get(intent) in goals]
    torn = not new.sure and all(intent in WRITES for intent in new.candidates[:2])
    if torn and agreeing:
        return agreeing[0]
    if (
        torn
        and cues.no_longer_wants(new.text)
        and {*new.candidates[:2]} <= {Intent.CANCEL_ORDER, Intent.CHANGE_ITEMS, Intent.REFUND}
    ):
        return Intent.REFUND if cues.says_received(new.text) else Intent.CANCEL_ORDER
    idle = new.intent in (Intent.CHITCHAT, Intent.OTHER) or (
        new.intent == Intent.PRODUCT and not cues.asks_availability(new.text) and not cues.asks_about_goods(new.text)
    )
    likely = idle or (agreeing and not new.sure and new.intent != Intent.REFUND_STATUS)
    if not named or not (likely or cues.asks_for_change(new.text)) or not _speaks_of_own(turn, new.text):
        return None
    return Intent.CANCEL_ORDER if Intent.CANCEL_ORDER in named else next(iter(agreeing or sorted(named)))


def _by_its_details(turn: Turn, new: Step) -> str | None:
    """Such as "the lamp needs to go to 5 Oak Street", or "the shirt in 1001 should be red"."""
    assert turn.customer
    text = new.text
    if new.sure and new.intent not in (Intent.PRODUCT, Intent.PLACE_ORDER, Intent.OTHER):
        return None
    numbered = any(character.isdigit() for character in text)
    if not (numbered or cues.regrets_choice(text)) or cues.asks_availability(text) or cues.wants_one_more(text):
        return None
    book = OrderBook(turn.customer, text)
    named = book.numbers_in(text)
    address = find_address(text, named.spans)
    if address and address.line1 and address.city and not cues.is_question(text):
        return Intent.CHANGE_ADDRESS if Intent.CHANGE_ADDRESS in new.candidates or named.known else None
    if (named.known or cues.says_my_order(text)) and edits.new_quantity(text):
        return Intent.CHANGE_ITEMS
    if (named.known or cues.regrets_choice(text)) and _names_other_options(book, text):
        return Intent.EXCHANGE
    return None


def _names_other_options(book: OrderBook, text: str) -> bool:
    mentions = [mention for mention in book.mentions(text) if mention.role is Role.TARGET]
    shares = words_about(text, mentions)
    lines = [
        line for order in book.orders for line in order.lines.all() if line.variant and product_key(line) in shares
    ]
    variants = list(on_sale().filter(product__in=[product_key(line) for line in lines]))
    return any(
        fit_variants(shares[key], [v for v in variants if str(v.product_id) == key], line.variant).stated
        for line in lines
        for key in [product_key(line)]
    )
