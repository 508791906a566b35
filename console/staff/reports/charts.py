"""What a figure is made of, and its geometry in percent of the chart."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from babel.dates import format_skeleton
from babel.units import format_unit
from django.utils.translation import get_language, to_locale

from tickets.reports.conversations import Outcome
from tickets.reports.waits import DAY, HOUR, MINUTE
from tickets.shop.money import format_money, to_major


class Value(NamedTuple):
    """A number as people read it, and as a spreadsheet does."""

    text: str
    number: int | Decimal | None = None
    unit: str = ""


NOTHING = Value("—")


class Row(NamedTuple):
    label: str
    cases: int | None
    value: Value = Value("")
    # The length of its bar, from 0 to 1.
    bar: float | None = None
    tone: str = ""

    @property
    def width(self) -> str:
        return f"{(self.bar or 0):.2%}"


@dataclass
class Figure:
    title: str
    definition: str
    headline: Value
    caption: str
    rows: list[Row] = field(default_factory=list)


def percent(part: int, whole: int) -> Value:
    if not whole:
        return NOTHING
    share = round(Decimal(100 * part) / whole, 1)
    return Value(f"{share.normalize():f}%", share, "%")


def money(amount: int, currency: str) -> Value:
    return Value(format_money(amount, currency), to_major(amount, currency), currency)


def duration(seconds: int | None) -> Value:
    if seconds is None:
        return NOTHING
    parts = {"day": seconds // DAY, "hour": seconds % DAY // HOUR, "minute": seconds % HOUR // MINUTE}
    shown = {unit: count for unit, count in parts.items() if count} or {"second": seconds}
    locale = to_locale(get_language())
    words = (format_unit(count, f"duration-{unit}", "short", locale=locale) for unit, count in shown.items())
    return Value(" ".join(words), seconds, "s")


def share_row(label: object, part: int, whole: int, tone: str = "") -> Row:
    return Row(str(label), part, percent(part, whole), part / (whole or 1), tone)


class Block(NamedTuple):
    outcome: Outcome
    cases: int
    top: str
    height: str


class Column(NamedTuple):
    label: str
    left: str
    width: str
    blocks: list[Block]


def columns(spans: list[tuple[date, date]], outcomes: list[Counter[str]]) -> list[Column]:
    """One stack of outcomes for each span."""
    tallest, slot, made = max(counts.total() for counts in outcomes) or 1, 1 / len(spans), []
    for number, (span, counts) in enumerate(zip(spans, outcomes, strict=True)):
        blocks, top = [], 1.0
        for outcome in Outcome:
            top -= (height := counts[outcome] / tallest)
            blocks.append(Block(outcome, counts[outcome], f"{top:.2%}", f"{height:.2%}"))
        days = (format_skeleton("MMMd", day, locale=to_locale(get_language())) for day in dict.fromkeys(span))
        place = f"{(number + 0.15) * slot:.2%}", f"{0.7 * slot:.2%}"
        made.append(Column(" – ".join(days), *place, blocks))
    return made
