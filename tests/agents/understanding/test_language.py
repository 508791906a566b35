import pytest

from agents.understanding.language import detect_language


@pytest.mark.parametrize(
    "text",
    [
        "hi",
        "Where is order #W123456?",
        "refund",
        "Please send it to 王小明, 北京市朝阳区建国路88号",
        "My name is 李想",
        "change the address to 上海市浦东新区世纪大道100号",
        "Do you have 老干妈?",
        "cancel 台灯",
    ],
)
def test_english(text):
    assert detect_language(text) == "en"


@pytest.mark.parametrize(
    "text",
    [
        "好",
        "我的訂單在哪裡",
        "iPhone 15 Pro Max 有货吗",
        "Mechanical Keyboard 退货",
        "The Lord of the Rings 还有吗",
        "地址改成 12 Park Avenue, New York, NY 10016",
        "hi，订单W123456到哪了",
        "AirPods价格",
        "hello 客服",
    ],
)
def test_chinese(text):
    assert detect_language(text) == "zh-hans"


@pytest.mark.parametrize(
    "text",
    ["", "ok", "OK!", "#W2378156", "Ｗ２３７８１５６", "2", "XL", "👍", "?", "li@example.com", "https://example.com/a"],
)
def test_text_that_tells_nothing(text):
    assert detect_language(text) is None
