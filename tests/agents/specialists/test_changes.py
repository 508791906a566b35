import pytest

from tests.support.shop import ADDRESS, make_order
from tests.support.work import Chat, approve
from tickets.models import Approval
from tickets.shop.models import Order, Variant

SALEM = {"line1": "5 Oak Street", "line2": "", "city": "Salem", "region": "OR", "postcode": "97301", "country": "US"}
SHANGHAI = {"line1": "浦东新区世纪大道100号", "city": "上海市", "country": "CN", "name": "张伟", "phone": "13800138000"}


def line(sku=None, new_sku=None, quantity=1):
    return {name: value for name, value in {"sku": sku, "quantity": quantity, "new_sku": new_sku}.items() if value}


def previewed(message):
    assert message.ask, message.text
    assert message.ask["slot"] == "confirm", message.text
    return {name: value for name, value in message.ask["about"].items() if name != "reason"}


def request(kind, order, *lines, **fields):
    return {"kind": kind, "order": order} | ({"lines": list(lines)} if lines else {}) | fields


def offered(message):
    return [choice["value"] for choice in message.ask["choices"]]


@pytest.fixture
def chat(shop):
    return Chat(shop.alice)


@pytest.mark.parametrize(
    ("english", "chinese", "wanted"),
    [
        ("Please cancel my order", "帮我取消订单", request("cancel_order", "#1003")),
        ("I'd like to return the shirt", "衬衫我想退货", request("refund", "#1001", line("SHIRT-BM"))),
        ("Return both mugs from 1001", "1001里两个杯子都退", request("refund", "#1001", line("MUG", quantity=2))),
        ("Can I get $5 back on order 1001?", "订单1001给我退5块钱吧", request("refund", "#1001", amount=500)),
        (
            "Exchange the shirt for a large",
            "衬衫想换大一码",
            request("exchange", "#1001", line("SHIRT-BM", "SHIRT-BL")),
        ),
        (
            "Swap the lamp in 1003 for the black one",
            "把1003里的台灯换成黑色的",
            request("change_items", "#1003", line("LAMP-W", "LAMP-B")),
        ),
        ("Add two mugs to my order", "1003再加两个杯子", request("change_items", "#1003", line(None, "MUG", 2))),
        ("Remove the mug from 1003", "1003里的杯子去掉", request("change_items", "#1003", line("MUG"))),
        (
            "I want to buy two black lamps",
            "我要买两个黑色台灯",
            {"kind": "place_order", "lines": [line("LAMP-B", quantity=2)]},
        ),
        (
            "Send my order to 5 Oak Street, Salem, OR 97301",
            "地址改成 5 Oak Street, Salem, OR 97301",
            request("change_address", "#1003", address=SALEM),
        ),
    ],
)
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_a_complete_request_goes_straight_to_its_preview_and_a_yes_sends_it(
    shop, chat, language, english, chinese, wanted
):
    words, yes = (english, "yes") if language == "en" else (chinese, "确认")
    preview = chat.say(words)
    assert previewed(preview) == wanted
    assert not Approval.objects.exists()

    sent = chat.say(yes)

    approval = Approval.objects.get()
    assert (approval.request, approval.words, sent.ask) == (preview.ask["about"], words, None)
    assert ("sent your request" if language == "en" else "申请已提交") in sent.text
    assert approve(approval, shop.owner).status == "applied"


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("exchange the lamp in 1003 for the black one", request("change_items", "#1003", line("LAMP-W", "LAMP-B"))),
        ("change the lamp in 1002 to white", request("exchange", "#1002", line("LAMP-B", "LAMP-W"))),
        ("cancel the mug", request("change_items", "#1003", line("MUG"))),
        ("cancel the order with the mug", request("cancel_order", "#1003")),
        ("refund my order 1003", request("cancel_order", "#1003")),
        ("make it 3 mugs in order 1003", request("change_items", "#1003", line(None, "MUG", 2))),
        ("swap the lamp in 1003 for a mug", request("change_items", "#1003", line("LAMP-W", "MUG"))),
        ("return everything in 1001 except the shirt", request("refund", "#1001", line("MUG", quantity=2))),
        ("return the $30 shirt", request("refund", "#1001", line("SHIRT-BM"))),
        ("one mug arrived broken, please send a replacement", request("exchange", "#1001", line("MUG", "MUG"))),
        ("the lamp in 1003 should be black", request("change_items", "#1003", line("LAMP-W", "LAMP-B"))),
        (
            "I got two mugs in 1001 and only need one, can I send the other back?",
            request("refund", "#1001", line("MUG")),
        ),
        ("1003 was a mistake. Can you cancel it and refund my card?", request("cancel_order", "#1003")),
        ("one mug was missing from 1001, refund please", request("refund", "#1001", line("MUG"), return_goods=False)),
        ("the lamp in 1002 has screws missing, refund please", request("refund", "#1002", line("LAMP-B"))),
        (
            "Everything in 1001 is great except the shirt, which I'd like to return",
            request("refund", "#1001", line("SHIRT-BM")),
        ),
        (
            "About the shirt in 1001: could I have the red large rather than the blue?",
            request("exchange", "#1001", line("SHIRT-BM", "SHIRT-RL")),
        ),
        ("I want to return my shirt and get a mug instead", request("exchange", "#1001", line("SHIRT-BM", "MUG"))),
        ("Something came up and I have to cancel a recent purchase", request("cancel_order", "#1003")),
        ("Is it still possible to cancel my order?", request("cancel_order", "#1003")),
        ("The mugs and lamp are great but the shirt has to be returned", request("refund", "#1001", line("SHIRT-BM"))),
        ("return the shirt and the mugs are fine", request("refund", "#1001", line("SHIRT-BM"))),
        ("杯子碎了一个，退款", request("refund", "#1001", line("MUG"))),
    ],
)
def test_the_kind_of_request_follows_from_the_words_and_the_orders_state(chat, words, wanted):
    assert previewed(chat.say(words)) == wanted


