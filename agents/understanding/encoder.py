"""Sentence vectors in which English and Chinese with the same meaning lie close together."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from agents.understanding.cache import built_once

logger = logging.getLogger(__name__)

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE_NAME = "paraphrase-multilingual-MiniLM-L12-v2-int8"
DIMENSIONS = 384
MAX_TOKENS = 128
BATCH_SIZE = 32
START, END, UNKNOWN = 0, 2, 3


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        # The same ids as the model's tokenizer.json gives, in a sixth of the memory.
        self._pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of length 1 for each text, of which the first `MAX_TOKENS` tokens count."""
        vectors = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for row, tokens in self.encode_tokens(texts):
            vectors[row] = sentence_vector(tokens)
        return vectors

    def encode_tokens(self, texts: Sequence[str]) -> Iterator[tuple[int, np.ndarray]]:
        """Each text's position and a vector for each of its tokens. Shortest first, which saves padding."""
        ids = [self._tokenise(text) for text in texts]
        by_length = sorted(range(len(texts)), key=lambda row: len(ids[row]))
        for start in range(0, len(texts), BATCH_SIZE):
            rows = by_length[start : start + BATCH_SIZE]
            states = np.asarray(self._model.forward_batch([ids[row] for row in rows]).last_hidden_state)
            yield from ((row, state[: len(ids[row])].copy()) for row, state in zip(rows, states, strict=True))

    def _tokenise(self, text: str) -> list[int]:
        # The model numbers its tokens one higher than SentencePiece, whose 0 is the unknown token.
        pieces = self._pieces.encode(text.encode(errors="ignore"))[: MAX_TOKENS - 2]
        return [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]


def sentence_vector(tokens: np.ndarray) -> np.ndarray:
    mean: np.ndarray = tokens.mean(axis=0, dtype=np.float32)
    mean /= np.linalg.norm(mean)
    return mean


@dataclass(frozen=True)
class _Outcome:
    encoder: Encoder | None = None
    problem: str | None = None


_loading = threading.Lock()


def get_encoder() -> Encoder | None:
    """This process's encoder, or None, in which case `encoder_problem` says why."""
    with _loading:
        return _load().encoder


def encoder_problem() -> str | None:
    """Why Handoff runs without its encoder, or None if it has one."""
    with _loading:
        return _load().problem


@cache
def _load() -> _Outcome:
    setting = os.environ.get("HANDOFF_ENCODER", "")
    if setting.lower() == "off":
        return _Outcome(problem="HANDOFF_ENCODER=off")
    try:
        return _Outcome(Encoder(_converted(Path(setting).expanduser() if setting else None)))
    except Exception as error:  # The network, the disk and three native libraries each fail in their own way.
        problem = f"{setting or REPOSITORY}: {error}"
        logger.warning("Running without the text encoder, so the assistant will ask more often. %s", problem)
        return _Outcome(problem=problem)


def _converted(source: Path | None) -> Path:
    if source and not source.is_dir():
        raise FileNotFoundError("HANDOFF_ENCODER is not a folder")
    if source and (source / "model.bin").exists():
        return source

    def build(target: Path) -> None:
        from agents.understanding.encoder_files import convert, download

        convert(source or download(REPOSITORY), target)

    return built_once(CACHE_NAME, build)
