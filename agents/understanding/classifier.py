"""Reads what a message asks for, and says how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agents.understanding.encoder import Encoder, get_encoder
from agents.understanding.intents import INTENTS, WRITES, Intent
from agents.understanding.lessons import Lessons
from agents.understanding.meaning import softmax
from agents.understanding.ngrams import normalise
from agents.understanding.training import meaning_model, wording_model

# These factors turn scores into chances that come true about as often as they say.
WORDING_ALONE = 4.7
WORDING_WITH_MEANING, MEANING = 2.3, 0.46
# The encoder costs ten times as much as the n-grams, and is left out when they are this sure.
SKIP_ENCODER = 0.97
SURE, SURE_OF_WRITE = 0.6, 0.75


@dataclass(frozen=True)
class Reading:
    intent: Intent
    confidence: float
    sure: bool
    candidates: tuple[Intent, ...]  # At most three, best first.


class Classifier:
    """Never changes once made, so threads can share it."""

    def __init__(self, encoder: Encoder | None, taught: Sequence[tuple[str, Intent]] = ()) -> None:
        self._encoder = encoder
        self._wording = wording_model()
        self._meaning = meaning_model(encoder) if encoder else None
        self._lessons = Lessons(taught, self._wording)

    @property
    def has_encoder(self) -> bool:
        return self._encoder is not None

    def read(self, text: str) -> Reading:
        text = normalise(text)
        vector = self._wording.vector(text)
        chances = self._chances(text, self._wording.scores(vector))
        if lesson := self._lessons.recall(text, vector):
            taught, pull = lesson
            chances *= 1 - pull
            chances[INTENTS.index(taught)] += pull
        candidates = tuple(INTENTS[number] for number in np.argsort(-chances)[:3])
        confidence = float(chances.max())
        sure = bool(vector) and confidence >= (SURE_OF_WRITE if candidates[0] in WRITES else SURE)
        return Reading(candidates[0], confidence, sure, candidates)

    def _chances(self, text: str, wording: np.ndarray) -> np.ndarray:
        chances = softmax(WORDING_ALONE * wording)
        if not self._encoder or not self._meaning or chances.max() >= SKIP_ENCODER:
            return chances
        [(_, tokens)] = self._encoder.encode_tokens([text])
        meaning = self._meaning.scores(tokens)
        return softmax(WORDING_WITH_MEANING * wording + MEANING * meaning)


def load_classifier(taught: Sequence[tuple[str, Intent]] = ()) -> Classifier:
    """A classifier that follows `taught`, a shop's corrections, oldest first. Only a process's first call is slow."""
    return Classifier(get_encoder(), taught)
