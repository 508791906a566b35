"""The kinds of conversation in the demo's past. Their words are scripted, and the desk's own functions do the rest."""

from dataclasses import dataclass
from datetime import timedelta

from agents.specialists.knowledge import citation
from console.demo.clock import Clock
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.apply import apply_approval, report_outcome
from tickets.approvals.decide import approve_request, reject_request
from tickets.approvals.outcome import outcome
from tickets.approvals.propose import propose_request
from tickets.conversations.feedback import mark_solved, rate_conversation
from tickets.conversations.replies import Reply
from tickets.conversations.transcript import acknowledge, append, speaking_to, start_conversation
from tickets.fulfilment import receive_return
from tickets.handoff import close_ticket, hand_over
from tickets.inbox.answering import send_reply
from tickets.inbox.notes import write_note
from tickets.inbox.triage import set_priority, tag_ticket
from tickets.knowledge.models import Article
from tickets.models import Conversation, Message, Staff, Ticket
from tickets.payouts.by_hand import mark_refund_sent
from tickets.shop.actions import Action
from tickets.shop.models import Customer, Order, Refund, Return

OWNER, AGENT = "owner@example.com", "agent@example.com"


@dataclass(frozen=True)
class Question:
    """A visitor asks what a heading of an article asks, and is quoted the passage under it."""

    ago: timedelta
    article: Article
    heading: str
    passage: str
    solved: bool
    rating: int | None

    def play(self, clock: Clock) -> None:
        conversation = start_conversation(None, self.article.language)
        _write(conversation, self.heading)
        with speaking_to(conversation):
            acknowledge(conversation, Reply.of(self.passage, citation(self.article)))
        if self.solved:
            mark_solved(conversation.pk)
        _rate(conversation, self.rating)


@dataclass(frozen=True)
class Request:
    """It still waits unless `decided_in` gives the minutes that staff took."""

    ago: timedelta
    words: str
    action: Action
    decided_in: int | None = None
    refusal: str = ""
    rating: int | None = None

    def play(self, clock: Clock) -> None:
        customer = Order.objects.get(number=self.action.as_request()["order"]).customer
        conversation = start_conversation(customer)
        _write(conversation, self.words)
        with speaking_to(conversation):
            proposed = propose_request(self.action, customer, CUSTOMER, conversation=conversation, words=self.words)
            acknowledge(conversation, outcome(proposed.approval))
        if self.decided_in:
            clock.wait(self.decided_in)
            self._decide(proposed.approval.pk, clock)
            _rate(conversation, self.rating)

    def _decide(self, approval_id: int, clock: Clock) -> None:
        owner = Actor.of(Staff.objects.get(email=OWNER))
        if self.refusal:
            reject_request(approval_id, 1, owner, self.refusal)
        else:
            approve_request(approval_id, 1, owner)
        approval = apply_approval(approval_id)
        report_outcome(approval_id)
        if self.ago.days:  # Today's is left on the to-do list.
            clock.wait(90)
            for refund in Refund.objects.filter(key=approval.key):
                mark_refund_sent(refund, owner, f"BANK-{4400 + refund.pk}")
        if self.ago.days > 7:
            clock.wait(4 * 24 * 60)
            for goods in Return.objects.filter(key=approval.key):
                receive_return(goods, owner, sellable=False)


@dataclass(frozen=True)
class Handoff:
    """It is still open unless staff give an `answer`, and closed once the customer gives a `rating`."""

    ago: timedelta
    email: str
    words: str
    reason: Ticket.Reason
    tag: str
    answer: str = ""
    answered_in: int = 0
    rating: int | None = None
    note: str = ""
    priority: Ticket.Priority = Ticket.Priority.NORMAL

    def play(self, clock: Clock) -> None:
        conversation = start_conversation(Customer.objects.get(email=self.email))
        _write(conversation, self.words)
        with speaking_to(conversation):
            acknowledge(conversation, hand_over(conversation, self.reason, self.words))
        tag_ticket(conversation.pk, self.tag)
        set_priority(conversation.pk, self.priority)
        agent = Staff.objects.get(email=AGENT)
        if self.note:
            clock.wait(4)
            write_note(conversation.pk, agent, self.note)
        if self.answer:
            clock.wait(self.answered_in)
            send_reply(conversation.pk, agent, self.answer, seen=conversation.last_seq)
        if self.rating:
            clock.wait(10)
            close_ticket(conversation.pk, agent)
            _rate(conversation, self.rating)


def _write(conversation: Conversation, words: str) -> None:
    append(conversation, Message(author=Message.Author.CUSTOMER, text=words), customer_seq=1, answered_seq=1)


def _rate(conversation: Conversation, rating: int | None) -> None:
    if rating:
        rate_conversation(conversation.pk, rating, "")
