"""The graph of one turn."""

from agents.state import Turn
from tickets.handoff import hand_over
from tickets.models import Ticket


def answer(turn: Turn) -> None:
    turn.say(lambda conversation: hand_over(conversation, Ticket.Reason.NOT_UNDERSTOOD, turn.message.text))
