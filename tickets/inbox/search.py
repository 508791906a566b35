"""Finding conversations by what was said or noted, by customer, or by ticket or order number.

The database keeps the full-text indexes up to date itself: see the migration `full_text_search`.
"""

import re
from dataclasses import dataclass

from django.db import connection
from django.utils.translation import gettext as _

from tickets.models import Conversation, Message, Note
from tickets.shop.errors import Refusal
from tickets.shop.models import Customer, Order
from tickets.shop.text import storable

MAX_QUERY, MAX_TERMS = 200, 12
# Of each kind. Only the latest are looked at, which is what keeps a common word as quick as a rare one.
MAX_MATCHES = 1000

HAN = "\u3400-\u9fff"
# Letters and digits that belong together: a word, an address, a tracking number, or a run of Chinese.
TERM = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:[-_.@+'’][^\W_{HAN}]+)*")
TOKEN = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


@dataclass(frozen=True)
class Match:
    conversation_id: int
    # The latest matching message or note, and where it stands in the conversation.
    model: type[Message | Note] | None = None
    pk: int = 0
    seq: int = 0


def search_conversations(query: str) -> list[Match]:
    """One match for each conversation: those that the query names, then those that contain all its words."""
    query = storable(query)
    terms = search_terms(query)
    if len(query) > MAX_QUERY or len(terms) > MAX_TERMS:
        limits = {"characters": MAX_QUERY, "words": MAX_TERMS}
        raise Refusal(_("A search can have at most %(characters)s characters and %(words)s words.") % limits)
    if not terms:
        return []
    said = _matching(Message, "seq", terms) + _matching(Note, "after_seq", terms)
    said.sort(key=lambda match: -match.conversation_id)
    found: dict[int, Match] = {}
    for match in [*map(Match, _numbered(query)), *map(Match, _of_customers(terms)), *said]:
        if match.conversation_id not in found or not found[match.conversation_id].model:
            found[match.conversation_id] = match
    return list(found.values())


def customers_named(query: str) -> list[int]:
    """The latest customers whose name and email have all these words."""
    terms = search_terms(query)[:MAX_TERMS]
    return [pk for (pk,) in _rows(_latest(Customer), terms)] if terms else []


def search_terms(query: str) -> list[str]:
    return TERM.findall(query)


def matched_texts(matches: list[Match]) -> dict[int, str]:
    """The text of each match that has one, by conversation."""
    texts: dict[int, str] = {}
    for model in (Message, Note):
        rows = model.objects.filter(pk__in=[match.pk for match in matches if match.model is model])
        texts.update(rows.order_by().values_list("conversation", "text"))
    return texts


def _numbered(query: str) -> list[int]:
    number = query.removeprefix("#")
    buyers = Order.objects.filter(number__in={query, number, f"#{number}", f"#{number.upper()}"}).values("customer")
    conversations = Conversation.objects.order_by("-pk").values_list("pk", flat=True)
    itself = conversations.filter(pk=int(number)) if number.isdecimal() else []
    return [*itself, *conversations.filter(customer__in=buyers)[:MAX_MATCHES]]


def _of_customers(terms: list[str]) -> list[int]:
    rows = _rows(
        f"SELECT id FROM tickets_conversation WHERE customer_id IN ({_latest(Customer)}) "
        f"ORDER BY id DESC LIMIT {MAX_MATCHES}",
        terms,
    )
    return [pk for (pk,) in rows]


def _matching(model: type[Message | Note], seq: str, terms: list[str]) -> list[Match]:
    table = model._meta.db_table
    rows = _rows(
        f"SELECT conversation_id, id, {seq} FROM {table} WHERE id IN ({_latest(model)}) ORDER BY id DESC", terms
    )
    return [Match(conversation_id, model, pk, place) for conversation_id, pk, place in rows]


def _latest(model: type[Message | Note | Customer]) -> str:
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        return f"SELECT rowid FROM {table}_words WHERE {table}_words MATCH %s ORDER BY rowid DESC LIMIT {MAX_MATCHES}"
    return f"SELECT id FROM {table} WHERE words @@ to_tsquery('handoff', %s) ORDER BY id DESC LIMIT {MAX_MATCHES}"


def _rows(sql: str, terms: list[str]) -> list[tuple[int, ...]]:
    """Each term is a phrase of its tokens. They are letters and digits only, so none can be read as an operator."""
    phrases = [TOKEN.findall(term) for term in terms]
    if connection.vendor == "sqlite":
        expression = " ".join(f'"{" ".join(tokens)}"' for tokens in phrases)
    else:
        expression = " & ".join(" <-> ".join(tokens) for tokens in phrases)
    with connection.cursor() as cursor:
        cursor.execute(sql, [expression])
        return list(cursor.fetchall())
