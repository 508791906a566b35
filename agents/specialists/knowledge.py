"""Answering questions about the shop from its articles."""

import re

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.knowledge import search as knowledge
from agents.knowledge.search import Found, search
from agents.knowledge.terms import terms
from agents.llm.answers import write_answer
from agents.llm.checks import Source, is_about_money
from agents.product_search import match_products
from agents.specialists.base import Outcome, Specialist, Step, offer
from agents.specialists.handoff import add_for_team, team_has_it
from agents.state import Effect, Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots.text import blank
from tickets.conversations.replies import Card, Reply
from tickets.knowledge.gaps import record_question
from tickets.knowledge.markdown import Passage
from tickets.knowledge.models import Article
from tickets.models import Conversation

# How far past a sure match an article must be to take a message that the classifier gave to someone else.
CLEAR_LEAD = 0.2

_FOLLOW_UP = re.compile(r"(?:and|what about|how about)\b.{1,40}|那?.{1,12}呢[?？]?", re.IGNORECASE)
_ABOUT_THE_GOODS = re.compile(
    r"\b(?:price|cost|how much is|how much are|stock|sell|buy|have any|recommend|show|colou?r|size)"
    r"|多少钱|价|[有没现]货|库存|卖|买|推荐|颜色|尺[寸码]",
    re.IGNORECASE,
)


class Knowledge(Specialist):
    name = "knowledge"
    intents = {Intent.FAQ: gettext_lazy("A question about the shop")}

    def handle(self, turn: Turn, step: Step) -> Outcome:
        question = step.answer or step.text
        if not question:
            return Reply(_("Of course. What would you like to know?"))
        step.tools.append("search_articles")
        found = _follow_up(turn, step) if step.answer else search(question, turn.language)
        if found.answer is None:
            turn.say(_recording(question, found))
            step.failed = True
            return add_for_team if team_has_it(turn) else _no_guess(found)
        source = Source(f"{found.answer.title}\n{found.passage.heading}", found.passage.text)
        # What the shop says about money and returns is given in its own words.
        written = None if is_about_money(source) else write_answer(turn, step, [source])
        return Reply.of(written or _quotation(turn, question, found.answer, found.passage), citation(found.answer))

    def follows(self, turn: Turn, step: Step, new: Step) -> bool:
        """As in “And to China?”."""
        elsewhere = new.sure and new.intent in (*WRITES, Intent.HUMAN, Intent.ORDER_STATUS, Intent.REFUND_STATUS)
        if elsewhere or turn.ask or not _FOLLOW_UP.fullmatch(new.text):
            return False
        return _in_context(turn, step.text, new.text) is not None

    def claim(self, turn: Turn, new: Step) -> str | None:
        """The classifier cannot know that this shop has an article on brewing tea."""
        if new.intent == Intent.PRODUCT and (_ABOUT_THE_GOODS.search(new.text) or turn.focus.get("products")):
            return None
        if new.intent == Intent.FAQ and not new.sure:
            needed = 0.0
        elif new.intent in (Intent.OTHER, Intent.PRODUCT):
            needed = CLEAR_LEAD if new.sure else CLEAR_LEAD / 2
        elif not new.sure and Intent.FAQ in new.candidates and new.intent not in (*WRITES, Intent.HUMAN):
            needed = CLEAR_LEAD
        else:
            return None
        found = search(new.text, turn.language)
        if found.lead < needed or (new.intent == Intent.PRODUCT and not _beyond_the_product(new.text, found)):
            return None
        return Intent.FAQ

    def warm_up(self) -> None:
        knowledge.warm_up()


def citation(article: Article) -> Card:
    link = settings.PUBLIC_URL + article.get_absolute_url()
    return Card("source", article.title, id=str(article.pk), link=link, link_label=_("Read the article"))


def _beyond_the_product(text: str, found: Found) -> bool:
    """Whether the article speaks of what is asked about a product, and does not merely name it."""
    asked = terms(blank(text, [match.mention.span for match in match_products(text)]))
    return len(terms(text)) > 1 and bool(asked & terms(" ".join([str(found.article), *found.passage])))


def _follow_up(turn: Turn, step: Step) -> Found:
    return _in_context(turn, step.text, step.answer) or search(step.answer, turn.language)


def _in_context(turn: Turn, earlier: str, follow_up: str) -> Found | None:
    """The answer to the two together, if it speaks of all that the follow-up adds."""
    found = search(f"{earlier} {follow_up}", turn.language)
    added = terms(follow_up)
    return found if found.answer and added and added <= terms("\n".join(found.passage)) else None


def _quotation(turn: Turn, question: str, article: Article, passage: Passage) -> str:
    """A passage that begins "Yes" answers its heading, so that is given too unless the customer asked the same."""
    notices = {"en": _("We have this only in English:"), "zh-hans": _("We have this only in Chinese:")}
    notice = notices[article.language] if article.language != turn.language else ""
    heading = "" if terms(passage.heading) == terms(question) else passage.heading
    return "\n".join(filter(None, [notice, heading, passage.text]))


def _recording(question: str, found: Found) -> Effect:
    def record(conversation: Conversation) -> None:
        record_question(conversation, question, found.vector, expired=found.article if found.sure else None)

    return record


def _no_guess(found: Found) -> Reply:
    if found.sure:
        words = _("What I have on that is out of date, and I don't want to guess. Shall I ask a person on our team?")
    else:
        words = _("I don't have an answer to that, and I don't want to guess. Shall I ask a person on our team?")
    return Reply(words, offer(Intent.HUMAN))
