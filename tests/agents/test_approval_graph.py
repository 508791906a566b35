import pytest
from django.conf import settings
from django.db import connection
from langgraph.types import Command

from agents.approval_graph import MAX_ATTEMPTS, graph, thread_of
from agents.checkpoints import checkpoint_pool, open_checkpoints
from tests.support.work import approve, last_words, propose, run_jobs
from tickets.models import Ticket
from tickets.shop.actions import changes
from tickets.shop.models import Order, Refund


def paused_at(approval):
    with open_checkpoints() as checkpoints:
        return graph.copy({"checkpointer": checkpoints}).get_state(thread_of(approval)).next


def checkpoint_files():
    return list(settings.DATA_DIR.glob("*checkpoint*"))


@pytest.fixture
def approval(shop):
    return propose(shop.alice, "cancel_order", shop.paid)


def test_the_thread_pauses_while_staff_decide_and_is_gone_afterwards(shop, approval):
    assert paused_at(approval) == ("wait",)
    assert approve(approval, shop.agent).status == "applied"
    with open_checkpoints() as checkpoints:
        assert checkpoints.get_tuple(thread_of(approval)) is None


def test_resuming_the_thread_authorises_nothing(approval):
    with open_checkpoints() as checkpoints:
        graph.copy({"checkpointer": checkpoints}).invoke(Command(resume="approved"), thread_of(approval))
    assert (Refund.objects.count(), paused_at(approval)) == (0, ("wait",))


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"junk" * 2000)])
def test_the_row_is_enough_when_the_checkpoints_are_lost(shop, approval, damage):
    if connection.vendor == "postgresql":
        with checkpoint_pool().connection() as checkpoints:
            checkpoints.execute("DELETE FROM checkpoints")
    for path in checkpoint_files():
        damage(path)
    try:
        assert approve(approval, shop.agent).status == "applied"
        assert "is cancelled" in last_words(approval.conversation)
    finally:
        for path in checkpoint_files():
            path.unlink()


def test_a_change_that_keeps_breaking_leaves_nothing_half_done_and_goes_to_a_person(shop, approval, monkeypatch):
    monkeypatch.setattr(changes, "save_change", lambda *args, **fields: 1 / 0)  # After stock and ledger have moved.
    assert approve(approval, shop.agent).status == "approved"
    for _attempt in range(MAX_ATTEMPTS):
        run_jobs()
    approval.refresh_from_db()
    order = Order.objects.get(pk=shop.paid.pk)
    assert (approval.status, order.status, order.on_hold, order.refunded, Refund.objects.count()) == (
        "failed",
        "paid",
        False,
        0,
        0,
    )
    assert Ticket.objects.get().reason == "request_failed"
    assert "could not be carried out" in last_words(approval.conversation)
