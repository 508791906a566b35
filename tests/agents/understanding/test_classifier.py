from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.understanding.classifier import Classifier
from agents.understanding.courtesy import read_past_courtesy
from agents.understanding.intents import WRITES, Intent

PLAIN_REQUESTS = [
    ("Does the canvas tote come in olive?", Intent.PRODUCT),
    ("hey, wheres my parcle got to", Intent.ORDER_STATUS),
    ("I'd like to buy three of the enamel mugs", Intent.PLACE_ORDER),
    ("plz cancle order W9182736", Intent.CANCEL_ORDER),
    ("I typed the wrong street, please fix the delivery address", Intent.CHANGE_ADDRESS),
    ("Please add a tea towel to the order I just placed", Intent.CHANGE_ITEMS),
    ("The teapot is ugly and I want to return it for a refund", Intent.REFUND),
    ("The gloves arrived too small, can I exchange them for a large?", Intent.EXCHANGE),
    ("Has the refund for my teapot been processed yet?", Intent.REFUND_STATUS),
    ("Do you ship to Iceland?", Intent.FAQ),
    ("Let me talk to an actual agent", Intent.HUMAN),
    ("lovely, thanks a bunch", Intent.CHITCHAT),
    ("Who was the first president of Kenya?", Intent.OTHER),
    ("这个帆布包有绿色的吗", Intent.PRODUCT),
    ("我买的茶壶快递到哪里了", Intent.ORDER_STATUS),
    ("麻烦把订单W9182736取消掉", Intent.CANCEL_ORDER),
    ("帮我把昨天的订单取消了", Intent.CANCEL_ORDER),
    ("我想退掉订单W9182736里的茶壶", Intent.REFUND),
    ("請幫我修改收貨地址", Intent.CHANGE_ADDRESS),
    ("茶壶的退款怎么还没到账", Intent.REFUND_STATUS),
    ("给我转人工客服吧", Intent.HUMAN),
]
NEAR_MISSES = [
    "Why hasn't it shipped?",
    "don't cancel it",
    "what if I return it?",
    "Why has the teapot still not been sent?",
    "Please don't cancel the teapot",
    "What if I exchange the gloves later?",
    "I'm not asking for a refund",
    "No need to change my address",
    "What is your cancellation policy?",
    "怎么还不发货",
    "别取消",
    "先不要退款",
    "如果我退货会怎么样",
]


@pytest.fixture(scope="module", params=["with the encoder", "on n-grams alone"])
def classifier(request):
    return Classifier(request.getfixturevalue("encoder") if request.param == "with the encoder" else None)


@pytest.mark.parametrize(("text", "intent"), PLAIN_REQUESTS)
def test_plain_request_is_understood_without_asking(classifier, text, intent):
    reading = classifier.read(text)
    assert (reading.intent, reading.sure) == (intent, True)


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_near_miss_is_never_a_sure_write(classifier, text):
    reading = classifier.read(text)
    assert not (reading.sure and reading.intent in WRITES)


@pytest.mark.parametrize("text", ["", "   ", "...", "\x00\ud800"])
def test_message_without_words_is_not_sure(classifier, text):
    assert not classifier.read(text).sure


def test_order_number_does_not_sway_the_reading(classifier):
    assert classifier.read("what about #W1234567") == classifier.read("What about 99887766")


@pytest.mark.parametrize("slip", ["exchnage", "exchage", "exchangge"])
def test_slip_of_the_finger_reads_like_the_word(classifier, slip):
    assert classifier.read(f"{slip} the gloves") == classifier.read("exchange the gloves")


def test_other_word_is_not_taken_for_a_slip(classifier):
    assert classifier.read("cancer medicine").intent == Intent.PRODUCT


def test_request_at_the_end_of_a_long_message_is_found(classifier):
    story = "We had the family over at the weekend and it rained the whole time. " * 58
    assert Intent.CANCEL_ORDER in classifier.read(f"{story}Anyway, please cancel my order.").candidates


@given(text=st.text(max_size=80))
def test_any_text_gets_three_candidates_led_by_the_intent(classifier, text):
    reading = classifier.read(text)
    assert len(set(reading.candidates)) == 3
    assert reading.candidates[0] == reading.intent
    assert 0 < reading.confidence <= 1


def test_threads_share_one_classifier(classifier):
    texts = [text for text, _ in PLAIN_REQUESTS] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(classifier.read, texts)) == [classifier.read(text) for text in texts]


def test_encoder_is_consulted_only_when_the_wording_leaves_doubt(encoder, monkeypatch):
    classifier, encode_tokens, seen = Classifier(encoder), encoder.encode_tokens, []
    monkeypatch.setattr(encoder, "encode_tokens", lambda texts: seen.extend(texts) or encode_tokens(texts))
    classifier.read("where is my order")
    classifier.read("the teapot situation")
    assert seen == ["the teapot situation"]


@pytest.mark.parametrize("text", ["多谢客服啦", "辛苦客服了，再见"])
def test_thanking_the_staff_does_not_ask_for_them(classifier, text):
    assert read_past_courtesy(classifier, text).intent == Intent.CHITCHAT
