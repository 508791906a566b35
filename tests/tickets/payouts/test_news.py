"""What Stripe says later, by webhook or when asked."""

from itertools import permutations

import pytest
from django.utils import timezone

from tests.support.stripe_shop import ledger, post_event, refund_of, times_told
from tests.support.work import approve, propose, run_jobs
from tickets.actors import Actor
from tickets.fulfilment import receive_return
from tickets.models import AuditEntry, Job, Ticket
from tickets.payouts import look_up_later, mark_refund_failed, mark_refund_sent, refunds_to_check, release_refund
from tickets.payouts.routing import set_route
from tickets.payouts.waking import start_due_reconciliations
from tickets.shop.models import Order, Reconciliation, Refund, Return, Shop
from tickets.shop.routes.stripe import Stripe


@pytest.fixture
def deliver(client, stripe):
    def deliver(*events):
        for event in events or list(stripe.events.values()):
            assert post_event(client, stripe, event).status_code == 200
            run_jobs()

    return deliver


def reconcile_now():
    Reconciliation.objects.update(due_at=timezone.now())
    start_due_reconciliations()
    run_jobs()


def stages_told():
    return [times_told(words) for words in ("with the payment provider", "has been sent. It", "failed. A person")]


def test_a_pending_refund_is_not_called_sent_until_it_is(shop, stripe, payment, deliver):
    stripe.new_refunds_are = "pending"
    refund = refund_of(shop)
    deliver()
    assert (ledger(), stages_told()) == ([(3000, "submitted")], [1, 0, 0])
    stripe.move_refund(refund.reference, "succeeded")
    deliver()
    assert (ledger(), stages_told()) == ([(3000, "settled")], [1, 1, 0])


@pytest.mark.parametrize("first", ["pending", "requires_action", "succeeded"])
@pytest.mark.parametrize("end", ["failed", "canceled"])
def test_a_refund_that_fails_days_later_gives_staff_a_ticket(shop, stripe, payment, deliver, first, end):
    stripe.new_refunds_are = first
    refund = refund_of(shop)
    assert [each.doubt for each in refunds_to_check()] == ["needs_customer"] * (first == "requires_action")
    stripe.forget_keys()
    stripe.move_refund(refund.reference, end)
    deliver()
    assert (ledger(), stages_told()[2], refunds_to_check().count()) == ([(3000, "failed")], 1, 0)
    assert "expired_or_canceled_card" in Ticket.objects.get(reason="refund_failed").summary
    assert len(stripe.refunds) == 1


def test_a_refund_that_fails_at_once_can_be_asked_for_again(shop, stripe, payment):
    stripe.new_refunds_are = "failed"
    refund_of(shop)
    stripe.new_refunds_are = "succeeded"
    refund_of(shop)
    assert (ledger(), stages_told()) == ([(3000, "failed"), (3000, "settled")], [0, 1, 1])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_webhooks_in_any_order_and_twice_give_the_same_ledger(shop, stripe, payment, deliver, order):
    stripe.new_refunds_are = "pending"
    refund = refund_of(shop)
    stripe.move_refund(refund.reference, "succeeded")
    stripe.move_refund(refund.reference, "failed")
    by_status = {e["data"]["object"]["status"]: e for e in stripe.events.values() if e["type"].startswith("refund")}
    deliver(*[list(by_status.values())[place] for place in order * 2])
    assert (ledger(), stages_told()) == ([(3000, "failed")], [1, 0, 1])
    assert AuditEntry.objects.filter(event="refund_failed").count() == 1


def test_a_webhook_that_beats_the_reply_is_not_lost(shop, stripe, payment, deliver, monkeypatch):
    stripe.new_refunds_are, send = "pending", Stripe.send

    def slow_reply(*arguments):
        transfer = send(*arguments)
        stripe.move_refund(transfer.id, "succeeded")
        deliver()
        return transfer

    monkeypatch.setattr(Stripe, "send", slow_reply)
    refund_of(shop)
    assert (ledger(), stages_told(), stripe.paid_out(payment)) == ([(3000, "settled")], [1, 1, 0], [3000])


@pytest.mark.parametrize("signing", [{"secret": "whsec_other"}, {"age": 301}])
def test_a_webhook_needs_a_fresh_and_true_signature(client, stripe, payment, signing):
    stripe.refund(payment, 100)
    event = next(iter(stripe.events.values()))
    assert post_event(client, stripe, event, **signing).status_code == 400
    body, headers = stripe.signed(event)
    for changed, sent in (
        (body + " ", headers),
        (body, {}),
        (b"\xff", headers),
        (body, {"Stripe-Signature": "t=é,v1"}),
    ):
        assert client.post("/webhooks/stripe", changed, "application/json", headers=sent).status_code == 400
    assert not Job.objects.exists()


def test_without_a_secret_there_is_no_webhook(client, stripe, payment, settings):
    settings.STRIPE_WEBHOOK_SECRET = ""
    assert post_event(client, stripe, {"type": "refund.created"}, secret="").status_code == 404


def test_news_of_other_payments_is_accepted_and_ignored(client, stripe, payment):
    stripe.refund(stripe.add_payment(700))
    assert [post_event(client, stripe, event).status_code for event in stripe.events.values()] == [200, 200]
    assert not Job.objects.exists()


