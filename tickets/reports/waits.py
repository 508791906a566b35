"""How long customers waited for a first reply, and for a decision."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db.models import BigIntegerField, Case, Count, F, Func, QuerySet, Value, When

from tickets.models import Approval, Ticket
from tickets.reports.period import Period

MINUTE, HOUR, DAY = 60, 3600, 86400
Status = Approval.Status


class Seconds(Func):
    """From the second moment to the first. On SQLite, subtracting them would call Python for each row."""

    arity, arg_joiner, output_field = 2, " - ", BigIntegerField()
    template = "CAST(EXTRACT(EPOCH FROM %(expressions)s) AS bigint)"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "CAST(ROUND((julianday(%(expressions)s)) * 86400) AS integer)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") - julianday(")


@dataclass
class Waits:
    # How many waited each number of seconds, rounded down to the unit in which such a wait is shown.
    lengths: Counter[int] = field(default_factory=Counter)
    # Those whose wait did not end in an answer, by what became of them.
    others: Counter[str] = field(default_factory=Counter)

    def percentile(self, percent: int) -> int | None:
        """The shortest wait within which this share were answered."""
        seen, total = 0, self.lengths.total()
        for seconds, count in sorted(self.lengths.items()):
            seen += count
            if seen * 100 >= total * percent:
                return seconds
        return None

    def between(self, shortest: float, limit: float) -> int:
        return sum(count for seconds, count in self.lengths.items() if shortest <= seconds < limit)


def first_responses(period: Period) -> Waits:
    """Tickets opened in the period. When staff step in by themselves, nobody was waiting."""
    tickets = Ticket.objects.filter(period.covers("opened_at"), conversation__customer_seq__gt=0)
    unanswered = Case(When(first_reply_at=None, then=F("status")))
    return _waits(tickets.exclude(reason=Ticket.Reason.TAKEN_OVER), Seconds("first_reply_at", "opened_at"), unanswered)


def decisions(period: Period) -> Waits:
    """Requests that ended in the period, apart from staff's own, for which nobody was waiting."""
    ended = Approval.objects.filter(period.covers("decided_at")).exclude(authors__0__startswith="staff:")
    undecided = Case(
        When(rule__isnull=False, then=Value("rule")),
        When(status__in=[Status.EXPIRED, Status.WITHDRAWN], then=F("status")),
    )
    return _waits(ended, Seconds("decided_at", "created_at"), undecided)


def _waits(rows: QuerySet[Any], seconds: Seconds, unanswered: Case) -> Waits:
    unit = Case(When(wait__lt=MINUTE, then=1), When(wait__lt=DAY, then=MINUTE), default=HOUR)
    groups = rows.alias(wait=seconds).values_list(F("wait") / unit * unit, unanswered).annotate(count=Count("*"))
    waits = Waits()
    for length, fate, count in groups:
        if fate:
            waits.others[fate] += count
        else:
            waits.lengths[max(length, 0)] += count
    return waits
