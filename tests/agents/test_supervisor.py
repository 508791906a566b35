import uuid
from dataclasses import replace

import pytest

from agents.specialists import Specialist, Step
from agents.understanding.classifier import Classifier
from tests.support.work import Chat, run_jobs
from tickets.conversations.inbound import Incoming, receive_message, resume_after_sign_in
from tickets.conversations.replies import Ask, Choice, Reply
from tickets.conversations.transcript import locked_conversation, post
from tickets.handoff import close_ticket, take_over
from tickets.models import Approval, Ticket

TRACKING = "1Z999AA10123456784"


@pytest.fixture
def chat(shop):
    return Chat(shop.alice)


@pytest.fixture
def unsure(monkeypatch):
    """Makes the classifier doubt every message."""
    read = Classifier.read
    monkeypatch.setattr(Classifier, "read", lambda self, text: replace(read(self, text), sure=False))


def send_without_waiting(chat, *texts):
    for text in texts:
        receive_message(chat.conversation.pk, Incoming(client_id=uuid.uuid4().hex, text=text))
    run_jobs()
    return list(chat.conversation.messages.filter(author="assistant"))


@pytest.mark.parametrize("words", ["Cancel the lamp, and where is my other order?", "取消台灯，另外1002到哪了？"])
def test_two_requests_in_one_message_are_both_handled(chat, words):
    reply = chat.say(words)
    assert TRACKING in reply.text
    assert reply.ask["about"]["lines"] == [{"sku": "LAMP-W", "quantity": 1}]


@pytest.mark.parametrize("words", ["cancel 1003 and return the shirt", "取消1003，另外衬衫退货"])
def test_two_changes_are_confirmed_one_after_the_other(chat, words):
    assert chat.say(words).ask["about"]["kind"] == "cancel_order"
    assert chat.choose("yes").ask["about"]["kind"] == "refund"
    assert chat.choose("yes").ask is None
    assert Approval.objects.count() == 2


def test_items_of_two_orders_make_a_request_each(chat):
    first = chat.say("I want to return the shirt from 1001 and the lamp from 1002").ask["about"]["order"]
    assert (first, chat.choose("yes").ask["about"]["order"]) == ("#1001", "#1002")


@pytest.mark.parametrize("aside", ["how much is the lamp?", "where is order 1002?", "台灯多少钱"])
@pytest.mark.parametrize("opening", ["I want a refund", "I need a refund for something in 1001", "return the shirt"])
def test_a_question_mid_request_is_answered_and_the_request_goes_on(chat, opening, aside):
    asked = chat.say(opening).ask
    reply = chat.say(aside)
    assert "45.00" in reply.text
    assert (reply.ask["slot"], reply.ask["about"]) == (asked["slot"], asked["about"])


def test_a_yes_can_come_with_a_question(chat):
    chat.say("cancel my order")
    assert TRACKING in chat.say("yes, and where is order 1002?").text
    assert Approval.objects.get().kind == "cancel_order"


def test_quick_messages_are_answered_in_order_and_once_each(chat):
    replies = send_without_waiting(chat, "where is order 1002?", "how much is the mug?", "thanks")
    assert [reply.final for reply in replies] == [True] * 3
    assert (TRACKING in replies[0].text, "$10.00" in replies[1].text, "welcome" in replies[2].text) == (True,) * 3


def test_a_yes_typed_before_the_preview_was_seen_confirms_nothing(chat):
    replies = send_without_waiting(chat, "cancel my order", "yes")
    assert (replies[-1].ask["slot"], Approval.objects.exists()) == ("confirm", False)
    chat.say("yes")
    assert Approval.objects.exists()


def test_when_unsure_it_offers_intents_and_then_uses_the_original_words(chat, unsure):
    ask = chat.say("the shirt I got is a letdown").ask
    assert (ask["slot"], len(ask["choices"]), all(choice["label"] for choice in ask["choices"])) == ("intent", 3, True)
    assert chat.choose("refund").ask["about"]["lines"] == [{"sku": "SHIRT-BM", "quantity": 1}]


