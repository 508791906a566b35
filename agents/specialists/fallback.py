"""What to say when the assistant does not know what is meant, or has nobody to answer it."""

from django.utils.translation import gettext as _

from agents.specialists.base import UNCLEAR, UNSUPPORTED, Outcome, Specialist, Step, offer
from agents.specialists.handoff import add_for_team, team_has_it
from agents.state import Turn
from agents.understanding.intents import Intent
from tickets.conversations.replies import Reply


class Fallback(Specialist):
    name = "fallback"
    intents = {
        UNCLEAR: "",
        UNSUPPORTED: "",
    }

    def handle(self, turn: Turn, step: Step) -> Outcome:
        if team_has_it(turn):
            return add_for_team
        step.failed = True
        if step.intent != UNCLEAR:
            return Reply(_("I'm sorry, I can't help with that, but a person on our team can."), offer(Intent.HUMAN))
        if turn.dialogue.get("waiting"):
            return Reply(_("Sorry, I didn't catch that."))
        return Reply(_("I want to get this right. Which of these is closest?"), offer(*step.candidates))
