import pytest

from agents.understanding.slots.clauses import split_clauses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cancel the lamp, and where is my other order?", ["Cancel the lamp", "where is my other order?"]),
        ("取消台灯，另外我的另一单到哪了", ["取消台灯", "我的另一单到哪了"]),
        ("return the mug and swap the hat for a blue one", ["return the mug", "swap the hat for a blue one"]),
        ("Where's my parcel? Also, do you ship to Peru?", ["Where's my parcel?", "do you ship to Peru?"]),
        ("杯子退掉，帽子换成蓝色", ["杯子退掉", "帽子换成蓝色"]),
        (
            "ship to 4 Oak St. Apt. 2, Troy, NY 12180 and cancel the hat",
            ["ship to 4 Oak St. Apt. 2, Troy, NY 12180", "cancel the hat"],
        ),
        ("  ", []),
    ],
)
def test_separate_requests_are_split(text, expected):
    assert split_clauses(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "return the mug, the hat and the lamp",
        "Hi, can you refund $12.50? Thanks!",
        "New address:\n4 Oak St.\nTroy, NY 12180",
        "Change these:\n- hat in red\n- mug in blue, large",
        "if I return it, how long does the refund take?",
        "退杯子、帽子和台灯",
        "杯子，帽子，还有台灯都退掉",
        "地址改成上海市徐汇区漕溪路8号，李明，13812345678",
    ],
)
def test_one_request_stays_whole(text):
    assert split_clauses(text) == [text]
