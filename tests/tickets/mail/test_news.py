import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from tests.support.work import Chat, approve, propose, run_jobs
from tickets.conversations.feedback import note_seen
from tickets.conversations.replies import Reply
from tickets.conversations.transcript import announce, locked_conversation, post, start_conversation
from tickets.inbox.notes import write_note
from tickets.mail.news import mail_unread_news
from tickets.models import Unread
from tickets.tokens import issue_token


@pytest.fixture
def conversation(shop, mail_server):
    return start_conversation(shop.alice)


def reply(conversation, staff, text):
    with locked_conversation(conversation.pk) as locked:
        return post(locked, "staff", Reply(text), staff=staff)


def sweep(mail_server, *, due=True):
    if due:
        Unread.objects.update(due_at=timezone.now())
    mail_unread_news()
    run_jobs()
    return [letter.get_content() for letter in mail_server.letters]


def poll(conversation):
    client = Client(headers={"Authorization": f"Bearer {issue_token('client')}"})
    assert client.get(f"/api/v1/conversations/{conversation.pk}/messages").json()["items"]


def test_replies_go_in_one_letter_after_the_delay_and_notes_never(conversation, shop, mail_server, settings):
    settings.PUBLIC_URL = "http://desk.example"
    reply(conversation, shop.agent, "It ships today.")
    write_note(conversation.pk, shop.agent, "A difficult customer.")
    assert sweep(mail_server, due=False) == []
    Unread.objects.update(due_at=timezone.now())
    reply(conversation, shop.agent, "By UPS.")
    [letter] = sweep(mail_server, due=False)
    assert letter.index("It ships today.") < letter.index("By UPS.") < letter.index("http://desk.example/chat/")
    assert "difficult" not in letter
    assert sweep(mail_server) == [letter]
    assert mail_server.recipients == ["alice@example.com"]


def test_what_the_customer_has_seen_is_left_out(conversation, shop, mail_server):
    note_seen(conversation.pk, reply(conversation, shop.agent, "First").seq)
    Unread.objects.update(due_at=timezone.now())
    reply(conversation, shop.agent, "Second")
    assert sweep(mail_server, due=False) == []
    [letter] = sweep(mail_server)
    assert "Second" in letter
    assert "First" not in letter


def test_decision_is_mailed_in_the_conversations_language(shop, mail_server):
    shop.alice.language = "zh-hans"
    approve(propose(shop.alice, "cancel_order", shop.paid), shop.owner)
    [letter] = sweep(mail_server)
    assert "#1003" in letter
    assert "批准" in letter
    assert "/chat/?lang=zh-hans" in letter
    assert "对话" in mail_server.letters[0]["Subject"]


def test_decision_announced_in_two_conversations_is_news_once(conversation, shop, mail_server):
    other = start_conversation(shop.alice)
    for text in ("Approved.", "Sent."):
        for each in (conversation, other):
            announce(each, Reply(text))
    note_seen(other.pk, 1)
    [letter] = sweep(mail_server)
    assert (letter.count("Approved."), letter.count("Sent.")) == (0, 1)


def test_routine_turn_leaves_nothing_to_mail(shop, mail_server):
    assert Chat(shop.alice).say("Where is my order?").final
    assert not Unread.objects.exists()


def test_visitor_gets_no_mail_and_leaves_no_rows(shop, mail_server):
    reply(start_conversation(None), shop.agent, "Hello")
    assert sweep(mail_server) == []
    assert not Unread.objects.exists()


def test_nothing_piles_up_without_a_mail_server(shop):
    reply(start_conversation(shop.alice), shop.agent, "Hello")
    assert not Unread.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_api_client_that_polls_shows_replies_itself_but_a_decision_is_still_mailed(conversation, shop, mail_server):
    announce(conversation, Reply("Approved."))
    reply(conversation, shop.agent, "Anything else?")
    poll(conversation)
    [letter] = sweep(mail_server)
    assert "Approved." in letter
    assert "Anything else?" not in letter


@pytest.mark.django_db(transaction=True)
def test_program_that_reads_a_browsers_conversation_does_not_stop_its_mail(conversation, shop, mail_server):
    note_seen(conversation.pk, reply(conversation, shop.agent, "First").seq)
    reply(conversation, shop.agent, "Second")
    poll(conversation)
    assert len(sweep(mail_server)) == 1


def test_idle_sweep_is_one_query_that_scans_no_conversations(db, django_assert_num_queries):
    with django_assert_num_queries(1) as asked:
        mail_unread_news()
    if connection.vendor == "sqlite":
        plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {asked[0]['sql']}").fetchall()
        assert all(step[-1].startswith("SEARCH") for step in plan)
