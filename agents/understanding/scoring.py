"""Measures a classifier on labelled messages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, Field

from agents.understanding.classifier import Classifier, Reading
from agents.understanding.courtesy import read_past_courtesy
from agents.understanding.intents import WRITES, Intent


class Message(BaseModel):
    text: str


class LabelledMessage(Message):
    intents: list[Intent] = Field(min_length=1)  # The best reading first; the others are also right.


@dataclass(frozen=True)
class Result:
    message: LabelledMessage
    reading: Reading

    @property
    def right(self) -> bool:
        return self.reading.intent in self.message.intents

    @property
    def helped(self) -> bool:
        if self.reading.sure:
            return self.right
        return any(intent in self.message.intents for intent in self.reading.candidates)


@dataclass(frozen=True)
class Figures:
    """Shares from 0 to 1, or None where no message counts towards one."""

    top_1: float | None
    helped: float | None
    asks: float | None
    false_write: float | None


def read_all(classifier: Classifier, messages: Iterable[LabelledMessage]) -> list[Result]:
    return [Result(message, read_past_courtesy(classifier, message.text)) for message in messages]


def figures(results: list[Result]) -> Figures:
    harmless = [result.reading for result in results if WRITES.isdisjoint(result.message.intents)]
    return Figures(
        top_1=_share([result.right for result in results]),
        helped=_share([result.helped for result in results]),
        asks=_share([not result.reading.sure for result in results]),
        false_write=_share([reading.sure and reading.intent in WRITES for reading in harmless]),
    )


def confusion(results: list[Result]) -> Counter[tuple[Intent, Intent]]:
    """How often each label was read as each intent. Any right reading counts on the diagonal."""
    return Counter(
        (result.reading.intent if result.right else result.message.intents[0], result.reading.intent)
        for result in results
    )


def confusion_table(results: list[Result]) -> str:
    counts = confusion(results)
    lines = [f"{'label ↓  read as →':<18}" + "".join(f"{number:>5}" for number in range(1, len(Intent) + 1))]
    for number, label in enumerate(Intent, start=1):
        lines.append(f"{number:>2} {label:<15}" + "".join(f"{counts[label, read] or '.':>5}" for read in Intent))
    return "\n".join(lines)


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
