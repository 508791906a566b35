"""A reply for staff to check and send, in the customer's language, from the shop's records and articles."""

from contextlib import suppress

from django.utils.translation import gettext as _

from agents.knowledge.search import Found, search
from agents.llm.answers import Unsupported, answer_prompt, checked_sentences
from agents.llm.calls import complete, model_available
from agents.llm.checks import Source, is_about_money
from agents.llm.server import ModelUnavailable
from agents.specialists.knowledge import citation
from agents.specialists.order_wording import order_card, status_sentence
from agents.suggestions.concern import Concern
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots.reasons import Reason, find_reason
from tickets.approvals.outcome import outcome, refund_stage
from tickets.conversations.replies import Card, Reply
from tickets.models import Approval, Conversation
from tickets.shop.models import Order, Refund

MODEL_SECONDS = 10  # Within the job's lease.
ABOUT_AN_ORDER = {Intent.ORDER_STATUS, Intent.REFUND_STATUS, *WRITES} - {Intent.PLACE_ORDER}


def draft_reply(conversation: Conversation, concern: Concern) -> Reply | None:
    """Its cards are its sources. With nothing to go on there is no draft."""
    for said in (said for said in concern.said if not said.answered):
        about_an_order = said.intent in ABOUT_AN_ORDER or (not said.intent and _names_order(concern, said.text))
        # With no order to look at, "how long does it take?" is better answered by an article than by "which one?".
        from_records = about_an_order and (concern.order or said.intent != Intent.ORDER_STATUS)
        if not from_records and (found := search(said.text, conversation.language)).answer:
            return Reply(_worded(conversation, said.text, found), cards=[citation(found.answer)])
        if about_an_order:
            return _from_records(conversation, concern)
        if said.intent:
            return None
    return None


def _names_order(concern: Concern, text: str) -> bool:
    if concern.book is None:
        return False
    was_asked = concern.request and concern.request.intent in ABOUT_AN_ORDER
    return bool(concern.book.numbers_in(text).known or (was_asked and concern.book.mentions(text)))


def _from_records(conversation: Conversation, concern: Concern) -> Reply | None:
    book, order, request = concern.book, concern.order, concern.request
    if book is None:
        return Reply(_("Could you sign in, so that I can see your orders?"))
    if request and request.intent == Intent.REFUND_STATUS and (progress := _progress(conversation, concern)):
        return progress
    if order is None:
        return Reply(_("Which order is this about?")) if book.orders else None
    card = order_card(order, book)
    if request is None or request.intent not in WRITES:
        return Reply.of(status_sentence(order), card)
    policy = search(request.text, conversation.language)
    opening = _taking_it_up(order, request.text) if concern.action() else status_sentence(order)
    text = "\n\n".join([opening, *([policy.passage.text] if policy.answer else [])])
    return Reply(text, cards=[card, *([citation(policy.answer)] if policy.answer else [])])


def _taking_it_up(order: Order, request: str) -> str:
    """Promises nothing, since the request has yet to be approved."""
    if find_reason(request) in (Reason.DAMAGED, Reason.WRONG_ITEM, Reason.MISSING):
        return _("I'm sorry about that. I have order %(order)s here and will see what we can do.") % {"order": order}
    return _("I have order %(order)s here and will look into that for you now.") % {"order": order}


def _progress(conversation: Conversation, concern: Concern) -> Reply | None:
    assert conversation.customer
    which = {"order": concern.order} if concern.order else {}
    approval = conversation.customer.approvals.filter(**which).last()
    refund = Refund.objects.filter(order__customer=conversation.customer, **which).last()
    if refund and not (approval and approval.status in Approval.OPEN):
        return Reply(refund_stage(refund), cards=[Card("order", str(refund.order))])
    return outcome(approval) if approval else None


def _worded(conversation: Conversation, question: str, found: Found) -> str:
    """The model is asked only once staff have the conversation, and is held to the same checks as in a turn."""
    assert found.answer
    source = Source(f"{found.answer.title}\n{found.passage.heading}", found.passage.text)
    checkable = found.answer.language == conversation.language and not is_about_money(source)
    if conversation.with_staff and checkable and model_available():
        prompt = answer_prompt(question, [source])
        with suppress(ModelUnavailable, Unsupported):
            written = complete(prompt.instructions, prompt.material, strong=True, seconds=MODEL_SECONDS)
            if checked := "".join(checked_sentences([written], [source])).strip():
                return checked
    return "\n".join(filter(None, found.passage))
