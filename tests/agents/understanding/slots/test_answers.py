import pytest

from agents.understanding.slots.answers import drops_request, pick_choice, read_confirmation, withdraws_request
from agents.understanding.slots.hedges import find_hedge
from agents.understanding.slots.reasons import find_reason


def cases(table):
    return [(text, expected) for expected, texts in table.items() for text in texts.split("|")]


CONFIRMATIONS = {
    True: "yes|Yes please!|yep, go ahead|ok thanks|that's right|是的|好的，谢谢|确认|嗯嗯可以|👍|yes, that's correct",
    False: "no|No thanks|nope|don't|not yet|不|不对|先不要|不用了",
    None: (
        "yes but only one|yes?|thanks|yes no|好的但是只退一个|可以吗|no, the other one|yesterday"
        "|ok so where is it||对不起"
    ),
}
HEDGES = {
    "negated": (
        "cancel it... actually no, don't cancel|I don't want it cancelled|我没有要退款|don't cancel it"
        "|I do not want a refund|please don't cancel or refund anything|别取消|我不想退货"
        "|不要取消订单|no need to change it"
    ),
    "hypothetical": (
        "what if I return it?|if I cancel, will I get a refund?|I might return it|如果退货运费谁出|退货的话多久到账"
    ),
    "inquiry": (
        "I never received my refund|why hasn't it shipped?|why was my order cancelled?|where is my refund"
        "|what's your return policy"
        "|为什么还没发货|退款到账了吗"
    ),
    None: (
        "has it shipped? if not cancel|cancel the mug but don't cancel the hat|Don't ship it, I don't want it"
        "|can I return this?|don't swap it, just refund me"
        "|it doesn't fit, return it|不要了，退款|能不能退货|别发了|I was wondering if I could return it"
        "|if it hasn't shipped, cancel it|如果还没发货就取消|is it possible to cancel|不想要了"
        "|why hasn't it shipped? cancel it|if it hasn't shipped cancel it|帮我退了吧|hello|退款，不要换货"
    ),
}
REASONS = {
    "damaged": "it arrived cracked|doesn't work|杯子碎了|it's broken and I don't want it",
    "wrong_item": "you sent the wrong one|not what I ordered|发错货了|I ordered blue but got red",
    "missing": "the lid is missing|it never arrived|少了一件",
    "does_not_fit": "way too small|they don't fit|穿不上|尺码偏大|not broken, just too big",
    "not_as_described": "nothing like the photos|和图片不一样",
    "late": "it's taking too long|太慢了",
    "mistake": "ordered by accident|I picked the wrong colour|拍错了",
    "changed_mind": "changed my mind|I no longer need it|不想要了|found it cheaper",
    None: "return the lamp|退货|it isn't damaged|is it too late to cancel?|不好意思我要退货",
}


@pytest.mark.parametrize(("text", "expected"), cases(CONFIRMATIONS))
def test_only_a_plain_yes_or_no_answers_a_confirmation(text, expected):
    assert read_confirmation(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: "never mind|oh forget it, thanks|nvm|算了|那算了吧，不退了",
            False: "never mind the mug, return the lamp|no|算了，换成蓝色|I forget",
        }
    ),
)
def test_dropping_the_request_in_hand(text, expected):
    assert drops_request(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            True: (
                "withdraw my request|I want to withdraw it|please cancel my refund request|cancel the return"
                "|撤回申请|我要取消退款申请"
            ),
            False: "cancel my order|don't withdraw my request|取消订单|撤销订单|别撤回|取消订单并申请退款",
        }
    ),
)
def test_withdrawing_a_request(text, expected):
    assert withdraws_request(text) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            0: "the first one|1|第一个",
            1: "2nd|option 2|no, the second one|第2个吧|two",
            2: "the last one|最后一个",
            None: "4|0|2 mugs|两个|wait a second|my last order",
        }
    ),
)
def test_picking_one_of_three_choices(text, expected):
    assert pick_choice(text, 3) == expected


@pytest.mark.parametrize(("text", "expected"), cases(HEDGES))
def test_naming_a_change_is_not_always_asking_for_it(text, expected):
    assert find_hedge(text) == expected


@pytest.mark.parametrize(("text", "expected"), cases(REASONS))
def test_reasons(text, expected):
    assert find_reason(text) == expected


def test_a_yes_may_repeat_only_the_verb_of_the_request_in_hand():
    assert read_confirmation("yes please, cancel it", "cancel_order") is True
    assert read_confirmation("好的，退吧", "refund") is True
    assert read_confirmation("ok cancel it", "refund") is None
