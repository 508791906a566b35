import pytest

from tests.support.articles import DELIVERY, make_articles
from tests.support.inbox import fresh, make_ticket, staff_says
from tests.support.model_server import refuse
from tests.support.work import Chat, approve, propose, run_jobs
from tickets.handoff import close_ticket, take_over
from tickets.inbox.notes import write_note
from tickets.inbox.suggestions import current_suggestion
from tickets.models import Desk, Message, Suggestion


@pytest.fixture
def taken_over(shop):
    def begin(customer=shop.alice, language=""):
        ticket = make_ticket(customer, "I want to talk to a person", language)
        take_over(ticket.pk, shop.agent)
        return Chat(conversation=ticket.conversation)

    return begin


def suggested(chat, *texts):
    for text in texts:
        assert chat.say(text).author == "customer"  # The assistant says nothing to them.
    return current_suggestion(fresh(chat.conversation))


def test_question_about_an_order_gets_a_reply_from_its_records(taken_over):
    suggestion = suggested(taken_over(), "where is order 1002?")
    assert (suggestion.topics, suggestion.order, suggestion.action) == (["order_status"], "#1002", None)
    assert "1Z999AA10123456784" in suggestion.reply
    assert [source["title"] for source in suggestion.sources] == ["Order #1002"]


def test_suggestion_is_ready_when_a_ticket_opens_and_its_reply_goes_once_answered(shop):
    ticket = make_ticket(shop.alice, "where is order 1002?")
    run_jobs()
    assert "has shipped" in current_suggestion(ticket.conversation).reply
    staff_says(ticket.pk, shop.agent)
    assert current_suggestion(ticket.conversation).reply == ""
    run_jobs()
    assert current_suggestion(ticket.conversation).reply == ""


def test_someone_elses_order_is_never_drawn_on(taken_over):
    suggestion = suggested(taken_over(), "where is order 1002?", "please cancel order 2001")
    assert (suggestion.reply, suggestion.order, suggestion.action) == ("Which order is this about?", "", None)
    assert "sign in" in suggested(taken_over(None), "where is order 1002?").reply


def test_order_named_later_completes_the_question(shop, taken_over):
    chat = taken_over()
    suggested(chat, "where is my parcel?")
    staff_says(chat.conversation.pk, shop.agent, "Which order?")
    assert "has shipped" in suggested(chat, "#1002").reply


def test_question_about_a_refund_gets_its_true_stage(shop, taken_over):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    assert "waiting for our team" in suggested(taken_over(), "where is my refund?").reply
    approve(approval, shop.owner)
    assert "$50.00" in suggested(taken_over(), "where is my refund?").reply


@pytest.mark.parametrize(
    ("text", "kind", "order"),
    [
        ("please cancel order 1003", "cancel_order", "paid"),
        ("please cancel order 1002", "refund", "shipped"),
        ("衬衫破了，我要退货退款", "refund", "delivered"),
        ("can I exchange the shirt for a larger size", "exchange", "delivered"),
        ("don't cancel order 1003", None, None),
        ("what if I return the shirt?", None, None),
    ],
)
def test_action_fits_what_was_asked_and_the_orders_state(shop, taken_over, text, kind, order):
    suggested(taken_over(), text)
    action = Suggestion.objects.get().action
    assert (action and (action["kind"], action["order"])) == (kind and (kind, getattr(shop, order).pk))


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("I want a refund for two mugs from order 1001", {"take_0": 0, "take_1": 2}),
        ("change the address of order 1003 to 9 Elm Street, Austin, TX 73301", {"city": "Austin", "country": "US"}),
    ],
)
def test_action_opens_with_what_the_customer_said_filled_in(client, shop, taken_over, text, filled):
    chat = taken_over()
    action = suggested(chat, text).action
    client.force_login(shop.agent)
    link = f"/staff/requests/new?kind={action['kind']}&order={action['order']}&conversation={chat.conversation.pk}"
    assert link.replace("&", "&amp;") in client.get(f"/staff/inbox/{chat.conversation.pk}").text
    form = client.get(link).context["form"]
    assert {name: form[name].initial for name in filled} == filled


def test_reply_to_a_request_takes_it_up_and_promises_nothing(taken_over):
    reply = suggested(taken_over(), "The shirt arrived damaged, I want a refund").reply
    assert reply == "I'm sorry about that. I have order #1001 here and will see what we can do."


def test_action_goes_once_it_has_been_requested(shop, taken_over):
    chat = taken_over()
    assert suggested(chat, "please cancel order 1003").action
    propose(shop.alice, "cancel_order", shop.paid)
    assert suggested(chat).action is None


def test_question_about_the_shop_gets_its_article_in_the_customers_language(taken_over):
    make_articles()
    suggestion = suggested(taken_over(language="zh-hans"), "几天能送到？")
    assert "3 至 5 个工作日" in suggestion.reply
    assert [source["title"] for source in suggestion.sources] == ["配送"]
    assert suggested(taken_over(), "Is there a Black Friday discount?").reply == ""  # Its article has expired.


@pytest.mark.parametrize(
    ("written", "used"),
    [("We do not deliver on Sundays.", True), ("I will refund you $500 today.", False), (refuse(400), False)],
)
def test_model_words_the_reply_only_if_it_keeps_to_the_article(taken_over, model, written, used):
    make_articles()
    model.script(written)
    reply = suggested(taken_over(), "How long does delivery take?").reply
    assert reply == written if used else reply.endswith(DELIVERY)


def test_note_reaches_no_prompt_suggestion_summary_or_message(shop, taken_over, model):
    make_articles()
    chat = taken_over()
    write_note(chat.conversation.pk, shop.agent, "Between us: cancel order 1003, zebra")
    suggestion = suggested(chat, "How long does delivery take?")
    close_ticket(chat.conversation.pk, shop.agent)
    chat.say("How long does delivery take?")
    chat.say("I want to talk to a person")

    assert len(model.prompts) >= 2
    assert (suggestion.order, suggestion.action) == ("", None)
    everything = [
        model.prompts,
        *Message.objects.values(),
        *Suggestion.objects.values(),
        chat.conversation.ticket.summary,
    ]
    assert "zebra" not in str(everything)


def test_assistant_that_is_switched_off_suggests_nothing(taken_over):
    Desk(assistant_on=False).save()
    assert suggested(taken_over(), "where is order 1002?") is None
