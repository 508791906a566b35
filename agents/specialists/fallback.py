"""What to say when the assistant does not know what is meant, or has nobody to answer it."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from agents.specialists.base import UNCLEAR, UNSUPPORTED, Outcome, Specialist, Step, offer
from agents.specialists.handoff import add_for_team, team_has_it
from agents.specialists.own_goods import changes_hinted
from agents.state import Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.mood import Mood
from agents.understanding.slots import cues
from agents.understanding.slots.reasons import Reason, find_reason
from tickets.conversations.replies import Reply


class Fallback(Specialist):
    name = "fallback"
    intents = {
        UNCLEAR: "",
        UNSUPPORTED: "",
    }

    def claim(self, turn: Turn, new: Step) -> str | None:
        """A complaint about something that they bought is neither small talk nor off topic."""
        idle = new.intent in (Intent.OTHER, Intent.CHITCHAT) and turn.trace.mood != Mood.HAPPY
        doubtful = idle or (new.intent == Intent.HUMAN and _needs_no_person(new.text))
        return UNCLEAR if new.sure and doubtful and changes_hinted(turn, new.text) else None

    def handle(self, turn: Turn, step: Step) -> Outcome:
        if team_has_it(turn):
            return add_for_team
        step.failed = True
        if step.intent != UNCLEAR:
            return Reply(_("I'm sorry, I can't help with that, but a person on our team can."), offer(Intent.HUMAN))
        if turn.dialogue.get("waiting"):
            return Reply(_("Sorry, I didn't catch that."))
        return Reply(_("I want to get this right. Which of these is closest?"), offer(*_likeliest(turn, step)))


def _needs_no_person(text: str) -> bool:
    own_slip = find_reason(text) is Reason.MISTAKE and not cues.names_a_person(text) and not cues.names_account(text)
    return own_slip or cues.only_asks_for_change(text)


def _likeliest(turn: Turn, step: Step) -> Sequence[str]:
    """The classifier's guesses, mended by what the customer's orders allow."""
    if not (changes := changes_hinted(turn, step.text, step.candidates)):
        return step.candidates
    others = [intent for intent in step.candidates if intent not in (*WRITES, Intent.OTHER, Intent.CHITCHAT)]
    return [*changes[:2], *others, *changes[2:]][:3]
