"""A desk with one of everything that matters, and the check that it is all still there."""

from django.core.files.base import ContentFile

from agents.approval_graph import graph, thread_of
from agents.checkpoints import open_checkpoints
from tests.support.shop import make_shop
from tests.support.work import approve, last_words, propose, run_jobs
from tickets.actors import Actor
from tickets.conversations.attachments import receive_attachment
from tickets.conversations.replies import Reply
from tickets.conversations.transcript import locked_conversation, post, start_conversation
from tickets.handoff import open_ticket
from tickets.inbox.search import search_conversations
from tickets.knowledge.models import Article
from tickets.models import Approval, Attachment, AuditEntry, Message, Staff, Ticket
from tickets.payouts import mark_refund_sent
from tickets.shop.models import Order, Refund

RECEIPT = b"%PDF-1.4\n%%EOF\n"


def live_in_desk():
    shop = make_shop()
    approve(propose(shop.alice, "refund", shop.delivered, amount=1200), shop.owner)
    mark_refund_sent(Refund.objects.get(), Actor.of(shop.owner), "transfer-7")
    conversation = start_conversation(shop.bob)
    receive_attachment(conversation, "1", ContentFile(RECEIPT, "receipt.pdf"), "127.0.0.1")
    with locked_conversation(conversation.pk) as locked:
        post(locked, Message.Author.STAFF, Reply("Your parcels are insured. 包裹已投保。"), staff=shop.agent)
        open_ticket(locked, Ticket.Reason.ASKED, "Wants an invoice")
    Article.objects.create(title="Returns", body="You can return unused items within 30 days.")
    propose(shop.alice, "cancel_order", shop.paid)
    return shop


def check_contents():
    assert dict(Order.objects.values_list("number", "refunded")) == {"#1001": 1200, "#1002": 0, "#1003": 0, "#2001": 0}
    assert list(Refund.objects.values_list("amount", "status", "reference")) == [(1200, "settled", "transfer-7")]
    assert AuditEntry.objects.filter(event="refund_sent", amount=1200).count() == 1
    assert "30 days" in Article.objects.get(title="Returns").body
    with Attachment.objects.get().file.open() as file:
        assert file.read() == RECEIPT
    ticket = Ticket.objects.get(summary="Wants an invoice")
    assert [[hit.conversation_id for hit in search_conversations(words)] for words in ("parcel", "投保")] == [
        [ticket.pk]
    ] * 2


def approve_the_waiting_request():
    run_jobs()
    approval = Approval.objects.get(status="pending")
    with open_checkpoints() as checkpoints:
        assert graph.copy({"checkpointer": checkpoints}).get_state(thread_of(approval)).next == ("wait",)
    assert approve(approval, Staff.objects.get(role="owner")).status == "applied"
    assert "#1003 is cancelled" in last_words(approval.conversation)
    assert Refund.objects.get(key=approval.key).amount == 5000
