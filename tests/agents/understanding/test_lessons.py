import pytest

from agents.understanding.classifier import Classifier
from agents.understanding.intents import WRITES, Intent

TAUGHT = [
    ("can I skip my next harvest box", Intent.HUMAN),
    ("where is the sunrise crate", Intent.PRODUCT),
    ("nuke my basket", Intent.CANCEL_ORDER),
    ("我要退团购群", Intent.HUMAN),
]


@pytest.fixture(scope="module")
def untaught():
    return Classifier(None)


@pytest.fixture(scope="module")
def taught():
    return Classifier(None, TAUGHT)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        *TAUGHT,
        ("Can I skip my next harvest box?", Intent.HUMAN),
        ("hi, can i skip the next harvest box please", Intent.HUMAN),
        ("could I skip my next harvst box", Intent.HUMAN),
        ("where's the sunrise crate?", Intent.PRODUCT),
        ("please nuke my basket", Intent.CANCEL_ORDER),
        ("你好，我想退团购群", Intent.HUMAN),
    ],
)
def test_one_correction_settles_the_message_and_its_close_variants(untaught, taught, text, intent):
    before, after = untaught.read(text), taught.read(text)
    assert (before.intent, before.sure) != (intent, True)
    assert (after.intent, after.sure) == (intent, True)


@pytest.mark.parametrize(
    "text", ["where is the order", "cancel the sunrise crate", "我要退货", "can I cancel my order"]
)
def test_correction_leaves_other_requests_alone(untaught, taught, text):
    before, after = untaught.read(text), taught.read(text)
    assert (after.intent, after.sure) == (before.intent, before.sure)


def test_denying_a_taught_write_is_not_that_write(taught):
    reading = taught.read("don't nuke my basket")
    assert not (reading.sure and reading.intent in WRITES)


def test_correction_overrules_the_shipped_examples_for_any_order_number():
    reading = Classifier(None, [("cancel order #1001", Intent.HUMAN)]).read("Cancel order #2002")
    assert (reading.intent, reading.sure) == (Intent.HUMAN, True)


def test_later_correction_of_the_same_message_holds():
    classifier = Classifier(None, [("the usual", Intent.FAQ), ("The usual", Intent.PLACE_ORDER)])
    assert classifier.read("the usual").intent == Intent.PLACE_ORDER
