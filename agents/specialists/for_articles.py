"""Seeing that a message is one for the articles where the classifier, which has not read them, cannot."""

import re

from agents.knowledge.search import Found, search
from agents.knowledge.terms import subjects, terms
from agents.product_search import match_products
from agents.specialists.base import Step
from agents.state import Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.mood import Mood
from agents.understanding.slots import cues
from agents.understanding.slots.answers import withdraws_request
from agents.understanding.slots.generality import asks_how_long, asks_the_rules, may_be_general
from agents.understanding.slots.hedges import Hedge, find_hedge
from agents.understanding.slots.text import blank, either, fold
from tickets.shop.models import Refund

# How far past a sure match an article must be to take a message that another specialist could answer well, or poorly.
CLEAR_LEAD, SOME_LEAD = 0.2, 0.05

_ABOUT_THE_GOODS = re.compile(
    r"\b(?:price|cost|how much is|how much are|stock|sell|buy|have any|recommend|show|colou?r|size)"
    r"|多少钱|价|[有没现]货|库存|卖|买|推荐|颜色|尺[寸码]",
    re.IGNORECASE,
)
_FOR_STAFF = either(
    r"staff|support|service|operator|team|somebody|anyone|rep|supervisor|owner|speak|talk|call|contact|phone|escalate"
    r"|complain\w*|charged|twice|fraud\w*|hacked|locked|injur\w+|hurt",
    "人|联系|电话|投诉|扣|被盗|锁|冻结|伤",
)


def article_answers(turn: Turn, new: Step) -> bool:
    if turn.ask and "approval" in turn.ask and new.intent not in (Intent.FAQ, Intent.PRODUCT, Intent.OTHER):
        return False
    if new.intent == Intent.PRODUCT:
        return _beyond_the_catalogue(turn, new)
    needed = _lead_needed(turn, new)
    return needed is not None and search(new.text, turn.language).lead >= needed


def _lead_needed(turn: Turn, new: Step) -> float | None:
    if new.intent == Intent.FAQ:
        return None if new.sure else 0
    if new.intent == Intent.OTHER:
        return SOME_LEAD if new.sure else 0
    if new.intent == Intent.HUMAN:
        calm = turn.trace.mood not in (Mood.UPSET, Mood.ANGRY)
        return (
            CLEAR_LEAD if calm and not cues.names_a_person(new.text) and not _FOR_STAFF.search(fold(new.text)) else None
        )
    if new.intent in WRITES and find_hedge(new.text) is Hedge.NEGATED:
        return None
    if new.intent not in (Intent.CHITCHAT, Intent.PLACE_ORDER) and _is_general(turn, new):
        return 0 if new.intent != Intent.ORDER_STATUS or asks_the_rules(new.text) else 2 * SOME_LEAD
    plain_request = new.intent in WRITES and cues.named_changes(new.text) - {Intent.PLACE_ORDER}
    return CLEAR_LEAD if not new.sure and Intent.FAQ in new.candidates and not plain_request else None


def _is_general(turn: Turn, new: Step) -> bool:
    """A customer's own records answer better than an article, so of them it takes plainer signs than of a visitor."""
    if withdraws_request(new.text):
        return False
    if not turn.customer:
        return may_be_general(new.text) and (len(terms(new.text)) > 1 or asks_the_rules(new.text))
    if new.intent == Intent.REFUND_STATUS and asks_how_long(new.text):
        return (
            not turn.customer.approvals.exists() and not Refund.objects.filter(order__customer=turn.customer).exists()
        )
    # "What if I return the shirt?" is answered with their own figures.
    return asks_the_rules(new.text) and not (
        cues.named_changes(new.text) and find_hedge(new.text) is Hedge.HYPOTHETICAL
    )


def _beyond_the_catalogue(turn: Turn, new: Step) -> bool:
    """Whether an article speaks of what is asked about a product, and does not merely name it."""
    matches = match_products(new.text)
    asked = terms(blank(new.text, [match.mention.span for match in matches]))
    has_subject = bool(asked & subjects())
    about_goods = _ABOUT_THE_GOODS.search(new.text) and (new.sure or matches)
    if not has_subject and (about_goods or len(terms(new.text)) < 2):
        return False
    in_catalogue = new.sure and (matches or turn.focus.get("products"))
    found = search(new.text, turn.language)
    return found.lead >= (0 if has_subject else CLEAR_LEAD if in_catalogue else SOME_LEAD) and _speaks_of(found, asked)


def _speaks_of(found: Found, asked: set[str]) -> bool:
    assert found.article
    return bool(asked & terms(" ".join([str(found.article), found.article.questions, *found.passage])))
