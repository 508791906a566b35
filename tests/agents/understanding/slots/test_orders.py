import pytest

from agents.understanding.slots.orders import Reference, find_orders, find_reference

OWN = ["#W5512340", "#W7001234", "#1042", "SO-2026-0077", "#60614"]


@pytest.mark.parametrize(
    "text",
    [
        "#W5512340",
        "w5512340?",
        "cancel 5512340",
        "W 551 2340",
        "＃Ｗ５５１２３４０",
        "订单W5512340到哪了",
        "ending in 2340",
        "尾号2340的那单",
        "order#w-5512340.",
        "order5512340",
        "5512340 2 mugs",
    ],
)
def test_an_order_number_is_found_however_typed(text):
    found = find_orders(text, OWN)
    assert (found.known, found.unknown) == (("#W5512340",), ())


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("where is 1042", ("#1042",)),
        ("1042号订单", ("#1042",)),
        ("so 2026 0077 and #1042", ("SO-2026-0077", "#1042")),
        ("w7001234, w5512340", ("#W7001234", "#W5512340")),
        ("order 1042 to 12 Oak St", ("#1042",)),
    ],
)
def test_short_and_several_numbers(text, known):
    assert find_orders(text, OWN).known == known


@pytest.mark.parametrize(
    "text",
    [
        "send it to 1042 Birch Road",
        "Chicago, IL 60614",
        "I paid $1042",
        "退我1042元",
        "call 312-555-1042",
        "size 10",
        "sku 8812345",
        "手机13812345678",
        "card ending in 2340",
        "apt #305",
        "12 Oak St #305",
        "the 20000mah one",
        "I want to order 1000 pieces",
        "item 4417788123",
        "ordered on 2026-03-04",
        "邮编518000",
        "my number is 555-1234",
        "tracking number 7788123",
    ],
)
def test_other_numbers_are_not_orders(text):
    found = find_orders(text, OWN)
    assert (found.known, found.unknown) == ((), ())


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("cancel #W9990001", "#W9990001"),
        ("w551234", "w551234"),
        ("order 88123", "88123"),
        ("订单号是1043", "1043"),
        ("where's 9990001", "9990001"),
        ("ending in 9999", "9999"),
        ("W1042", None),
        ("order X5512340", "X5512340"),
    ],
)
def test_a_number_that_is_not_theirs_is_reported(text, typed):
    found = find_orders(text, OWN)
    assert (found.known, found.unknown) == ((), (typed,) if typed else ())


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("cancel my last order", Reference.LATEST),
        ("最近那单", Reference.LATEST),
        ("上一单退了", Reference.LATEST),
        ("no, the other one", Reference.OTHER),
        ("另一个", Reference.OTHER),
        ("my oldest order", Reference.EARLIEST),
        ("the one before that", Reference.PREVIOUS),
        ("cancel both orders", Reference.ALL),
        ("it came the other day", None),
        ("最近有什么活动", None),
        ("I ordered last week", None),
    ],
)
def test_references(text, reference):
    assert find_reference(text) is reference
