import numpy as np
import pytest
from huggingface_hub import constants

from agents.understanding import encoder as module
from agents.understanding.cache import cache_folder
from agents.understanding.classifier import load_classifier
from agents.understanding.encoder import CACHE_NAME, encoder_problem, get_encoder
from tests.support.programs import free_port


@pytest.fixture
def fresh_process(monkeypatch):
    monkeypatch.setattr(module, "_load", module.cache(module._load.__wrapped__))


def test_same_meaning_in_two_languages_lies_closer_than_another_meaning(encoder):
    english, chinese, other = encoder.encode(["How long does delivery take?", "配送需要多长时间？", "I like green tea"])
    assert english @ chinese > 0.75
    assert english @ other < 0.3


def test_each_text_gets_its_own_unit_vector_whatever_else_is_in_the_batch(encoder):
    texts = ["a long sentence about a parcel that never came", "", "hi", "字" * 4000, "\ud800"]
    vectors = encoder.encode(texts)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    for text, vector in zip(texts, vectors, strict=True):
        assert encoder.encode([text])[0] @ vector > 0.99


def test_no_texts_give_no_rows(encoder):
    assert encoder.encode([]).shape == (0, 384)


def test_converted_folder_loads_without_a_download(encoder, fresh_process, monkeypatch, tmp_path):
    monkeypatch.setenv("HANDOFF_ENCODER", str(cache_folder() / CACHE_NAME))
    monkeypatch.setenv("HANDOFF_CACHE_DIR", str(tmp_path))
    assert get_encoder().encode(["hello"]) == pytest.approx(encoder.encode(["hello"]))
    assert encoder_problem() is None
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("setting", "reason"), [("off", "HANDOFF_ENCODER=off"), ("/no/such/place", "not a folder")])
def test_without_the_encoder_messages_are_still_read(fresh_process, monkeypatch, setting, reason):
    monkeypatch.setenv("HANDOFF_ENCODER", setting)
    classifier = load_classifier()
    assert not classifier.has_encoder
    assert classifier.read("where is my order").sure
    assert reason in encoder_problem()


def test_folder_without_the_model_names_the_missing_file(fresh_process, monkeypatch, tmp_path):
    monkeypatch.setenv("HANDOFF_ENCODER", str(tmp_path))
    monkeypatch.setenv("HANDOFF_CACHE_DIR", str(tmp_path / "cache"))
    assert get_encoder() is None
    assert "sentencepiece.bpe.model" in encoder_problem()


def test_failed_download_is_reported_and_leaves_nothing_half_built(fresh_process, monkeypatch, tmp_path):
    nobody_listens = f"http://127.0.0.1:{free_port()}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", nobody_listens + "/{repo_id}/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HANDOFF_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HANDOFF_ENCODER", raising=False)
    assert get_encoder() is None
    assert "refused" in encoder_problem()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
