"""The changes to offer someone who is unhappy with an order, but has not said plainly what they want done."""

from collections.abc import Iterable

from agents.specialists.order_book import OrderBook
from agents.state import Turn
from agents.understanding.intents import Intent
from agents.understanding.mood import Mood, read_mood
from agents.understanding.slots import cues
from agents.understanding.slots.hedges import find_hedge
from agents.understanding.slots.reasons import Reason, find_reason
from tickets.shop.models import Order

_ONCE_SHIPPED = (Intent.EXCHANGE, Intent.REFUND)
_UNTIL_SHIPPED = (Intent.CHANGE_ITEMS, Intent.CANCEL_ORDER, Intent.CHANGE_ADDRESS)
# The same wish, for goods in the other state.
_COUNTERPARTS = {
    Intent.EXCHANGE: Intent.CHANGE_ITEMS,
    Intent.CHANGE_ITEMS: Intent.EXCHANGE,
    Intent.REFUND: Intent.CANCEL_ORDER,
    Intent.CANCEL_ORDER: Intent.REFUND,
}


def has_second_thoughts(text: str) -> bool:
    """Whether the words name a change, or a reason for one."""
    reasoned = find_reason(text) not in (None, Reason.LATE, Reason.MISSING)
    hinted = reasoned or cues.named_changes(text) or cues.wishes_otherwise(text) or cues.has_moved(text)
    return bool(hinted) and not find_hedge(text)


def _might_be_a_complaint(text: str) -> bool:
    """There is no end to the ways of finding fault, so this only rules out a bare name, praise and window shopping."""
    shopping = cues.asks_availability(text) or cues.asks_to_be_shown(text) or cues.wants_one_more(text)
    sentence = len(text.split()) > 3 if text.isascii() else len(text) > 5
    return sentence and not shopping and not find_hedge(text) and read_mood(text) != Mood.HAPPY


def changes_for(orders: Iterable[Order], likely: Iterable[str] = ()) -> list[Intent]:
    """What the state of these orders allows, with what is `likely` first."""
    live = [order for order in orders if order.status != Order.Status.CANCELLED]
    allowed = [intent for order in live for intent in (_ONCE_SHIPPED if order.has_left else _UNTIL_SHIPPED)]
    first = [one for intent in likely for one in (intent, _COUNTERPARTS.get(Intent(intent)))]
    return sorted(dict.fromkeys(allowed), key=lambda intent: first.index(intent) if intent in first else len(first))


def changes_hinted(turn: Turn, text: str, likely: Iterable[str] = ()) -> list[Intent]:
    """Up to three changes that the words may be after, if they speak of the customer's own orders."""
    plain = has_second_thoughts(text)
    if not turn.customer or not (plain or _might_be_a_complaint(text)):
        return []
    book, named = OrderBook(turn.customer, text), sorted(cues.named_changes(text))
    orders = book.numbered(book.numbers_in(text).known) or book.holding_most(text, book.orders)
    if not orders and plain and (cues.says_my_order(text) or cues.says_bought(text) or cues.has_moved(text)):
        orders = book.orders
    return changes_for(orders, [*named, *[Intent.CHANGE_ADDRESS] * cues.has_moved(text), *likely])[:3]
