"""The inbox's views. Each reads one index in order, so a page costs the same however many tickets there are."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import models
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Left
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from tickets.inbox.states import Status
from tickets.models import Conversation, Message, Staff, Ticket

MOST_COUNTED = 999


class View(models.TextChoices):
    OPEN = "open", pgettext_lazy("inbox view", "Open")
    MINE = "mine", pgettext_lazy("inbox view", "Mine")
    UNASSIGNED = "unassigned", pgettext_lazy("inbox view", "Unassigned")
    OVERDUE = "overdue", pgettext_lazy("inbox view", "Overdue")
    WAITING = "waiting", pgettext_lazy("inbox view", "Waiting")
    SNOOZED = "snoozed", pgettext_lazy("inbox view", "Snoozed")
    ALL = "all", pgettext_lazy("inbox view", "All")
    ASSISTANT = "assistant", pgettext_lazy("inbox view", "Assistant")


COUNTED = (View.OPEN, View.MINE, View.UNASSIGNED, View.OVERDUE)


@dataclass(frozen=True)
class Entry:
    """A conversation as a list shows it."""

    conversation: Conversation
    ticket: Ticket | None
    words: str
    tags: list[str]


def ids_in(view: View, staff: Staff) -> QuerySet[Ticket, int] | QuerySet[Conversation, int]:
    if view == View.ASSISTANT:
        return Conversation.objects.filter(ticket=None, last_seq__gt=0).order_by("-pk").values_list("pk", flat=True)
    tickets = Ticket.objects.values_list("pk", flat=True)
    queue = tickets.order_by("status", "-priority", "waiting_since")
    return {
        View.OPEN: queue.filter(status=Status.OPEN),
        View.MINE: queue.filter(assignee=staff, status__in=[Status.OPEN, Status.WAITING]),
        View.UNASSIGNED: queue.filter(assignee=None, status=Status.OPEN),
        View.OVERDUE: tickets.filter(status=Status.OPEN, reply_due_at__lt=timezone.now()).order_by("reply_due_at"),
        View.WAITING: tickets.filter(status=Status.WAITING).order_by("-updated_at"),
        View.SNOOZED: tickets.filter(status=Status.SNOOZED).order_by("snoozed_until"),
        View.ALL: tickets.order_by("-updated_at"),
    }[view]


def ids_tagged(tag_id: int) -> QuerySet[models.Model, int]:
    """The most recently tagged first."""
    return Ticket.tags.through.objects.filter(tag=tag_id).order_by("-pk").values_list("ticket", flat=True)


def view_counts(staff: Staff) -> dict[View, int]:
    """Counting stops just past `MOST_COUNTED`."""
    return {view: ids_in(view, staff).order_by()[: MOST_COUNTED + 1].count() for view in COUNTED}


def entries(conversation_ids: Iterable[int]) -> list[Entry]:
    ids = list(conversation_ids)
    said = Message.objects.filter(
        conversation=OuterRef("pk"), author__in=[Message.Author.CUSTOMER, Message.Author.STAFF]
    )
    conversations = (
        Conversation.objects.select_related("customer", "ticket__assignee")
        .only("updated_at", "customer__name", "customer__email", "ticket__assignee__name", *_TICKET_COLUMNS)
        .annotate(words=Subquery(said.order_by("-seq").values(start=Left("text", 140))[:1]))
        .in_bulk(ids)
    )
    tags: dict[int, list[str]] = {}
    for ticket_id, name in Ticket.tags.through.objects.filter(ticket__in=ids).values_list("ticket", "tag__name"):
        tags.setdefault(ticket_id, []).append(name)
    return [
        Entry(conversation, getattr(conversation, "ticket", None), conversation.words or "", tags.get(pk, []))
        for pk in ids
        if (conversation := conversations.get(pk))
    ]


_TICKET_COLUMNS = [f"ticket__{name}" for name in ("status", "reason", "priority", "first_reply_at", "reply_due_at")]