def test_two_failed_attempts_hand_over_and_later_puzzles_are_left_for_the_team(chat, unsure):
    chat.say("fnord blorp")
    assert not Ticket.objects.exists()
    chat.say("wibble zork")
    assert Ticket.objects.get().reason == "not_understood"
    assert "added that for our team" in chat.say("frobnitz quux").text


def test_a_handoff_tells_staff_what_was_wanted_and_tried(chat):
    chat.say("I need a refund for something in 1001")
    assert chat.say("let me talk to a person").ask is None
    summary = Ticket.objects.get().summary
    assert all(fact in summary for fact in ("Return or refund", "#1001 (Delivered)", "Which items", "talk to a person"))


@pytest.mark.parametrize("words", ["you people are useless, I'm furious", "你们就是骗子，我要投诉"])
def test_anger_hands_over(chat, words):
    chat.say(words)
    assert Ticket.objects.get().reason in ("angry", "asked")


def test_after_staff_hand_back_it_knows_their_order_and_calls_nobody_again(shop, chat):
    chat.say("I want a person")
    take_over(chat.conversation.pk, shop.agent)
    with locked_conversation(chat.conversation.pk) as conversation:
        post(conversation, "staff", Reply("Your lamp is in order #1002."), staff=shop.agent)
    chat.say("I said a person!")
    close_ticket(chat.conversation.pk, shop.agent)

    assert [card["id"] for card in chat.say("where is that order?").cards] == ["#1002"]
    assert Ticket.objects.get().status == "closed"


def test_a_visitors_request_carries_on_once_they_sign_in(shop):
    chat = Chat()
    assert chat.say("I want to return the shirt").ask["slot"] == "sign_in"
    aside = chat.say("how much is the mug?")
    assert ("$10.00" in aside.text, aside.ask["slot"]) == (True, "sign_in")

    with locked_conversation(chat.conversation.pk) as conversation:
        conversation.customer = shop.alice
        conversation.save()
        resume_after_sign_in(conversation)
    run_jobs()

    assert conversation.messages.last().ask["about"]["order"] == "#1001"


def test_the_reply_follows_the_customers_language_but_not_a_borrowed_name(chat):
    assert "新收货地址" in chat.say("我要改地址").text
    assert "请核对" in chat.say("5 Oak Street, Salem, OR 97301").text
    assert "has shipped" in chat.say("where is order 1002?").text


def test_the_trace_names_each_node_and_its_tools(chat):
    chat.say("where is my order? thanks!")
    trace = chat.conversation.traces.get()
    assert (trace.intent, trace.mood, trace.confidence > 0.5) == ("order_status", "happy", True)
    nodes = {step["node"]: step["tools"] for step in trace.steps}
    assert nodes == {"understand": [], "supervisor": [], "order_lookup": ["look_up_orders"], "respond": []}


class GiftWrap(Specialist):
    name = "gift_wrap"
    intents = {"gift_wrap": "Gift wrapping"}

    def claim(self, turn, new):
        return "gift_wrap" if "wrap" in new.text else None

    def handle(self, turn, step):
        if step.choice == "none":
            return Step("order_status", "order 1002")
        return Reply("Which paper?", Ask("paper", [Choice("none", "No paper")]))


def test_a_shops_own_specialist_keeps_its_follow_up_and_can_hand_to_another(chat, settings):
    settings.HANDOFF_SPECIALISTS = [*settings.HANDOFF_SPECIALISTS, f"{__name__}.GiftWrap"]
    assert chat.say("can you wrap it?").text == "Which paper?"
    assert chat.say("how much is the mug?").text.endswith("Which paper?")
    assert TRACKING in chat.choose("none").text


def test_an_intent_without_a_specialist_gets_an_honest_no_and_the_offer_of_a_person(chat, settings):
    settings.HANDOFF_SPECIALISTS = [path for path in settings.HANDOFF_SPECIALISTS if not path.endswith(".Products")]
    assert "can't help with that" in chat.say("how much is the lamp?").text
    chat.say("yes please")
    assert Ticket.objects.get().reason == "asked"
