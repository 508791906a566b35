from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tickets.inbox.hours import Schedule
from tickets.models import BusinessHours

LONDON = ZoneInfo("Europe/London")
OFFICE = [(day, 9, 17) for day in range(5)]


def schedule(hours, holidays=(), reply_hours=2):
    rows = [BusinessHours(weekday=day, opens=time(opens), closes=time(closes)) for day, opens, closes in hours]
    return Schedule(LONDON, rows, set(holidays), timedelta(hours=reply_hours))


def at(text):
    return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=LONDON).astimezone(UTC)


@pytest.mark.parametrize(
    ("hours", "asked", "due"),
    [
        ([], "01-02 23:00", "01-03 01:00"),
        (OFFICE, "01-04 10:00", "01-04 12:00"),
        (OFFICE, "01-08 16:30", "01-11 10:30"),  # Over the weekend.
        ([(0, 9, 12), (0, 13, 17)], "01-04 11:00", "01-04 14:00"),  # Over lunch.
        ([(0, 9, 11), (0, 10, 11), (1, 9, 17)], "01-04 10:00", "01-05 10:00"),  # An overlap counts once.
        ([(0, 22, 6)], "01-05 01:00", "01-05 03:00"),  # A night shift that began yesterday.
        ([(6, 0, 8)], "03-28 00:00", "03-28 03:00"),  # The clocks go forward.
    ],
)
def test_only_business_hours_count_towards_a_deadline(hours, asked, due):
    assert schedule(hours).reply_due(at(asked)) == at(due)


def test_holiday_is_skipped():
    assert schedule(OFFICE, [date(2027, 1, 4)]).reply_due(at("01-04 10:00")) == at("01-05 11:00")


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 23), st.integers(0, 23)), max_size=6), st.integers(0, 170))
def test_a_deadline_leaves_exactly_the_reply_time_of_open_hours(hours, offset):
    week, asked, hour = schedule(hours, reply_hours=3), at("01-04 00:00") + timedelta(hours=offset), timedelta(hours=1)
    passed = [asked + n * hour for n in range((week.reply_due(asked) - asked) // hour)]

    def is_open(moment):
        into_week = moment.weekday() * 24 + moment.hour
        return not hours or any((into_week - d * 24 - o) % 168 < ((c - o) % 24 or 24) for d, o, c in hours)

    assert sum(map(is_open, passed)) == 3
    assert is_open(passed[-1])
    assert week.is_open(asked) == is_open(asked)
