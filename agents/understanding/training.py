"""Trains the models from the examples that ship with Handoff, once for each version of them."""

import hashlib
import logging
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np

from agents.understanding.cache import built_once
from agents.understanding.encoder import CACHE_NAME, Encoder
from agents.understanding.intents import Intent
from agents.understanding.ngrams import ngrams, normalise
from agents.understanding.weights import MeaningModel, WordingModel

logger = logging.getLogger(__name__)

HERE = Path(__file__).parent
EXAMPLES = HERE / "examples"

Arrays = dict[str, np.ndarray]


def read_examples() -> list[tuple[str, Intent]]:
    return [
        (line.strip(), Intent(path.stem))
        for path in sorted(EXAMPLES.glob("*/*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line.strip() and not line.startswith("#")
    ]


@cache
def wording_model() -> WordingModel:
    return WordingModel(**_trained("wording", lambda: asdict(train_wording(read_examples()))))


@cache
def meaning_model(encoder: Encoder) -> MeaningModel:
    return MeaningModel(**_trained("meaning", lambda: asdict(train_meaning(read_examples(), encoder))))


def train_wording(examples: Sequence[tuple[str, Intent]]) -> WordingModel:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    vectoriser = TfidfVectorizer(analyzer=ngrams, dtype=np.float32)
    features = vectoriser.fit_transform(normalise(text) for text, _ in examples)
    fitted = LinearSVC(C=0.5, random_state=0).fit(features, _labels(examples))
    return WordingModel(
        vocabulary=np.frombuffer("\n".join(vectoriser.get_feature_names_out()).encode(), dtype=np.uint8),
        rarity=vectoriser.idf_,
        weights=np.ascontiguousarray(fitted.coef_.T, dtype=np.float32),
        bias=fitted.intercept_,
    )


def train_meaning(examples: Sequence[tuple[str, Intent]], encoder: Encoder) -> MeaningModel:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    logger.warning("Learning from %d example messages (once).", len(examples))
    vectors = encoder.encode([normalise(text) for text, _ in examples])
    stretch = 8  # The vectors' parts are tiny, and the network learns faster from larger ones.
    # It stops early on purpose: longer training only memorises the examples.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network = MLPClassifier((256,), alpha=0.01, max_iter=25, random_state=0)
        network.fit(vectors * stretch, _labels(examples))
    return MeaningModel(network.coefs_[0] * stretch, network.intercepts_[0], network.coefs_[1], network.intercepts_[1])


def _labels(examples: Sequence[tuple[str, Intent]]) -> list[int]:
    numbers = {intent: number for number, intent in enumerate(Intent)}
    return [numbers[intent] for _, intent in examples]


def _trained(name: str, train: Callable[[], Arrays]) -> Arrays:
    def build(folder: Path) -> None:
        np.savez(folder / "weights.npz", allow_pickle=False, **train())

    try:
        folder = built_once(f"{name}-{_fingerprint()}", build)
    except OSError as error:
        logger.warning("Training at every start, because HANDOFF_CACHE_DIR cannot be written to: %s", error)
        return train()
    with np.load(folder / "weights.npz") as saved:
        return dict(saved)


def _fingerprint() -> str:
    """Changes with anything that the weights depend on."""
    digest = hashlib.sha256(repr((CACHE_NAME, read_examples())).encode())
    for module in ("intents.py", "ngrams.py", "training.py", "weights.py"):
        digest.update((HERE / module).read_bytes())
    return digest.hexdigest()[:16]
