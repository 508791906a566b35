import pytest

from tests.agents.specialists.test_changes import SALEM, line, offered, previewed, request
from tests.support.work import Chat
from tickets.models import Approval, Ticket

LARGER_SHIRT = request("exchange", "#1001", line("SHIRT-BM", "SHIRT-BL"))


@pytest.fixture
def chat(shop):
    return Chat(shop.alice)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("return everything in 1001 but the mugs", request("refund", "#1001", line("SHIRT-BM"))),
        ("The shirt is too small. Could you take it back and send the large one?", LARGER_SHIRT),
        ("pls swich my shirt to large", LARGER_SHIRT),
        ("Shirt's good, but refund both mugs in 1001", request("refund", "#1001", line("MUG", quantity=2))),
        ("Hi, 1003 was placed in error. Could you void it?", request("cancel_order", "#1003")),
        ("shirt -> large", LARGER_SHIRT),
        ("Ordered twice by mistake, 1003 is the duplicate. Please remove it.", request("cancel_order", "#1003")),
        ("Please don't go ahead with order 1003.", request("cancel_order", "#1003")),
        (
            "Address correction for 1003. Street: 5 Oak Street. City: Salem. State: OR. Zip: 97301.",
            request("change_address", "#1003", address=SALEM),
        ),
    ],
)
def test_roundabout_wordings_reach_the_request(chat, words, wanted):
    assert previewed(chat.say(words)) == wanted


@pytest.mark.parametrize("words", ["I lost weight, please refund the shirt", "Lost my job, I must return the shirt"])
def test_only_a_lost_parcel_excuses_sending_goods_back(chat, words):
    assert previewed(chat.say(words)) == request("refund", "#1001", line("SHIRT-BM"))


def test_refusing_a_refund_in_favour_of_a_swap_is_a_swap(chat):
    assert (
        chat.say("The shirt came but isn't right. Don't want a refund, just different ones.").ask["slot"] == "variant"
    )


@pytest.mark.parametrize("words", ["I was going to cancel but never mind", "本来想退货的，想想还是算了"])
def test_a_change_that_was_thought_better_of_is_not_proposed(chat, words):
    assert chat.say(words).ask is None


def test_a_fault_found_with_own_goods_is_offered_a_swap(chat):
    assert "exchange" in offered(chat.say("linen shirt is a bit snug across the shoulders, large would be better"))
    assert previewed(chat.choose("exchange")) == LARGER_SHIRT


@pytest.mark.parametrize("words", ["how much is the linen shirt?", "tell me about the linen shirt", "linen shirt"])
def test_a_question_about_a_product_they_own_is_only_answered(chat, words):
    assert chat.say(words).ask is None


def test_a_status_question_with_a_regret_is_offered_what_the_order_allows(chat):
    assert offered(chat.say("has 1003 shipped yet? i picked the wrong one")) == [
        "change_items",
        "cancel_order",
        "change_address",
    ]


def test_after_a_refused_preview_the_request_can_be_made_again_by_buttons(chat):
    chat.say("I'd like to return the shirt")
    assert offered(chat.choose("no"))[0] == "refund"
    assert chat.choose("exchange").ask["slot"] == "order"
    assert chat.choose("#1002").ask["about"] == "LAMP-B"
    assert previewed(chat.choose("LAMP-W")) == request("exchange", "#1002", line("LAMP-B", "LAMP-W"))
    assert not Approval.objects.exists()


def test_a_refused_preview_can_still_be_corrected_in_words(chat):
    chat.say("I'd like to return the shirt")
    chat.choose("no")
    assert previewed(chat.say("I meant both mugs")) == request("refund", "#1001", line("MUG", quantity=2))


def test_a_request_after_a_supposition_is_about_what_it_names(chat):
    chat.say("what if I return the shirt?")
    assert previewed(chat.say("return both mugs")) == request("refund", "#1001", line("MUG", quantity=2))


def test_a_request_that_was_sent_can_be_asked_after_and_withdrawn_by_its_own_name(chat):
    chat.say("cancel the lamp in 1003")
    chat.say("yes")
    assert "#1002" in chat.say("what about the other one?").text
    assert "#1003" in chat.say("what are my requests").text
    chat.say("withdraw the cancellation")
    assert Approval.objects.get().status == "withdrawn"


@pytest.mark.parametrize("words", ["do NOT change my address", "别改地址"])
def test_refusing_an_address_change_starts_none(chat, words):
    assert chat.say(words).text in ("Understood. I won't change anything.", "好的，我不会做任何改动。")


@pytest.mark.parametrize(
    "words",
    ["what's my delivery address", "I don't want to cancel, I just want to know when it arrives", "我的收货地址是什么"],
)
def test_a_question_that_mentions_a_change_is_answered(chat, words):
    reply = chat.say(words)
    assert ("#1003" in reply.text, reply.ask) == (True, None)


@pytest.mark.parametrize(
    "words",
    [
        "退掉衬衫，再把1003取消",
        "取消1003，还有衬衫我要退货",
        "cancel 1003, also the shirt is torn I want my money back",
        "refund the shirt + cancel 1003",
    ],
)
def test_neither_of_two_requests_is_dropped(chat, words):
    both = [previewed(chat.say(words)), previewed(chat.choose("yes"))]
    assert sorted(both, key=str) == [request("cancel_order", "#1003"), request("refund", "#1001", line("SHIRT-BM"))]


def test_a_vague_answer_gets_the_question_again_and_not_the_catalogue(chat):
    question = chat.say("exchange the shirt")
    assert chat.say("something brighter").text == question.text


def test_news_of_a_move_is_offered_an_address_change(chat):
    assert offered(chat.say("we're moving and my big order needs to follow us"))[0] == "change_address"


def test_not_sending_it_there_is_no_cancellation(chat):
    ask = chat.say("Order 1003 is going to my ex's house. Please don't send it there!").ask
    assert ask["slot"] == "address" or "change_address" in [choice["value"] for choice in ask["choices"]]


def test_nonsense_twice_hands_over(chat):
    chat.say("asdfgh")
    assert not Ticket.objects.exists()
    chat.say("qwerty zxcv")
    assert Ticket.objects.get().reason == Ticket.Reason.NOT_UNDERSTOOD