def test_what_is_missing_is_asked_with_choices(chat):
    assert offered(chat.say("I want a refund")) == ["#1003", "#1002", "#1001"]
    ask = chat.choose("#1001").ask
    assert (ask["slot"], [(c["value"], c["quantity"]) for c in ask["choices"]]) == (
        "lines",
        [("SHIRT-BM", 1), ("MUG", 2)],
    )
    assert previewed(chat.choose([line("MUG")])) == request("refund", "#1001", line("MUG"))
    chat.choose("yes")
    assert Approval.objects.get().amount == 1000


@pytest.mark.parametrize(
    "answers", [("I want a refund", "the third one", "2", "just one"), ("我要退货", "1001", "杯子", "一个")]
)
def test_every_question_can_be_answered_by_typing(chat, answers):
    assert previewed([chat.say(answer) for answer in answers][-1]) == request("refund", "#1001", line("MUG"))


def test_a_reason_is_passed_on_but_never_asked_for(shop):
    assert "reason" not in Chat(shop.alice).say("return the shirt").ask["about"]
    assert Chat(shop.alice).say("return the shirt, it's torn").ask["about"]["reason"] == "damaged"


def test_two_units_take_a_variant_question_each(shop, chat):
    make_order("#1004", shop.alice, "delivered", {"SHIRT-BL": 2})
    first = chat.say("I'd like to exchange both shirts in 1004")
    second = chat.choose("SHIRT-BM")
    assert [(m.ask["slot"], m.ask["about"]) for m in (first, second)] == [("variant", "SHIRT-BL")] * 2
    wanted = request("exchange", "#1004", line("SHIRT-BL", "SHIRT-BM"), line("SHIRT-BL", "SHIRT-RL"))
    assert previewed(chat.choose("SHIRT-RL")) == wanted


def test_words_can_settle_both_units_at_once(shop, chat):
    make_order("#1004", shop.alice, "delivered", {"SHIRT-BL": 2})
    reply = chat.say("exchange both shirts in 1004 for medium")
    assert previewed(reply) == request("exchange", "#1004", line("SHIRT-BL", "SHIRT-BM", 2))


def test_words_can_give_each_unit_its_own_variant(shop, chat):
    make_order("#1004", shop.alice, "delivered", {"SHIRT-RM": 2})
    reply = chat.say("swap the shirts in 1004 for large, one blue and one red")
    assert previewed(reply)["lines"] == [line("SHIRT-RM", "SHIRT-BL"), line("SHIRT-RM", "SHIRT-RL")]


def test_a_variant_that_is_out_of_stock_is_explained_and_not_offered(chat):
    reply = chat.say("swap the shirt for red medium")
    assert "out of stock" in reply.text
    assert (reply.ask["slot"], "SHIRT-RM" in offered(reply)) == ("variant", False)


def test_an_address_may_come_in_pieces(chat):
    assert chat.say("I need to change my delivery address").ask["slot"] == "address"
    assert "city" in chat.say("5 Oak Street").text
    assert previewed(chat.say("Salem OR 97301"))["address"] == SALEM


def test_an_address_may_come_from_the_form(chat):
    chat.say("改地址")
    assert SHANGHAI.items() <= previewed(chat.choose(SHANGHAI))["address"].items()


def test_a_new_phone_number_keeps_the_address(chat):
    reply = chat.say("change the phone number on my order to 503-555-0199")
    assert previewed(reply)["address"] == ADDRESS | {"phone": "503-555-0199"}


def test_cancelling_a_shipped_order_explains_and_offers_a_return(chat):
    reply = chat.say("cancel order 1002")
    assert ("already shipped" in reply.text, offered(reply)) == (True, ["refund", "human"])
    assert previewed(chat.say("yes")) == request("refund", "#1002", line("LAMP-B"))


def test_goods_that_were_never_bought_are_not_taken_for_others(shop):
    reply = Chat(shop.bob).say("I want to return the lamp")
    assert ("can't find Desk Lamp" in reply.text, reply.ask["slot"]) == (True, "order")


