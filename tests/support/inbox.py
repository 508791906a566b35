"""Tickets for tests to work on."""

import uuid

from tickets.conversations.inbound import Incoming, receive_message
from tickets.conversations.transcript import append, locked_conversation, post, speaking_to, start_conversation
from tickets.handoff import hand_over
from tickets.inbox.answering import send_reply
from tickets.models import Conversation, Message, Ticket


def customer_says(conversation_id, text):
    """The turn that this calls for is left waiting."""
    return receive_message(conversation_id, Incoming(client_id=uuid.uuid4().hex, text=text))


def make_ticket(customer, text="I need help", language=""):
    """A conversation whose one message the assistant has handed over."""
    pk = start_conversation(customer, language).pk
    with locked_conversation(pk) as conversation, speaking_to(conversation):
        append(conversation, Message(author=Message.Author.CUSTOMER, text=text), customer_seq=1)
        reply = hand_over(conversation, Ticket.Reason.ASKED)
        post(conversation, Message.Author.ASSISTANT, reply, final=True, answered_seq=1)
    return Ticket.objects.get(pk=pk)


def staff_says(conversation_id, staff, text="Let me look."):
    return send_reply(conversation_id, staff, text, seen=Conversation.objects.get(pk=conversation_id).last_seq)


def fresh(row):
    return type(row).objects.get(pk=row.pk)