def test_reconciliation_stands_in_for_missed_webhooks(shop, stripe, payment):
    stripe.move_refund(refund_of(shop).reference, "failed")
    stripe.refund(payment, 500)
    for _ in range(101):
        stripe.refund(stripe.add_payment(100))
    stripe.read_faults.append("unavailable")
    reconcile_now()
    assert "Service unavailable" in Reconciliation.objects.get(read_at=None).problem
    reconcile_now()
    assert (ledger(), Reconciliation.objects.get().problem) == ([(3000, "failed"), (500, "settled")], "")
    start_due_reconciliations()
    assert not Job.objects.exists()


def test_a_pending_refund_is_asked_about_even_when_its_events_have_expired(shop, stripe, payment):
    stripe.new_refunds_are = "pending"
    stripe.move_refund(refund_of(shop).reference, "succeeded")
    stripe.events.clear()
    reconcile_now()
    assert ledger() == [(3000, "settled")]


def test_a_dashboard_refund_enters_the_ledger_and_sends_waiting_requests_back(shop, stripe, payment, deliver):
    approval = propose(shop.alice, "refund", shop.delivered, amount=1000)
    outside = stripe.refund(payment, 2000)
    deliver()
    deliver()
    approval.refresh_from_db()
    assert (ledger(), approval.revision, approval.changes) == ([(2000, "settled")], 2, {"refunded": [0, 2000]})
    approve(approval, shop.owner)
    stripe.move_refund(outside["id"], "failed")
    deliver()
    assert (ledger(), Ticket.objects.get().reason) == ([(2000, "failed"), (1000, "settled")], "refund_failed")


def test_a_dashboard_refund_that_nobody_heard_of_stops_the_payout(shop, stripe, payment):
    outside = stripe.refund(payment, 2000)
    refund = refund_of(shop, 2000)
    assert (refund.held, refund.doubt, refund.doubt_detail) == (True, "duplicate", f"{outside['id']} ($20.00)")
    assert (ledger(), stripe.paid_out(payment)) == ([(2000, "reserved"), (2000, "settled")], [2000])
    release_refund(refund, Actor.of(shop.supervisor))
    run_jobs()
    assert stripe.paid_out(payment) == [2000, 2000]


@pytest.mark.parametrize(
    ("ours", "theirs", "rows"),
    [(2000, 2000, [2000]), (3000, 3000, [3000]), (5000, 5000, [5000]), (3000, 5000, [3000, 2000]), (5000, 100, [5000])],
)
def test_a_dashboard_refund_that_a_supervisor_says_is_ours_counts_once(shop, stripe, payment, ours, theirs, rows):
    outside = stripe.refund(payment, theirs)
    mark_refund_sent(refund_of(shop, ours), Actor.of(shop.supervisor), f"{outside['id']}, the rest by transfer")
    run_jobs()
    assert (ledger(), stripe.paid_out(payment)) == ([(amount, "settled") for amount in rows], [theirs])


def test_a_refund_that_no_longer_fits_is_never_sent_and_gives_way(shop, stripe, payment):
    stripe.refund(payment, 4000)
    refund = refund_of(shop)
    release_refund(refund, Actor.of(shop.supervisor))
    run_jobs()
    assert refunds_to_check().get().held
    mark_refund_failed(refund, Actor.of(shop.supervisor), "Refunded in the dashboard")
    run_jobs()
    assert (ledger(), stripe.paid_out(payment)) == ([(3000, "failed"), (4000, "settled")], [4000])


def import_refund(order, amount):
    order.refunds.create(amount=amount, status="settled", imported=True)
    Order.objects.filter(pk=order.pk).update(refunded=Order.objects.get(pk=order.pk).refunded + amount)


def test_refunds_that_an_import_has_stated_are_not_counted_again(shop, stripe, payment):
    for amount in (500, 700):
        stripe.refund(payment, amount)
    import_refund(shop.delivered, 1500)
    refund_of(shop)
    assert sorted(ledger()) == [(amount, "settled") for amount in (300, 500, 700, 3000)]


def test_a_dashboard_refund_made_while_ours_waited_holds_it_though_a_file_told_first(shop, stripe, payment):
    Shop.objects.update(refunds_wait_for_goods=True)
    approve(propose(shop.alice, "refund", shop.delivered, lines=[{"sku": "MUG"}]), shop.owner)
    stripe.refund(payment, 900)["created"] += 60
    import_refund(shop.delivered, 900)
    receive_return(Return.objects.get(), Actor.of(shop.agent))
    run_jobs()
    assert (refunds_to_check().get().doubt, stripe.paid_out(payment)) == ("duplicate", [900])


def test_what_staff_paid_in_the_dashboard_on_the_manual_route_is_not_counted_again(shop, stripe):
    payment, refund = stripe.add_payment(5000), refund_of(shop, 1000)
    stripe.refund(payment, 1000)
    mark_refund_sent(refund, Actor.of(shop.agent), "done in Stripe")
    stripe.refund(payment, 1000)
    set_route(shop.delivered.pk, Actor.of(shop.owner), "stripe", payment)
    for _ in range(2):
        look_up_later(Order.objects.get(route="stripe"))
        run_jobs()
        assert list(Refund.objects.values_list("amount", "imported")) == [(1000, False), (1000, True)]


def test_a_signature_that_is_not_ascii_is_refused_like_any_other(client, settings, db):
    settings.STRIPE_WEBHOOK_SECRET = "whsec_test"
    answer = client.post("/webhooks/stripe", "{}", "application/json", headers={"Stripe-Signature": "t=1,v1=é"})
    assert answer.status_code == 400