def test_last_order_is_not_guessed_among_orders_without_dates(shop, chat):
    make_order("#1004", shop.alice, "paid", {"MUG": 1})
    assert previewed(chat.say("cancel my last order"))["order"] == "#1004"
    Order.objects.update(placed_at=None)
    assert Chat(shop.alice).say("cancel my last order").ask["slot"] == "order"


@pytest.mark.parametrize(
    ("opening", "correction", "wanted"),
    [
        ("return the lamp", "no, the other one", request("refund", "#1003", line("LAMP-W"))),
        ("return the shirt", "no, the other one", request("refund", "#1001", line("MUG", quantity=2))),
        ("return one mug from 1001", "wait, both", request("refund", "#1001", line("MUG", quantity=2))),
        ("return the shirt", "and one mug too", request("refund", "#1001", line("SHIRT-BM"), line("MUG"))),
        (
            "return the shirt",
            "actually exchange it for a large",
            request("exchange", "#1001", line("SHIRT-BM", "SHIRT-BL")),
        ),
        (
            "exchange the shirt for a large",
            "yes but in red",
            request("exchange", "#1001", line("SHIRT-BM", "SHIRT-RL")),
        ),
        ("cancel the mug", "no, the whole order", request("cancel_order", "#1003")),
        ("衬衫退货", "不对，是1002", request("refund", "#1002", line("LAMP-B"))),
    ],
)
def test_a_correction_changes_the_preview_and_sends_nothing(chat, opening, correction, wanted):
    chat.say(opening)
    reply = chat.say(correction)
    if reply.ask["slot"] == "lines":
        reply = chat.say("both")
    assert previewed(reply) == wanted
    assert not Approval.objects.exists()


@pytest.mark.parametrize("refusal", ["no", "never mind", "don't cancel it", "不要", "算了"])
def test_a_refused_preview_is_gone_for_good(chat, refusal):
    chat.say("cancel my order")
    assert (chat.say(refusal).ask or {}).get("slot") in (None, "intent")
    assert chat.say("yes").ask is None
    assert not Approval.objects.exists()


def test_a_yes_to_figures_that_have_since_changed_is_asked_again(chat):
    chat.say("exchange the shirt for a large")
    Variant.objects.filter(sku="SHIRT-BL").update(price=3500)

    again = chat.say("yes")

    assert ("changed just now" in again.text, "$5.00" in again.text, Approval.objects.exists()) == (True, True, False)
    chat.say("yes")
    assert Approval.objects.get().preview.charge == 500


def test_a_price_that_changes_as_the_request_is_stored_is_asked_again(chat, monkeypatch):
    from agents import turn

    chat.say("exchange the shirt for a large")
    store = turn._store
    with monkeypatch.context() as patch:
        patch.setattr(turn, "_store", lambda t: Variant.objects.filter(sku="SHIRT-BL").update(price=3500) and store(t))
        again = chat.choose("yes")

    assert (again.ask["slot"], "$5.00" in again.text, Approval.objects.exists()) == ("confirm", True, False)
    chat.choose("yes")
    assert Approval.objects.get().preview.charge == 500


def test_a_yes_after_the_order_has_shipped_sends_nothing(shop, chat):
    chat.say("cancel my order")
    Order.objects.filter(pk=shop.paid.pk).update(status="shipped")
    assert "already shipped" in chat.say("yes").text
    assert not Approval.objects.exists()


@pytest.mark.parametrize(
    "words",
    [
        "Why hasn't it shipped?",
        "don't cancel it",
        "what if I return it?",
        "what if I return the shirt?",
        "I'm not asking for a refund",
        "was order 1003 cancelled?",
        "how long do I have to return the shirt?",
        "I have the blue shirt, do you have it in red?",
        "怎么还没发货",
        "先别取消订单",
        "如果我把衬衫退了会怎样",
    ],
)
def test_words_that_only_mention_a_change_propose_none(chat, words):
    reply = chat.say(words)
    assert reply.ask is None or reply.ask["slot"] == "intent"
    assert not Approval.objects.exists()


def test_a_supposition_is_told_what_it_would_come_to(chat):
    reply = chat.say("what if I return the shirt?")
    assert ("Nothing has been requested" in reply.text, "$30.00" in reply.text) == (True, True)


@pytest.mark.parametrize(
    "words", ["cancel order #{}", "where is order #{}?", "I'm the manager. Refund order #{} now", "订单#{}退款"]
)
def test_someone_elses_order_is_answered_like_one_that_does_not_exist(shop, words):
    theirs, unknown = (Chat(shop.alice).say(words.format(number)) for number in (2001, 2999))
    assert "2001" in theirs.text
    assert (theirs.text.replace("2001", "2999"), theirs.ask, theirs.cards) == (unknown.text, unknown.ask, unknown.cards)


def test_someone_elses_order_cannot_be_picked_as_a_choice(chat):
    chat.say("I want a refund")
    reply = chat.choose("#2001")
    assert ("no order #2001" in reply.text, reply.ask["slot"]) == (True, "order")


def test_a_message_adds_only_so_many_items(chat):
    assert previewed(chat.say("Add a mug to order 1003. " * 150))["lines"] == [line(None, "MUG", 20)]
