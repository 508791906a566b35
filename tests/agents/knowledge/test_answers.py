import pytest

from tests.support.articles import DELIVERY, RETURNS, make_articles, write_article
from tests.support.work import Chat
from tickets.knowledge.models import Gap
from tickets.models import Ticket


@pytest.fixture
def chat(shop):
    make_articles()
    return Chat()


def offered(message):
    return [choice["value"] for choice in message.ask["choices"]]


def test_a_visitor_gets_the_passage_and_a_link_that_works(chat, client):
    reply = chat.say("How long does delivery take?")
    [card] = reply.cards
    assert DELIVERY in reply.text
    assert "UPS" not in reply.text
    assert (card["type"], card["title"]) == ("source", "Delivery")
    assert DELIVERY in client.get(card["link"]).text


def test_a_chinese_customer_gets_the_translation(chat):
    assert "顺丰" in chat.say("你们发什么快递").text


def test_a_short_follow_up_stays_with_the_article(chat):
    chat.say("Which carriers do you use?")
    assert "SF Express" in chat.say("and for China?").text


def test_an_article_answers_what_would_otherwise_be_off_topic(chat):
    assert "vinegar" in chat.say("descaling a kettle with vinegar").text


def test_an_article_that_names_a_product_does_not_take_questions_about_it(chat):
    write_article("Cleaning a desk lamp", "Wipe the desk lamp with a dry cloth.")
    for text in ("desk lamp", "tell me about the desk lamp", "how much is the desk lamp?"):
        assert Chat().say(text).cards[0]["type"] == "product"
    assert "dry cloth" in chat.say("how do I clean the desk lamp").text


def test_with_no_match_there_is_no_guess_and_a_person_is_offered(chat):
    reply = chat.say("Do you have a student discount?")
    assert (reply.cards, offered(reply)) == ([], ["human"])
    assert Gap.objects.get().questions.get().text == "Do you have a student discount?"
    chat.say("yes")
    assert Ticket.objects.filter(pk=chat.conversation.pk).exists()


def test_an_expired_best_match_is_not_quoted(chat):
    reply = chat.say("Do you have a Black Friday sale?")
    assert "25%" not in reply.text
    assert "out of date" in reply.text
    assert (reply.cards, offered(reply)) == ([], ["human"])
    assert Gap.objects.get().expired_article.title == "Black Friday sale"


def test_the_same_question_is_grouped_across_wordings_and_languages(chat):
    for text in (
        "Do you have a student discount?",
        "is there a discount for students",
        "学生有折扣吗",
        "Do you take Alipay?",
    ):
        Chat().say(text)
    assert [gap.questions.count() for gap in Gap.objects.order_by("pk")] == [3, 1]


def test_a_second_unanswered_question_hands_over_and_is_still_recorded(chat):
    chat.say("Do you have a student discount?")
    chat.say("Do you take Alipay?")
    assert Ticket.objects.exists()
    assert Gap.objects.count() == 2


@pytest.mark.parametrize("words", ["can I return something that's unused?", "没用过的东西能退吗"])
def test_a_visitors_general_question_needs_no_sign_in(chat, words):
    assert RETURNS in chat.say(words).text


def test_a_visitor_who_wants_more_than_the_article_can_go_on_but_an_ok_starts_nothing(chat):
    assert offered(chat.say("can I return the shirt?")) == ["refund"]
    assert chat.choose("refund").ask["slot"] == "sign_in"
    other = Chat()
    other.say("can I return the shirt?")
    assert other.say("ok").ask is None


@pytest.mark.parametrize(
    "words",
    [
        "can I return my order?",
        "I want to return the shirt",
        "when will my package arrive",
        "has it shipped?",
        "我的快递什么时候到",
    ],
)
def test_a_visitors_own_order_still_needs_a_sign_in(chat, words):
    assert chat.say(words).ask["slot"] == "sign_in"


def test_a_customer_gets_the_rule_when_they_ask_for_it_and_otherwise_the_request(chat, shop):
    assert RETURNS in Chat(shop.alice).say("I got a shirt, what are the rules for returning it?").text
    assert Chat(shop.alice).say("can I return the shirt?").ask["slot"] == "confirm"


def test_an_article_answers_after_talk_of_a_product(chat):
    chat.say("how much is the desk lamp?")
    assert "2-year" in chat.say("does the kettle have a warranty?").text
