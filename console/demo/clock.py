from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest.mock import patch

from django.utils import timezone


class Clock:
    def __init__(self, behind: timedelta) -> None:
        self.behind = behind

    def wait(self, minutes: float) -> None:
        self.behind -= timedelta(minutes=minutes)


@contextmanager
def turned_back(behind: timedelta) -> Iterator[Clock]:
    """Do things in the past: the audit log cannot be backdated afterwards. Only for use before any thread starts."""
    clock = Clock(behind)
    with patch.object(timezone, "datetime", SimpleNamespace(now=lambda tz: datetime.now(tz) - clock.behind)):
        yield clock
