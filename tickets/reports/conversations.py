"""How conversations ended, why they went to staff, and what customers made of them."""

from collections import Counter
from dataclasses import dataclass, field

from django.db import models
from django.db.models import Case, Count, Exists, OuterRef, Q, Value, When
from django.utils.translation import gettext_lazy as _

from tickets.models import Approval, Conversation
from tickets.reports.period import Period

GOOD, BAD = 4, 2


class Outcome(models.TextChoices):
    RESOLVED = "resolved", _("Resolved without staff")
    REQUESTED = "requested", _("Request sent to staff")
    HANDED_OFF = "handed_off", _("Handed to staff")
    UNCONFIRMED = "unconfirmed", _("Not confirmed as solved")


@dataclass
class Conversations:
    by_span: list[Counter[str]]
    outcomes: Counter[str] = field(default_factory=Counter)
    handoff_reasons: Counter[str] = field(default_factory=Counter)
    ratings: Counter[int] = field(default_factory=Counter)

    @property
    def satisfied(self) -> int:
        return sum(count for rating, count in self.ratings.items() if rating >= GOOD)


def conversations_in(period: Period) -> Conversations:
    """Those that began in the period and in which the customer wrote. The others only carry a request's news."""
    # Not `rule=None`: SQLite would then look requests up by rule, and read nearly all of them for each conversation.
    for_staff = Approval.objects.filter(conversation=OuterRef("pk")).exclude(rule__gt=0)
    outcome = Case(
        When(ticket__isnull=False, then=Value(Outcome.HANDED_OFF)),
        When(Exists(for_staff), then=Value(Outcome.REQUESTED)),
        When(rating__lte=BAD, then=Value(Outcome.UNCONFIRMED)),
        When(Q(solved_at__isnull=False) | Q(rating__gte=GOOD), then=Value(Outcome.RESOLVED)),
        default=Value(Outcome.UNCONFIRMED),
    )
    groups = (
        Conversation.objects.filter(period.covers("created_at"), customer_seq__gt=0)
        .values_list(period.span_of("created_at"), outcome, "ticket__reason", "rating")
        .annotate(count=Count("*"))
    )
    found = Conversations([Counter() for _span in period.spans])
    for span, ending, reason, rating, count in groups:
        found.by_span[span][ending] += count
        found.outcomes[ending] += count
        if reason:
            found.handoff_reasons[reason] += count
        if rating:
            found.ratings[rating] += count
    return found
