"""Scores each intent from the encoder's view of a message, which carries over to words that no example has.

A layer of detectors looks at every token in its context, and each reports its strongest match. Unlike the sentence's
mean vector, this does not lose a short request in a long story.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from agents.understanding.encoder import DIMENSIONS, Encoder
from agents.understanding.intents import INTENTS

logger = logging.getLogger(__name__)

DETECTORS = 384
SHAPES = [(DIMENSIONS, DETECTORS), (DETECTORS,), (DETECTORS, len(INTENTS)), (len(INTENTS),)]
NETWORKS = 2  # The mean of several depends less on the luck of training.
EPOCHS = 12
BATCH_SIZE = 64
LEARNING_RATE = 0.003
INPUT_DROPOUT, DETECTOR_DROPOUT = 0.1, 0.2


@dataclass(frozen=True)
class MeaningModel:
    detectors: np.ndarray
    thresholds: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, tokens: np.ndarray) -> np.ndarray:
        found = np.maximum((tokens @ self.detectors).max(axis=0) + self.thresholds, 0)
        scores: np.ndarray = found @ self.weights + self.bias
        return scores


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: np.ndarray = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def train_meaning(texts: Sequence[str], labels: np.ndarray, encoder: Encoder) -> MeaningModel:
    """Several networks side by side, as one that gives the mean of their scores."""
    logger.warning("Learning from %d example messages (once, about a minute).", len(texts))
    random = np.random.default_rng(0)
    shuffled = random.permutation(len(texts))
    batches = list(_batches([texts[row] for row in shuffled], labels[shuffled], encoder))
    networks = [_train_network(batches, random) for _ in range(NETWORKS)]
    return MeaningModel(
        detectors=np.hstack([network.detectors for network in networks]),
        thresholds=np.hstack([network.thresholds for network in networks]),
        weights=np.vstack([network.weights for network in networks]) / NETWORKS,
        bias=np.mean([network.bias for network in networks], axis=0),
    )


def _train_network(batches: Sequence[tuple[np.ndarray, np.ndarray]], random: np.random.Generator) -> MeaningModel:
    """Adam on the cross-entropy, with a rate that falls to zero. scikit-learn has no network that pools."""
    arrays = [0.05 * random.standard_normal(shape, dtype=np.float32) for shape in SHAPES]
    means, squares = [np.zeros_like(array) for array in arrays], [np.zeros_like(array) for array in arrays]
    model = MeaningModel(*arrays)
    schedule = np.concatenate([random.permutation(len(batches)) for _ in range(EPOCHS)])
    for step, number in enumerate(schedule):
        tokens, answers = batches[number]
        gradients = _gradients(model, tokens, answers, random)
        for array, gradient, mean, square in zip(arrays, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array -= LEARNING_RATE * (1 - step / len(schedule)) * mean / (np.sqrt(square) + 1e-7)
    return model


def _batches(texts: Sequence[str], labels: np.ndarray, encoder: Encoder) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Texts of like length, padded with their last token, which changes no maximum. Half precision saves memory."""
    encoded = encoder.encode_tokens(texts)
    while batch := dict(islice(encoded, BATCH_SIZE)):
        places = np.arange(max(map(len, batch.values())))
        padded = [tokens.take(places, axis=0, mode="clip") for tokens in batch.values()]
        yield np.array(padded, dtype=np.float16), labels[list(batch)]


def _gradients(
    model: MeaningModel, tokens: np.ndarray, labels: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
    size = len(labels)
    inputs = (tokens * _dropout((size, 1, DIMENSIONS), INPUT_DROPOUT, random)).reshape(-1, DIMENSIONS)
    matches = (inputs @ model.detectors).reshape(size, -1, DETECTORS)
    strongest = matches.argmax(axis=1, keepdims=True)
    kept = _dropout((size, DETECTORS), DETECTOR_DROPOUT, random)
    found = np.maximum(matches.max(axis=1) + model.thresholds, 0) * kept

    by_score = softmax(found @ model.weights + model.bias)
    by_score[np.arange(size), labels] -= 1
    by_score /= size
    by_found = by_score @ model.weights.T * (found > 0) * kept
    by_match = np.zeros_like(matches)
    np.put_along_axis(by_match, strongest, by_found[:, None], axis=1)
    return [inputs.T @ by_match.reshape(-1, DETECTORS), by_found.sum(axis=0), found.T @ by_score, by_score.sum(axis=0)]


def _dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> np.ndarray:
    return (random.random(shape) >= share).astype(np.float32) / (1 - share)
