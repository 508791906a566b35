"""Business hours, and the deadlines that follow from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from tickets.models import BusinessHours, Desk, Holiday
from tickets.shop.models import Shop

DAY = timedelta(days=1)
HORIZON_DAYS = 366


@dataclass(frozen=True)
class Schedule:
    zone: ZoneInfo
    hours: list[BusinessHours]
    holidays: set[date]
    reply_time: timedelta

    @classmethod
    def load(cls) -> Self:
        holidays = set(Holiday.objects.values_list("date", flat=True))
        reply_time = timedelta(minutes=Desk.load().reply_minutes)
        return cls(Shop.load().zone, list(BusinessHours.objects.all()), holidays, reply_time)

    def is_open(self, moment: datetime) -> bool:
        return next((start for start, _end in self._spans(moment)), None) == moment

    def reply_due(self, moment: datetime) -> datetime:
        """When a customer who starts waiting at this moment should have had an answer."""
        left = self.reply_time
        for start, end in self._spans(moment):
            if end - start >= left:
                return start + left
            left -= end - start
        return moment + HORIZON_DAYS * DAY

    def _spans(self, since: datetime) -> Iterator[tuple[datetime, datetime]]:
        """The open stretches from a moment on, in order and without overlap."""
        yesterday = since.astimezone(self.zone).date() - DAY  # Its last stretch may run past midnight.
        for day in (yesterday + days * DAY for days in range(HORIZON_DAYS)):
            for start, end in self._spans_on(day):
                if end > max(start, since):
                    yield max(start, since), end
                    since = end

    def _spans_on(self, day: date) -> Iterator[tuple[datetime, datetime]]:
        if day in self.holidays:
            return
        midnight = datetime.min.time()
        times = [(row.opens, row.closes) for row in self.hours if row.weekday == day.weekday()]
        for opens, closes in sorted(times) if self.hours else [(midnight, midnight)]:
            start = datetime.combine(day, opens, self.zone)
            end = datetime.combine(day if closes > opens else day + DAY, closes, self.zone)
            # In UTC, since subtracting local times ignores a change of the clocks.
            yield start.astimezone(UTC), end.astimezone(UTC)
