import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents import turn
from tests.support.shop import make_order
from tests.support.work import Chat, approve, propose


def shown(message):
    return [card["id"] for card in message.cards]


@pytest.mark.parametrize("words", ["Where is my order?", "我的快递到哪了"])
def test_with_no_order_named_the_recent_ones_are_shown_at_once(shop, words):
    reply = Chat(shop.alice).say(words)
    assert (shown(reply), reply.ask) == (["#1003", "#1002", "#1001"], None)
    assert "UPS 1Z999AA10123456784" in reply.text
    assert all(card["text"] in reply.text for card in reply.cards)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("1002", "#1002"),
        ("where is my shirt?", "#1001"),
        ("has the black lamp shipped?", "#1002"),
        ("status of my last order", "#1003"),
        ("why hasn't it shipped?", "#1003"),
        ("衬衫发货了吗", "#1001"),
    ],
)
def test_an_order_is_found_by_number_contents_or_description(shop, words, number):
    assert shown(Chat(shop.alice).say(words)) == [number]


def test_follow_ups_refer_to_what_was_shown(shop):
    chat = Chat(shop.alice)
    chat.say("where are my orders?")
    assert shown(chat.say("the first one")) == ["#1003"]
    assert chat.say("cancel it").ask["about"] == {"kind": "cancel_order", "order": "#1003"}


def test_an_old_order_is_found_by_its_number(shop):
    for number in range(45):
        make_order(f"#50{number:02}", shop.alice, "delivered", {"MUG": 1})
    assert shown(Chat(shop.alice).say("where is order 1002?")) == ["#1002"]


def test_status_tells_of_a_waiting_request_its_hold_and_what_is_due(shop):
    propose(shop.alice, "cancel_order", shop.paid)
    make_order("#1004", shop.alice, "unpaid", {"MUG": 1})
    held, unpaid = (Chat(shop.alice).say(f"where is order {number}?").text for number in (1003, 1004))
    assert ("Waiting for approval: Cancellation" in held, "On hold" in held) == (True, True)
    assert ("$10.00 to pay" in unpaid, "Pay by transfer." in unpaid) == (True, True)


def test_a_status_turn_takes_three_queries_however_many_orders_there_are(shop, monkeypatch):
    for number in range(20):
        make_order(f"#50{number:02}", shop.alice, "shipped", {"MUG": 1, "LAMP-B": 1}).shipments.create(carrier="DHL")
    propose(shop.alice, "cancel_order", shop.paid)
    chat, queries, answer = Chat(shop.alice), CaptureQueriesContext(connection), turn.answer
    chat.say("hello")

    def counted(this_turn):
        with queries:
            answer(this_turn)

    monkeypatch.setattr(turn, "answer", counted)
    assert len(chat.say("where is my order?").cards) == 5
    assert len(queries) <= 3


def test_refund_status_tells_the_true_stage(shop):
    chat = Chat(shop.alice)
    assert "can't find a refund" in chat.say("where is my refund?").text
    approval = propose(shop.alice, "cancel_order", shop.paid)
    assert "waiting for our team" in chat.say("where is my refund?").text
    approve(approval, shop.owner)
    assert "$50.00 for order #1003 is approved" in chat.say("where is my refund?").text
    assert "$50.00" not in Chat(shop.bob).say("where is my refund?").text
