import pytest

from agents.understanding.mood import Mood, read_mood


@pytest.mark.parametrize(
    "text",
    [
        "You people are useless",
        "fuck you",
        "This is a scam and I'm reporting you",
        "I will sue you",
        "You'll hear from my lawyer",
        "Sort it out or I'm going to file a complaint",
        "I am absolutely furious",
        "I'm so angry right now",
        "This is ridiculous, unacceptable, the worst!",
        "THIS IS RIDICULOUS!!! WHERE IS MY ORDER",
        "where the fuck is my fucking order",
        "你们就是骗子",
        "再不处理我就投诉",
        "我要打12315",
        "氣死我了",
        "什么垃圾客服",
    ],
)
def test_abuse_threats_and_fury_are_anger(text):
    assert read_mood(text) == Mood.ANGRY


@pytest.mark.parametrize(
    "text",
    [
        "ugh, cancel it",
        "the zoom is pathetic, swap it",
        "This damn kettle is useless, refund please",
        "I'm disappointed, thanks anyway",
        "still waiting for my parcel",
        "有点失望，退了吧",
        "怎么还没发货",
        "质量太差了，换一个",
    ],
)
def test_annoyance_is_not_anger(text):
    assert read_mood(text) == Mood.UPSET


@pytest.mark.parametrize(
    "text",
    [
        "where is my order",
        "WHERE IS MY ORDER",
        "Send it to Sue Miller instead",
        "Please change the recipient to Sue",
        "It's a gift from my lawyer",
        "I'm not going to sue, I only want a refund",
        "Do you have Fast and Furious on DVD?",
        "Do you sell garbage bags?",
        "How do I know if this is a scam email?",
        "Ship to 12315 Oak Street",
        "麻烦帮我查一下",
        "有没有垃圾桶",
        "空气炸锅的火大小能调吗",
        "电脑残次品怎么处理",
        "这个烟雾报警器会报警吗",
        "这款相机会曝光过度吗",
        "洗面奶能去死皮吗",
        "给他妈妈的礼物",
        "我不是要投诉，就是问问",
    ],
)
def test_look_alikes_are_neutral(text):
    assert read_mood(text) == Mood.NEUTRAL


@pytest.mark.parametrize("text", ["Perfect, thank you!", "love it 😍", "太好了，谢谢"])
def test_thanks_and_praise_are_happy(text):
    assert read_mood(text) == Mood.HAPPY
