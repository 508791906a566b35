"""Answering what only a product's description can tell. Prices and stock always come from records."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.html import strip_tags

from agents.knowledge.terms import terms
from agents.llm.answers import write_answer
from agents.llm.checks import Source
from agents.state import Turn
from tickets.conversations.replies import Reply
from tickets.shop.models import Product
from tickets.shop.text import localized

if TYPE_CHECKING:
    from agents.specialists import Step

_ROUTINE = re.compile(
    r"\b(?:how much (?:is|are|for|does)|price|cost|stock|available|left|sell|buy|show|size|colou?r|cheap"
    r"|expensive|come in)"
    r"|多少钱|价|货|库存|卖|买|看看|颜色|尺码|便宜|贵",
    re.IGNORECASE,
)


def with_description_answer(turn: Turn, step: "Step", reply: Reply) -> Reply:
    """Put the model's answer above a reply that shows one product, if the question went beyond its card's rows."""
    question = step.answer or step.text
    if not settings.HANDOFF_MODEL or len(reply.cards) != 1 or _ROUTINE.search(question):
        return reply
    product = Product.objects.prefetch_related("variants").get(pk=reply.cards[0].id)
    description = strip_tags(localized(product.description, product.description_zh)).strip()
    names = " ".join(f"{variant.title} {variant.title_zh}" for variant in product.variants.all())
    if not description or not terms(question) - terms(names):
        return reply
    written = write_answer(turn, step, [Source(str(product), description)])
    return replace(reply, text=f"{written}\n\n{reply.text}") if written else reply
