from django.utils.text import Truncator

from agents.suggestions.concern import Concern
from agents.suggestions.draft import draft_reply
from tickets.conversations.replies import Reply
from tickets.conversations.transcript import speaking_to
from tickets.inbox.states import ticket_changed
from tickets.models import Conversation, Desk, Job, Suggestion


def suggest(job: Job) -> None:
    conversation = Conversation.objects.select_related("customer").filter(pk=job.subject).first()
    if conversation is None or not Desk.load().assistant_on:
        return
    concern = Concern(conversation)
    with speaking_to(conversation):
        draft = draft_reply(conversation, concern) or Reply("")
    suggestion = Suggestion(
        conversation=conversation,
        seq=conversation.last_seq,
        topics=concern.topics,
        order=concern.order.number if concern.order else "",
        quote=Truncator(concern.request.text).chars(200) if concern.request else "",
        reply=draft.text,
        sources=[{"title": card.title, "link": card.link if card.type == "source" else ""} for card in draft.cards],
        action=concern.action(),
    )
    suggestion.save()
    ticket_changed(conversation.pk)
