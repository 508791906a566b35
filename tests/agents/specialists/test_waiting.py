import pytest

from tests.support.work import Chat, approve, last_words, propose
from tickets.actors import Actor
from tickets.approvals.decide import ask_customer, edit_request
from tickets.models import Approval, Ticket
from tickets.shop.actions import parse_action


@pytest.fixture
def chat(shop):
    """Alice, whose refund of the shirt is waiting."""
    chat = Chat(shop.alice)
    chat.say("refund the shirt")
    chat.say("yes")
    return chat


def test_the_customer_is_answered_while_their_request_waits(chat):
    assert "$10.00" in chat.say("how much is the mug?").text
    assert "1Z999AA10123456784" in chat.say("where is order 1002?").text
    assert "waiting for our team" in chat.say("any news on my refund?").text
    assert Approval.objects.get().status == "pending"


@pytest.mark.parametrize("words", ["refund the shirt", "I want a refund", "refund order 1001 please", "我要退款"])
@pytest.mark.parametrize("elsewhere", [False, True])
def test_asking_again_shows_the_waiting_request_and_hears_its_result(shop, chat, words, elsewhere):
    again = Chat(shop.alice) if elsewhere else chat
    reply = again.say(words)

    approval = Approval.objects.get()
    assert [card["id"] for card in reply.cards] == [str(approval.pk)]
    assert reply.ask is None or reply.ask["slot"] != "confirm"
    approve(approval, shop.owner)
    assert "$30.00" in last_words(again.conversation)


def test_another_item_of_the_same_order_is_a_request_of_its_own(chat):
    chat.say("refund order 1001 please")
    chat.choose([{"sku": "MUG", "quantity": 1}])
    chat.choose("yes")
    assert sorted(Approval.objects.values_list("amount", flat=True)) == [1000, 3000]


def test_an_overlapping_request_offers_to_replace_the_waiting_one(chat):
    assert "replace" in chat.say("exchange the shirt for a large").text
    chat.say("yes")
    approval = Approval.objects.get()
    assert (approval.kind, approval.revision, approval.status) == ("exchange", 2, "pending")


@pytest.mark.parametrize("words", ["withdraw my request", "please cancel my refund request", "撤回申请"])
def test_a_request_can_be_withdrawn_in_words(chat, words):
    before = chat.conversation.last_seq
    chat.say(words)
    assert Approval.objects.get().status == "withdrawn"
    assert chat.conversation.last_seq == before + 2


def test_second_thoughts_only_offer_to_withdraw(chat):
    chat.say("actually don't refund it")
    assert Approval.objects.get().status == "pending"
    chat.say("yes")
    assert Approval.objects.get().status == "withdrawn"


def test_with_several_waiting_the_customer_says_which_to_withdraw(shop, chat):
    propose(shop.alice, "cancel_order", shop.paid)
    assert Chat(shop.alice).say("withdraw my request").ask["slot"] == "request"
    chat.say("withdraw the cancellation")
    assert dict(Approval.objects.values_list("kind", "status")) == {"refund": "pending", "cancel_order": "withdrawn"}


def test_nobody_withdraws_anothers_request(shop, chat):
    Chat(shop.bob).say("withdraw the request for order 1001")
    assert Approval.objects.get().status == "pending"


@pytest.mark.parametrize(("answer", "status"), [("yes", "pending"), ("好的", "pending"), ("no", "withdrawn")])
def test_staffs_edit_can_be_answered_in_words_even_after_another_question(shop, chat, answer, status):
    approval = Approval.objects.get()
    edited = parse_action({"kind": "refund", "order": "#1001", "lines": [{"sku": "MUG", "quantity": 1}]})
    edit_request(approval.pk, approval.revision, Actor.of(shop.owner), edited)

    assert chat.say("how much is the lamp?").ask["approval"]["id"] == approval.pk
    assert chat.say(answer).ask is None

    approval.refresh_from_db()
    assert approval.status == status
    assert status == "withdrawn" or approval.waiting_for == "staff"


@pytest.mark.parametrize("words", ["the left sleeve is torn", "yes", "it's broken, I just want the refund", "袖子破了"])
def test_an_answer_to_staffs_question_is_only_acknowledged(shop, chat, words):
    approval = Approval.objects.get()
    ask_customer(approval.pk, approval.revision, Actor.of(shop.owner), "What is wrong with it?")
    reply = chat.say(words)
    assert reply.text in ("Thank you. I have passed that on to our team.", "谢谢，已转告客服。")
    assert words in Approval.objects.get().words
    assert not Ticket.objects.exists()


def test_a_clear_question_in_place_of_that_answer_is_answered(shop, chat):
    approval = Approval.objects.get()
    ask_customer(approval.pk, approval.revision, Actor.of(shop.owner), "What is wrong with it?")
    assert "1Z999AA10123456784" in chat.say("where is order 1002?").text
