"""The two trained models, as plain arrays. Each gives one score for each intent, in the order of `Intent`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class WordingModel:
    """A linear model over n-grams, weighted by how rare they are."""

    vocabulary: np.ndarray  # The n-grams, one a line, as UTF-8 bytes.
    rarity: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.vocabulary.tobytes().decode().splitlines())}

    @cached_property
    def _rarest(self) -> float:
        return float(self.rarity.max())

    def vector(self, grams: Iterable[str]) -> dict[str, float]:
        """Of length 1. Unknown n-grams count as the rarest, so a text that is mostly unknown scores weakly."""
        rows, rarity = self._rows, self.rarity
        values = {gram: rarity.item(rows[gram]) if gram in rows else self._rarest for gram in grams}
        length = sum(value * value for value in values.values()) ** 0.5
        return {gram: value / length for gram, value in values.items()}

    def scores(self, vector: dict[str, float]) -> np.ndarray:
        known = [gram for gram in vector if gram in self._rows]
        values = np.array([vector[gram] for gram in known])
        scores: np.ndarray = values @ self.weights[[self._rows[gram] for gram in known]] + self.bias
        return scores


@dataclass(frozen=True)
class MeaningModel:
    """A network with one hidden layer over the encoder's vectors."""

    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, vector: np.ndarray) -> np.ndarray:
        scores: np.ndarray = np.maximum(vector @ self.hidden_weights + self.hidden_bias, 0) @ self.weights + self.bias
        return scores


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    chances: np.ndarray = odds / odds.sum()
    return chances
