"""What a customer tells the desk without writing a message. Callers have checked whose conversation it is."""

from django.db.models.functions import Least
from django.utils import timezone

from tickets import events
from tickets.conversations.transcript import locked_conversation, post, speaking_to
from tickets.handoff import customer_wrote, hand_over
from tickets.models import Conversation, Message, Ticket
from tickets.privacy.cards import mask_cards


def ask_for_person(conversation_id: int) -> None:
    """This takes no turn, so it works while workers are down. Asking again keeps the customer's place."""
    with locked_conversation(conversation_id) as conversation, speaking_to(conversation):
        asked = Ticket.objects.filter(pk=conversation.pk, status=Ticket.Status.OPEN, reason=Ticket.Reason.ASKED)
        if conversation.with_staff:
            customer_wrote(conversation)
        elif not asked.exists():
            post(conversation, Message.Author.SYSTEM, hand_over(conversation, Ticket.Reason.ASKED))


def mark_solved(conversation_id: int) -> None:
    Conversation.objects.filter(pk=conversation_id, solved_at=None).update(solved_at=timezone.now())


def rate_conversation(conversation_id: int, rating: int, comment: str) -> None:
    rated = Conversation.objects.filter(pk=conversation_id)
    comment = mask_cards(comment, rated.values_list("customer", flat=True).first())
    rated.update(rating=rating, rating_comment=comment, rated_at=timezone.now())


def note_seen(conversation_id: int, seq: int) -> None:
    Conversation.objects.filter(pk=conversation_id, seen_seq__lt=seq).update(seen_seq=Least("last_seq", seq))


def note_typing(conversation_id: int) -> None:
    for group in (events.conversation_group(conversation_id), events.STAFF):
        events.publish(group, {"type": "typing", "author": "customer", "id": conversation_id})
