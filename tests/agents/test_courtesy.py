import pytest

from tests.support.work import Chat
from tickets.models import Ticket


@pytest.mark.parametrize(
    "words",
    [
        "good morning, where is my order thanks",
        "hi, can you track my package thanks",
        "hello there! my parcel still hasn't come. thank you so much, have a nice day",
        "你好呀，快递到哪了，谢谢啦",
        "早上好，帮我查下订单，辛苦了，谢谢",
    ],
)
def test_courtesy_does_not_swallow_a_question(shop, words):
    assert "#1002" in Chat(shop.alice).say(words).text


def test_nor_a_request(shop):
    assert Chat(shop.alice).say("hello, I'd like a refund please, thank you so much").ask["slot"] == "order"
    Chat(shop.alice).say("ok thanks, can I talk to a human")
    assert Ticket.objects.get().reason == Ticket.Reason.ASKED


@pytest.mark.parametrize(
    "words",
    [
        "thanks",
        "thanks for the refund!",
        "thank you, you've been great",
        "thanks, got it",
        "好的，知道了，谢谢",
        "没有别的问题了，谢谢你",
    ],
)
def test_thanks_alone_are_only_thanks(shop, words):
    assert Chat(shop.alice).say(words).text in ("You're welcome!", "不客气！")


def test_bitter_thanks_are_not_welcomed(shop):
    assert Chat(shop.alice).say("thanks for nothing").text.startswith("I'm sorry to hear that.")
