"""Questions that have nothing to do with the shop."""

import logging

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.knowledge.terms import terms
from agents.llm.answers import write_answer
from agents.llm.calls import seconds_for_model
from agents.llm.checks import Source
from agents.specialists.base import Outcome, Specialist, Step, offer
from agents.specialists.handoff import add_for_team, team_has_it
from agents.state import Turn
from agents.understanding.intents import Intent
from agents.web_search import SearchFailed, WebPage, query_for, search_web
from tickets.conversations.replies import Card, Reply
from tickets.models import Desk

SECONDS = 4

logger = logging.getLogger(__name__)


class Web(Specialist):
    name = "web"
    intents = {Intent.OTHER: gettext_lazy("Something else")}

    def handle(self, turn: Turn, step: Step) -> Outcome:
        if team_has_it(turn):
            return add_for_team
        if not (pages := _look_up(turn, step)):
            step.failed = True
            words = _(
                "That is outside what I can help with here. "
                "I can answer questions about our products, your orders, delivery and returns."
            )
            return Reply(words, offer(Intent.HUMAN))
        written = write_answer(turn, step, [Source(page.title, page.summary) for page in pages])
        cards = [
            Card("source", page.title, rows=[] if written else [("", page.summary)], link=page.url) for page in pages
        ]
        return Reply.of(_("This is from the web, not from our shop:"), written or "", *cards)


def _look_up(turn: Turn, step: Step) -> list[WebPage]:
    desk = Desk.load()
    if not (desk.web_search_on and desk.web_search_url) or not terms(query := query_for(step.text, turn.customer)):
        return []
    turn.go_slow()
    turn.progress(_("Searching the web"))
    step.tools.append("search_web")
    try:
        return search_web(desk.web_search_url, query, turn.language, min(SECONDS, max(seconds_for_model(turn), 0.5)))
    except SearchFailed as error:
        logger.warning("Web search failed. %s", error)
        return []
