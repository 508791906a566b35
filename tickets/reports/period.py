from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from math import ceil

from django.db.models import Case, Q, When

MAX_SPANS = 31


@dataclass(frozen=True)
class Period:
    """Whole days in the shop's time zone, from `first` to `last` inclusive."""

    first: date
    last: date
    zone: tzinfo

    def covers(self, field: str) -> Q:
        after = self.last + timedelta(days=1)
        return Q((f"{field}__gte", self._midnight(self.first)), (f"{field}__lt", self._midnight(after)))

    @property
    def spans(self) -> list[tuple[date, date]]:
        """The first and last day of each column of a chart: days, or whole weeks for a long period."""
        days = (self.last - self.first).days + 1
        step = 1 if days <= MAX_SPANS else 7 * ceil(days / MAX_SPANS / 7)
        starts = (self.first + timedelta(days=offset) for offset in range(0, days, step))
        return [(start, min(start + timedelta(days=step - 1), self.last)) for start in starts]

    def span_of(self, field: str) -> Case:
        """Which span a row is in. On SQLite, Django's own date functions would call Python for each row."""
        ends = [self._midnight(last + timedelta(days=1)) for _first, last in self.spans]
        return Case(*(When(Q((f"{field}__lt", end)), then=number) for number, end in enumerate(ends)))

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)
