"""Playing scripted dialogues against the real turn graph, in a transaction that is always rolled back."""

import uuid
from typing import Any, Self

from django.db import connection, transaction
from pydantic import BaseModel, ConfigDict, Field, model_validator

from agents.turn import take_turn
from tickets import jobs
from tickets.conversations.inbound import BURST, Incoming, receive_message
from tickets.conversations.transcript import start_conversation
from tickets.models import Conversation, Desk, Job, Message, Ticket
from tickets.postgres import allow_idling
from tickets.shop.errors import Refusal
from tickets.shop.models import Customer


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Expected(Strict):
    """What must be true after a turn. Whatever is left out is not checked."""

    intent: str | None = None
    # The slot of the reply's question, or "nothing".
    asks: str | None = None
    contains: list[str] = []
    omits: list[str] = []
    # Fields of the request that the reply asks the customer to confirm.
    request: dict[str, Any] | None = None
    # How many requests this conversation has sent to staff, and whether it has a ticket.
    sent: int | None = None
    handed_over: bool | None = None


class Line(Strict):
    say: str = ""
    choose: Any = None
    expect: Expected = Expected()

    @model_validator(mode="after")
    def _says_or_chooses(self) -> Self:
        if bool(self.say) == (self.choose is not None):
            raise ValueError("each turn needs either “say” or “choose”")
        return self


class Script(Strict):
    name: str
    # An email. Without one, the dialogue is a visitor's.
    customer: str | None = None
    turns: list[Line] = Field(min_length=1, max_length=BURST)


class Performance(BaseModel):
    name: str
    transcript: list[tuple[str, str]] = []
    faults: list[str] = []


def rehearse(script: Script) -> Performance:
    """Play a script up to its first turn that goes wrong. Nothing is stored, and nobody is alerted."""
    performance = Performance(name=script.name)
    with transaction.atomic():
        allow_idling(connection)
        try:
            _play(script, performance)
        except (Refusal, ValueError) as error:
            performance.faults.append(str(error))
        transaction.set_rollback(True)
    return performance


def _play(script: Script, performance: Performance) -> None:
    customer = Customer.objects.filter(email=script.customer.lower()).first() if script.customer else None
    if script.customer and customer is None:
        raise Refusal(f"there is no customer {script.customer}")
    Desk.objects.update(assistant_on=True)
    conversation = start_conversation(customer)
    for number, line in enumerate(script.turns, start=1):
        if line.choose is not None and not conversation.open_ask:
            raise Refusal(f"turn {number}: there is no question to answer with a choice")
        answers = conversation.open_ask if line.choose is not None else None
        incoming = Incoming(client_id=uuid.uuid4().hex, text=line.say, choice=line.choose, answers=answers)
        message = receive_message(conversation.pk, incoming)
        _answer(conversation)
        replies = list(conversation.messages.filter(seq__gt=message.seq))
        performance.transcript += [(said.author, said.text) for said in (message, *replies)]
        if faults := _faults(line.expect, conversation, message, replies):
            performance.faults = [f"turn {number}: {fault}" for fault in faults]
            return


def _answer(conversation: Conversation) -> None:
    """Do the worker's job here. A turn that needs a model starts over in the slow lane, so it may take two runs."""
    for _run in range(2):
        if job := Job.objects.filter(task=jobs.TURN, subject=conversation.pk).first():
            jobs.run(job.task, job.subject, job.lane, take_turn)
    conversation.refresh_from_db()


def _faults(expected: Expected, conversation: Conversation, message: Message, replies: list[Message]) -> list[str]:
    text = "\n".join(reply.text for reply in replies).casefold()
    ask = (replies[-1].ask if replies else None) or {"slot": "nothing"}
    request = ask["about"] if ask["slot"] == "confirm" else {}
    seen = {
        "intent": conversation.traces.filter(seq=message.seq).values_list("intent", flat=True).first(),
        "asks": ask["slot"],
        "request": {name: request.get(name) for name in expected.request or ()} if request else None,
        "sent": conversation.approvals.count(),
        "handed_over": Ticket.objects.filter(pk=conversation.pk).exists(),
    }
    wanted = expected.model_dump(include=set(seen), exclude_none=True)
    return [
        *(f"{name} is {seen[name]!r}, not {value!r}" for name, value in wanted.items() if _differ(seen[name], value)),
        *(f"the reply lacks {words!r}" for words in expected.contains if words.casefold() not in text),
        *(f"the reply has {words!r}" for words in expected.omits if words.casefold() in text),
    ]


def _differ(seen: Any, wanted: Any) -> bool:
    if isinstance(seen, dict) and isinstance(wanted, dict):
        return any(_differ(seen.get(name), value) for name, value in wanted.items())
    if isinstance(seen, list) and isinstance(wanted, list):  # Lines may come in any order.
        return len(seen) != len(wanted) or any(all(_differ(one, value) for one in seen) for value in wanted)
    return bool(seen != wanted)
