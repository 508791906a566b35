"""Requests that are already with staff: taking one back, and answering what staff ask about one."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.specialists.base import CONSENT, Outcome, Specialist, Step, offer
from agents.specialists.order_book import OrderBook
from agents.state import Effect, Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots import cues
from agents.understanding.slots.answers import drops_request, pick_choice, read_confirmation, withdraws_request
from agents.understanding.slots.hedges import Hedge, find_hedge
from agents.understanding.slots.text import either, fold
from tickets.actors import CUSTOMER
from tickets.approvals.consent import awaits_consent, settle_consent
from tickets.approvals.outcome import outcome
from tickets.approvals.propose import withdraw_request
from tickets.approvals.states import find_approval
from tickets.approvals.wording import ask_consent, request_card
from tickets.conversations.replies import Ask, Choice, Reply
from tickets.models import Approval, Conversation
from tickets.shop.errors import Conflict

WITHDRAW, LEAVE_AS_IS, ANSWER_STAFF = "withdraw", "leave_as_is", "answer_staff"

_KIND_WORDS = {
    "refund": either(r"refund|return", "退[款货]?"),
    "cancel_order": either(
        r"cancell?ation|cancel (?:it|the order|my order|request)", "取消订单|取消的?申请|不要?取消|别取消"
    ),
    "exchange": either(r"exchange|swap", "换货?"),
    "change_items": either(r"item change|swap", "改商品"),
    "change_address": either(r"address", "地址"),
    "place_order": either(r"new order", "新订单|下单"),
}
_SECOND_THOUGHTS = either(
    r"(?:i'?ll|i will|decided to|want to|rather|going to) (?:just )?keep|changed my mind|still want",
    "留着|还是要|改主意",
)


class WaitingRequests(Specialist):
    name = "waiting_requests"
    intents = {WITHDRAW: gettext_lazy("Withdraw my request"), LEAVE_AS_IS: "", CONSENT: "", ANSWER_STAFF: ""}

    def claim(self, turn: Turn, new: Step) -> str | None:
        staff_ask = turn.ask["slot"] if turn.ask and "approval" in turn.ask else None
        if staff_ask == "confirm" and _agrees(new.text) is not None:
            return CONSENT
        if withdraws_request(new.text):
            return WITHDRAW
        if staff_ask == "answer" and not _asks_for_something_else(turn, new):
            return ANSWER_STAFF
        named = cues.named_changes(new.text)
        asks_on = (
            new.sure
            and new.intent not in (*WRITES, Intent.CHITCHAT)
            and (cues.is_question(new.text) or new.intent == Intent.HUMAN)
        )
        if not asks_on and len(named) != 1 and find_hedge(new.text) is Hedge.NEGATED:
            return Intent.ORDER_STATUS if cues.asks_after_delivery(new.text) else LEAVE_AS_IS
        if asks_on or named:
            return None
        wavers = drops_request(new.text) or _SECOND_THOUGHTS.search(fold(new.text))
        return LEAVE_AS_IS if wavers and turn.conversation.approvals.filter(status="pending").exists() else None

    def follows(self, turn: Turn, step: Step, new: Step) -> bool:
        asked = turn.ask is not None and turn.ask["slot"] == "request"
        return asked and (not new.sure or _typed_choice(turn, new.text) is not None)

    def handle(self, turn: Turn, step: Step) -> Outcome:
        if step.intent == ANSWER_STAFF:
            return Reply(_("Thank you. I have passed that on to our team."))
        if step.intent == CONSENT:
            return _consent(turn, step)
        pending = _pending(turn, step.answer or step.text)
        if step.intent == LEAVE_AS_IS:
            if not pending:
                return Reply(_("Understood. I won't change anything."))
            still = _("You have a request that is still waiting for our team. I can withdraw it if you like.")
            return Reply.of(still, *map(request_card, pending), ask=offer(WITHDRAW))
        if picked := step.choice or _typed_choice(turn, step.answer):
            pending = [approval for approval in _pending(turn, "") if str(approval.pk) == picked]
        if not pending:
            nothing = _("There is no such request waiting, so there is nothing for me to withdraw.")
            return Reply(nothing, offer(Intent.REFUND_STATUS, Intent.HUMAN))
        if len(pending) > 1:
            choices = [Choice(str(approval.pk), str(approval)) for approval in pending]
            return Reply(_("Which request would you like to withdraw?"), Ask("request", choices))
        step.tools.append("withdraw_request")
        return _withdrawal(pending[0])


def _agrees(text: str) -> bool | None:
    return False if withdraws_request(text) else read_confirmation(text)


def _typed_choice(turn: Turn, text: str) -> str | None:
    choices = turn.ask["choices"] if turn.ask and turn.ask["slot"] == "request" else []
    place = pick_choice(text, len(choices))
    return None if place is None else choices[place]["value"]


def _asks_for_something_else(turn: Turn, new: Step) -> bool:
    assert turn.ask
    if not new.sure or new.intent in (Intent.CHITCHAT, Intent.OTHER):
        return False
    if new.intent in WRITES:
        kind = find_approval(turn.ask["approval"]["id"]).kind
        return new.intent != kind and new.intent in cues.named_changes(new.text)
    return cues.is_question(new.text) or (new.intent == Intent.HUMAN and cues.names_a_person(new.text))


def _consent(turn: Turn, step: Step) -> Outcome:
    """Settle the question that staff's edit raised, or put it again if the customer spoke of something else."""
    ask = step.memory.get("consent") or turn.ask
    assert ask
    if "consent" in step.memory:
        return ask_consent(find_approval(ask["approval"]["id"])) if awaits_consent(ask) else None

    def settle(conversation: Conversation) -> Reply:
        try:
            return settle_consent(conversation, ask, agrees=bool(_agrees(step.text)))
        except Conflict as conflict:
            return Reply(str(conflict))

    step.tools.append("settle_consent")
    return settle


def _pending(turn: Turn, text: str) -> list[Approval]:
    """The customer's waiting requests, narrowed to the order, goods or kind that the words name."""
    if not turn.customer:
        return []
    pending = list(turn.customer.approvals.filter(status="pending").select_related("order").order_by("-pk")[:10])
    if not pending:
        return []
    book = OrderBook(turn.customer, text)
    named = book.numbers_in(text)
    if (orders := book.numbered(named.known) or book.holding_most(text, book.orders)) or named.unknown:
        pending = [approval for approval in pending if approval.order in orders]
    if kinds := {kind for kind, words in _KIND_WORDS.items() if words.search(fold(text))}:
        # A customer who cancelled, or took an item off, may well call that their refund or cancellation.
        alike = [a for a in pending if a.amount and kinds & {"refund", "cancel_order"}]
        pending = [approval for approval in pending if approval.kind in kinds] or alike
    discussed = [a for a in pending if a.order and a.order.number == turn.focus.get("order") and cues.points_back(text)]
    return discussed or pending


def _withdrawal(approval: Approval) -> Effect:
    def withdraw(conversation: Conversation) -> Reply:
        # If another conversation is waiting for the result, the approval's own report tells them all.
        alone = approval.conversation_id == conversation.pk and not approval.followers.exists()
        try:
            return outcome(withdraw_request(approval.pk, CUSTOMER, told=alone))
        except Conflict:
            too_late = Reply(_("That request had just been decided, so I could not withdraw it."))
            return Reply.joined([too_late, outcome(find_approval(approval.pk))])

    return withdraw
