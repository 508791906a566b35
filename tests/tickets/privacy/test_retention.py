from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.support.work import Chat, approve, propose, run_jobs
from tickets.conversations.attachments import receive_attachment
from tickets.conversations.feedback import ask_for_person
from tickets.conversations.transcript import start_conversation
from tickets.knowledge.gaps import record_question
from tickets.knowledge.models import Gap
from tickets.models import Alert, Attachment, Conversation, Desk, Message, Trace
from tickets.privacy import retention


@pytest.fixture
def chat(shop):
    chat = Chat(shop.alice)
    chat.say("hello")
    receive_attachment(chat.conversation, "a", SimpleUploadedFile("scan.pdf", b"%PDF-"), "")
    record_question(chat.conversation, "do you sell hats")
    return chat


@pytest.fixture
def sweep_after(monkeypatch):
    def sweep(days, **periods):
        Desk(**periods).save()
        later = timezone.now() + timedelta(days=days)
        with monkeypatch.context() as clock:
            clock.setattr(timezone, "now", lambda: later)
            batches = [retention.forget_a_batch() for _ in range(4)]
            run_jobs()
        assert batches[-1] == 0
        return batches

    return sweep


def counts():
    return [model.objects.count() for model in (Conversation, Attachment, Trace, Gap)]


def test_by_default_only_old_alerts_and_expired_sessions_go(shop, chat, client, sweep_after):
    client.force_login(shop.agent)
    ask_for_person(chat.conversation.pk)
    waiting = propose(shop.bob, "cancel_order", shop.bobs)
    sweep_after(3650)
    assert counts() == [2, 1, 1, 1]
    assert ([alert.approval for alert in Alert.objects.all()], Session.objects.count()) == ([waiting], 0)


@pytest.mark.parametrize(
    ("period", "left"),
    [
        ("conversation_days", [0, 0, 0, 0]),
        ("attachment_days", [1, 0, 1, 1]),
        ("trace_days", [1, 1, 0, 1]),
        ("question_days", [1, 1, 1, 0]),
    ],
)
def test_each_period_deletes_its_own_kind_once_it_is_over(chat, sweep_after, period, left):
    file = Attachment.objects.get().file.name
    sweep_after(29, **{period: 30})
    assert counts() == [1, 1, 1, 1]
    sweep_after(31, **{period: 30})
    assert (counts(), default_storage.exists(file)) == (left, bool(left[1]))


def test_a_deleted_file_leaves_a_line_that_the_assistant_does_not_answer(chat, sweep_after):
    sweep_after(31, attachment_days=30)
    chat.say("thanks")
    assert not Message.objects.filter(text="scan.pdf").exists()
    assert Trace.objects.count() == 2


def test_open_work_stays_and_a_decided_request_outlives_its_conversation(shop, chat, sweep_after):
    ask_for_person(chat.conversation.pk)
    waiting = propose(shop.bob, "cancel_order", shop.bobs)
    decided = approve(propose(shop.alice, "refund", shop.delivered, amount=100), shop.owner)
    assert decided.conversation.messages.exists()
    sweep_after(31, conversation_days=30)
    decided.refresh_from_db()
    assert set(Conversation.objects.all()) == {chat.conversation, waiting.conversation, decided.conversation}
    assert (decided.customer, decided.amount, decided.conversation.messages.count()) == (shop.alice, 100, 0)


def test_a_backlog_goes_in_short_batches(shop, sweep_after):
    for _ in range(60):
        start_conversation(shop.bob)
    assert sweep_after(31, conversation_days=30) == [25, 25, 10, 0]
