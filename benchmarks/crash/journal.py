"""All that customers and staff were told, and how long they waited for it."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]


class Decision(NamedTuple):
    approval: int
    verb: str  # approve, reject or withdraw
    revision: int
    amount: int  # The refund on the screen.
    # `unknown` is a refusal after a try that went unanswered, and may itself have been taken.
    answer: Literal["taken", "refused", "unknown"]


@dataclass
class Wait:
    what: str
    began: float
    ended: float | None = None


@dataclass
class Journal:
    # By conversation: the customer's messages as they were acknowledged, and every message as it was delivered.
    acknowledged: dict[int, list[Json]] = field(default_factory=lambda: defaultdict(list))
    heard: dict[int, list[Json]] = field(default_factory=lambda: defaultdict(list))
    # By approval: whose it is, and the request that they sent or confirmed.
    asked: dict[int, tuple[str, Json]] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    waits: list[Wait] = field(default_factory=list)
    # Answers that the manual does not allow for.
    surprises: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def waiting(self, what: str) -> Iterator[None]:
        self.waits.append(wait := Wait(what, time.monotonic()))
        try:
            yield
        except Exception:
            wait.ended = time.monotonic()  # Reported as a surprise. One that is cancelled was never over.
            raise
        wait.ended = time.monotonic()
