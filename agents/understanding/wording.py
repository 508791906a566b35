"""Scores each intent from the words of a message: a linear model over n-grams."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from agents.understanding.ngrams import ngrams, normalise
from agents.understanding.spelling import Speller

# An n-gram that no example has weighs this much, so a text that is mostly unknown scores weakly.
UNKNOWN_RARITY = 5.0
# A word in more than one example of a thousand is common.
COMMON_RARITY = 1 + np.log(1000)


@dataclass(frozen=True)
class WordingModel:
    vocabulary: np.ndarray  # The n-grams, one a line, as UTF-8 bytes.
    rarity: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.vocabulary.tobytes().decode().splitlines())}

    @cached_property
    def _speller(self) -> Speller:
        grams = list(self.rows)
        common = [grams[row] for row in np.argsort(-self.rarity) if self.rarity[row] < COMMON_RARITY]
        return Speller(common, known=self.rows)

    def tidy(self, text: str) -> str:
        """The message as the models read it: normalised, and with its slips mended."""
        return self._speller.mend(normalise(text))

    def vector(self, normalised: str) -> dict[str, float]:
        """The text's n-grams, the rare ones weighing most, scaled to length 1."""
        rows, rarity = self.rows, self.rarity
        values = {
            gram: weight * (rarity.item(rows[gram]) if gram in rows else UNKNOWN_RARITY)
            for gram, weight in ngrams(normalised).items()
        }
        length = sum(value * value for value in values.values()) ** 0.5
        return {gram: value / length for gram, value in values.items()}

    def scores(self, vector: dict[str, float]) -> np.ndarray:
        known = [gram for gram in vector if gram in self.rows]
        values = np.array([vector[gram] for gram in known])
        scores: np.ndarray = values @ self.weights[[self.rows[gram] for gram in known]] + self.bias
        return scores


def train_wording(texts: Sequence[str], labels: np.ndarray) -> WordingModel:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

    counts = Counter(gram for text in texts for gram in ngrams(text))
    grams = sorted(counts)  # As DictVectorizer orders its columns.
    untrained = WordingModel(
        vocabulary=np.frombuffer("\n".join(grams).encode(), dtype=np.uint8),
        rarity=1 + np.log(len(texts) / np.array([1 + counts[gram] for gram in grams])),
        weights=np.empty(0),
        bias=np.empty(0),
    )
    features = DictVectorizer().fit_transform(map(untrained.vector, texts))
    # LinearSVC refuses 64-bit indices.
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    fitted = LinearSVC(C=2, random_state=0).fit(features, labels)
    return replace(untrained, weights=np.ascontiguousarray(fitted.coef_.T, dtype=np.float32), bias=fitted.intercept_)
