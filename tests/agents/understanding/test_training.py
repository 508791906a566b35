from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import numpy as np
import pytest

from agents.understanding import meaning, training
from agents.understanding.cache import built_once
from agents.understanding.intents import INTENTS, Intent
from agents.understanding.ngrams import normalise

uncached_wording_model = training.wording_model.__wrapped__


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDOFF_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "EXAMPLES", tmp_path)
    (tmp_path / "en").mkdir()
    for intent in Intent:
        (tmp_path / "en" / f"{intent}.txt").write_text(f"# remark\n\nabout {intent}\n")
    return tmp_path / "en"


def test_every_intent_has_examples_in_both_languages():
    for language in ("en", "zh"):
        assert {path.stem for path in (training.EXAMPLES / language).iterdir()} == set(Intent)


def test_no_example_is_filed_under_two_intents():
    intents = defaultdict(set)
    for text, intent in training.read_examples():
        intents[normalise(text)].add(intent)
    assert {text: found for text, found in intents.items() if len(found) > 1} == {}


def test_training_happens_once_for_each_version_of_the_examples(cache, examples, monkeypatch):
    train, runs = training.train_wording, []
    monkeypatch.setattr(training, "train_wording", lambda *given: runs.append(1) or train(*given))
    uncached_wording_model()
    assert "remark" not in uncached_wording_model().rows
    assert len(runs) == 1
    (examples / "faq.txt").write_text("opening hours")
    assert "hours" in uncached_wording_model().rows


def test_cache_that_cannot_be_written_to_only_costs_time(cache, examples):
    cache.write_text("a file where the folder should be")
    assert "about" in uncached_wording_model().rows


def test_those_who_start_together_share_one_build(cache):
    builds = []

    def build(folder):
        builds.append(folder)
        sleep(0.05)
        (folder / "weights").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: (built_once("model", build) / "weights").read_text(), range(4)))
    assert (found, len(builds)) == (["whole"] * 4, 1)


def test_gradients_agree_with_the_slope_of_the_loss(monkeypatch):
    monkeypatch.setattr(meaning, "INPUT_DROPOUT", 0)
    monkeypatch.setattr(meaning, "DETECTOR_DROPOUT", 0)
    random = np.random.default_rng(1)
    arrays = [random.normal(0, 0.05, shape) for shape in meaning.SHAPES]
    tokens, labels = random.normal(size=(2, 5, meaning.DIMENSIONS)), np.array([0, len(INTENTS) - 1])
    model = meaning.MeaningModel(*arrays)

    def loss():
        return -np.mean(
            [np.log(meaning.softmax(model.scores(text))[n]) for text, n in zip(tokens, labels, strict=True)]
        )

    for array, gradient in zip(arrays, meaning._gradients(model, tokens, labels, random), strict=True):
        nudge, before = random.normal(0, 1e-8, array.shape), loss()
        array += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3)
