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
from agents.specialists.base import Outcome, Specialist, Step, offer
from agents.specialists.for_articles import article_answers
from agents.specialists.handoff import add_for_team, team_has_it
from agents.specialists.own_goods import changes_hinted, has_second_thoughts
from agents.state import Effect, Turn
from agents.understanding.intents import WRITES, Intent
from tickets.conversations.replies import Card, Reply
from tickets.knowledge.gaps import record_question
from tickets.knowledge.markdown import Passage
from tickets.knowledge.models import Article
from tickets.models import Conversation

_FOLLOW_UP = re.compile(r"(?:and|what about|how about)\b.{1,40}|那?.{1,12}呢[?？]?", re.IGNORECASE)


class Knowledge(Specialist):
    name = "knowledge"
    intents = {Intent.FAQ: gettext_lazy("A question about the shop")}

    def handle(self, turn: Turn, step: Step) -> Outcome:
        question = step.answer or step.text
        if not question:
            return Reply(_("Of course. What would you like to know?"))
        step.tools.append("search_articles")
        found = _follow_up(turn, step) if step.answer else search(question, turn.language)
        further = _next_steps(turn, step, unanswered=found.answer is None)
        if found.answer is None:
            turn.say(_recording(question, found))
            step.failed = True
            return add_for_team if team_has_it(turn) else _no_guess(found, further)
        source = Source(f"{found.answer.title}\n{found.passage.heading}", found.passage.text)
        # What the shop says about money and returns is given in its own words.
        written = None if is_about_money(source) else write_answer(turn, step, [source])
        said = written or _quotation(turn, question, found.answer, found.passage), citation(found.answer)
        if not further:
            return Reply.of(*said)
        step.memory["incidental"] = True
        return Reply.of(*said, _("If you need more than that, pick one:"), ask=offer(*further))

    def follows(self, turn: Turn, step: Step, new: Step) -> bool:
        """As in “And to China?”."""
        elsewhere = new.sure and new.intent in (*WRITES, Intent.HUMAN, Intent.ORDER_STATUS, Intent.REFUND_STATUS)
        if elsewhere or (turn.ask and not step.memory.get("incidental")) or not _FOLLOW_UP.fullmatch(new.text):
            return False
        return _in_context(turn, step.text, new.text) is not None

    def claim(self, turn: Turn, new: Step) -> str | None:
        """The classifier cannot know that this shop has an article on brewing tea."""
        if not article_answers(turn, new):
            return None
        new.memory["read_as"] = new.intent
        return Intent.FAQ

    def warm_up(self) -> None:
        knowledge.warm_up()


def citation(article: Article) -> Card:
    link = settings.PUBLIC_URL + article.get_absolute_url()
    return Card("source", article.title, id=str(article.pk), link=link, link_label=_("Read the article"))


def _next_steps(turn: Turn, step: Step, *, unanswered: bool) -> list[str]:
    """What they may have wanted beyond the answer. Another request's open question is left to stand alone."""
    read_as = step.memory.pop("read_as", None)
    if step.answer or turn.dialogue.get("waiting"):
        return []
    if (unanswered or has_second_thoughts(step.text)) and (changes := changes_hinted(turn, step.text)):
        return [*changes]
    return [read_as] if read_as in (*WRITES, Intent.HUMAN, Intent.ORDER_STATUS) else []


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


def _no_guess(found: Found, further: list[str]) -> Reply:
    if found.sure:
        words = _("What I have on that is out of date, and I don't want to guess. Shall I ask a person on our team?")
    else:
        words = _("I don't have an answer to that, and I don't want to guess. Shall I ask a person on our team?")
    return Reply(words, offer(*dict.fromkeys([Intent.HUMAN, *further])))
