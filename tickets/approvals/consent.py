"""The customer's side of staff's edits and questions. Each takes the stored `ask` that they are answering."""

from typing import Any

from django.utils.translation import gettext as _

from tickets.actors import CUSTOMER
from tickets.alerts import alert_staff
from tickets.approvals.states import Status, locked_approval, move
from tickets.approvals.wording import request_card
from tickets.audit import Event
from tickets.conversations.replies import Reply
from tickets.models import Alert, Approval, Conversation
from tickets.shop.errors import Conflict

WaitingFor = Approval.WaitingFor


def awaits_consent(ask: dict[str, Any]) -> bool:
    """A question about an edit stays open for as long as that revision waits, whatever else is said meanwhile."""
    about = ask.get("approval")
    waiting = Approval.objects.filter(status=Status.PENDING, waiting_for=WaitingFor.CONSENT, blocked=False)
    return bool(about) and waiting.filter(pk=ask["approval"]["id"], revision=ask["approval"]["revision"]).exists()


def settle_consent(conversation: Conversation, ask: dict[str, Any], *, agrees: bool) -> Reply:
    with locked_approval(ask["approval"]["id"]) as approval:
        if not awaits_consent(ask):
            raise Conflict(_("That question is no longer open."))
        if not agrees:
            move(approval, Status.WITHDRAWN, Event.WITHDRAWN, CUSTOMER, reported=True)
            return Reply.of(
                _("Understood. I have withdrawn the request and nothing has changed. You can ask again at any time."),
                request_card(approval),
            )
        fields = {"waiting_for": WaitingFor.STAFF, "agreed_amount": approval.amount, "note": ""}
        move(approval, Status.PENDING, Event.CONSENTED, CUSTOMER, **fields)
        alert_staff(Alert.Kind.APPROVAL, conversation, approval=approval)
        return Reply.of(_("Thank you. It is back with our team for their final approval."), request_card(approval))


def note_answer(ask: dict[str, Any], text: str) -> None:
    with locked_approval(ask["approval"]["id"]) as approval:
        if approval.status == Status.PENDING and approval.waiting_for == WaitingFor.ANSWER:
            waiting_for = WaitingFor.SECOND if approval.approvers else WaitingFor.STAFF
            words = f"{approval.words}\n{text}".strip()
            move(approval, Status.PENDING, Event.ANSWERED, CUSTOMER, waiting_for=waiting_for, words=words)
            alert_staff(Alert.Kind.APPROVAL, approval.conversation, approval=approval)
