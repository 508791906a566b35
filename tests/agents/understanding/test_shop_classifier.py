import pytest

from agents.understanding import shop_classifier as module
from agents.understanding.intents import Intent
from agents.understanding.shop_classifier import follow_corrections, learn_corrections, shop_classifier
from tests.support.programs import eventually
from tickets.models import Correction

TEXT = "where is my sunrise crate"


@pytest.fixture(autouse=True)
def fresh_process(db, monkeypatch):
    monkeypatch.setattr(module, "_learnt", None)


def test_corrections_are_followed_as_they_are_made_edited_and_deleted():
    assert shop_classifier().read(TEXT).intent == Intent.ORDER_STATUS
    correction = Correction.objects.create(text=TEXT, intent="product")
    assert learn_corrections().read(TEXT).intent == Intent.PRODUCT
    correction.intent = "human"
    correction.save()
    assert learn_corrections().read(TEXT).intent == Intent.HUMAN
    correction.delete()
    assert learn_corrections().read(TEXT).intent == Intent.ORDER_STATUS


def test_latest_correction_holds_and_an_unknown_intent_is_ignored():
    for intent in ("faq", "product", "gossip"):
        Correction.objects.create(text=TEXT, intent=intent)
    assert shop_classifier().read(TEXT).intent == Intent.PRODUCT


def test_turn_makes_no_query_and_an_idle_check_makes_one(django_assert_num_queries):
    first = shop_classifier()
    with django_assert_num_queries(0):
        assert shop_classifier() is first
    with django_assert_num_queries(1):
        assert learn_corrections() is first


def test_running_process_picks_up_a_correction_by_itself(transactional_db, monkeypatch):
    monkeypatch.setattr(module, "REFRESH_SECONDS", 0.02)
    shop_classifier()
    follower = follow_corrections()
    follower.start()
    try:
        Correction.objects.create(text=TEXT, intent="product")
        eventually(lambda: shop_classifier().read(TEXT).intent == Intent.PRODUCT, 10)
    finally:
        follower.stop()
