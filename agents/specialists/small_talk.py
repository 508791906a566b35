"""Greetings, thanks and goodbyes."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.specialists.base import Outcome, Specialist, Step
from agents.specialists.handoff import add_for_team, team_has_it
from agents.state import Turn
from agents.understanding.intents import Intent
from agents.understanding.mood import Mood
from agents.understanding.slots.answers import drops_request, read_confirmation
from agents.understanding.slots.text import either, fold
from tickets.conversations.replies import Reply

_BYE = either(r"(?:good ?)?bye|see (?:you|ya)|good ?night|that'?s (?:all|it)|nothing else", "再见|拜拜|晚安|没[有事]了")
_THANKS = either(r"thanks?|thx|ty|cheers|appreciated?", "谢|辛苦")
_WHO = either(
    r"(?:are|r) (?:you|u) (?:an? )?(?:\w+ )?(?:bot|robot|ai|human|real|person)|who are you|your name",
    "机器人|真人|你是谁|你叫",
)
_HELLO = either(
    r"hi+|hello+|hey+|hiya|yo|morning|afternoon|evening|anyone|there|help|you do",
    "[你您]好|在[吗不么]|嗨|哈[喽啰]|[早午]上?好|有人|做什么",
)


class SmallTalk(Specialist):
    name = "small_talk"
    intents = {Intent.CHITCHAT: gettext_lazy("Just saying hello")}

    def claim(self, turn: Turn, new: Step) -> str | None:
        """A yes, no or "never mind" that answers nothing asks for nothing either."""
        return Intent.CHITCHAT if _is_bare_answer(new.text) else None

    def handle(self, turn: Turn, step: Step) -> Outcome:
        words = fold(step.text)
        if _WHO.search(words):
            return Reply(_("I'm the shop's automated assistant. If you would rather talk to a person, just say so."))
        if _BYE.search(words):
            return Reply(_("Thanks for stopping by. Take care!"))
        if _THANKS.search(words) and turn.trace.mood != Mood.UPSET:
            return Reply(_("You're welcome!"))
        if team_has_it(turn):
            return add_for_team
        if turn.dialogue.get("waiting"):
            return None  # The open question, asked again, is answer enough.
        if _is_bare_answer(step.text):
            return Reply(_("All right. Is there anything else I can help with?"))
        if turn.trace.mood == Mood.UPSET:
            return Reply(_("I'm sorry to hear that. Tell me what went wrong, or ask for a person at any time."))
        skills = _("I can track, change, cancel or return an order, and answer questions about our products.")
        return Reply.of(_("Hello! How can I help?") if _HELLO.search(words) or not words else "", skills)


def _is_bare_answer(text: str) -> bool:
    return read_confirmation(text) is not None or drops_request(text)
