"""The graph of one turn. It has no checkpointer: what must outlast the turn is saved in `turn.dialogue`."""

from dataclasses import dataclass, field
from typing import Literal

from django.utils import translation
from langgraph.graph import END, START, StateGraph

from agents.agenda import Agenda
from agents.reading import language_of, read_message
from agents.specialists import Step, specialists
from agents.state import Turn
from agents.supervisor import compose, plan, run_next
from agents.understanding.shop_classifier import shop_classifier

RECURSION_LIMIT = 50


@dataclass
class State:
    turn: Turn
    agenda: Agenda
    steps: list[Step] = field(default_factory=list)


def understand(state: State) -> dict[str, list[Step]]:
    with state.turn.step("understand"):
        if state.turn.message.choice is not None:
            return {"steps": []}
        state.turn.language = language_of(state.turn)
        return {"steps": read_message(state.turn)}


def supervisor(state: State) -> None:
    with translation.override(state.turn.language), state.turn.step("supervisor"):
        plan(state.turn, state.agenda, state.steps)


def specialist(state: State) -> None:
    with translation.override(state.turn.language):
        run_next(state.turn, state.agenda)


def respond(state: State) -> None:
    with state.turn.step("respond"):
        state.turn.output = [compose(state.turn, state.agenda)]


def whats_next(state: State) -> Literal["specialist", "respond"]:
    return "specialist" if state.agenda.has_work else "respond"


builder = StateGraph(State)
for node in (understand, supervisor, specialist, respond):
    builder.add_node(node)
builder.add_edge(START, "understand")
builder.add_edge("understand", "supervisor")
builder.add_conditional_edges("supervisor", whats_next)
builder.add_conditional_edges("specialist", whats_next)
builder.add_edge("respond", END)
graph = builder.compile()


def answer(turn: Turn) -> None:
    graph.invoke(State(turn, Agenda.load(turn)), {"recursion_limit": RECURSION_LIMIT})


def warm_up() -> None:
    """Load what the first customer would otherwise wait for."""
    shop_classifier().read("你好, is this thing on?")
    for member in set(specialists().values()):
        member.warm_up()
