"""Passing a conversation between the assistant and staff. Callers hold the conversation's lock."""

from django.utils import timezone
from django.utils.translation import gettext as _

from tickets import events
from tickets.alerts import alert_staff
from tickets.conversations.replies import Reply
from tickets.models import Alert, Conversation, Ticket


def ticket_changed(conversation_id: int) -> None:
    events.publish(events.STAFF, {"type": "ticket", "id": conversation_id})


def open_ticket(conversation: Conversation, reason: Ticket.Reason, summary: str = "") -> Ticket:
    """Ask staff to look at a conversation. The assistant goes on helping until one of them takes over."""
    ticket, created = Ticket.objects.get_or_create(conversation=conversation, defaults={"reason": reason})
    already_open = not created and ticket.status == Ticket.Status.OPEN
    if not already_open:
        ticket.status, ticket.opened_at = Ticket.Status.OPEN, timezone.now()
    if not (already_open and ticket.reason == reason):
        alert_staff(Alert.Kind.HANDOFF, conversation, staff=ticket.assignee)
    ticket.reason, ticket.summary = reason, summary or ticket.summary
    ticket.save()
    ticket_changed(conversation.pk)
    return ticket


def hand_over(conversation: Conversation, reason: Ticket.Reason, summary: str = "") -> Reply:
    """Open a ticket, and word what the customer can expect."""
    open_ticket(conversation, reason, summary)
    return Reply(_("I have passed this conversation to our team. A person will reply here."))


def customer_wrote(conversation: Conversation) -> None:
    if conversation.with_staff:
        Ticket.objects.filter(pk=conversation.pk).update(status=Ticket.Status.OPEN)
        ticket_changed(conversation.pk)
