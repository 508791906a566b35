from agents.understanding.classifier import Reading
from agents.understanding.intents import Intent
from agents.understanding.scoring import Figures, LabelledMessage, Result, confusion, figures


def result(labels, candidates, sure):
    offered = tuple(map(Intent, candidates.split()))
    return Result(LabelledMessage(text="", intents=labels.split()), Reading(offered[0], 0.5, sure, offered))


RESULTS = [
    result("faq refund", "refund faq", sure=True),
    result("faq", "refund faq", sure=True),
    result("faq", "refund faq", sure=False),
    result("product", "faq human", sure=False),
    result("product", "product faq", sure=True),
]


def test_figures_follow_their_definitions():
    assert figures(RESULTS) == Figures(top_1=2 / 5, helped=3 / 5, asks=2 / 5, false_write=1 / 4)


def test_false_write_is_undefined_when_every_message_asks_for_a_write():
    assert figures(RESULTS[:1]).false_write is None


def test_second_right_reading_is_no_confusion():
    assert confusion(RESULTS) == {
        ("refund", "refund"): 1,
        ("faq", "refund"): 2,
        ("product", "faq"): 1,
        ("product", "product"): 1,
    }
