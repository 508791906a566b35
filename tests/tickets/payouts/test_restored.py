"""The ledger goes back to an earlier state, as after a restore, while Stripe keeps its books and forgets its keys."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from tests.support.stripe_shop import a_minute_passes, ledger, refund_of
from tests.support.work import approve, propose, run_jobs
from tickets.actors import Actor
from tickets.approvals.decide import edit_request
from tickets.payouts import (
    hold_open_payouts,
    look_up_later,
    mark_refund_sent,
    refunds_to_check,
    refunds_to_pay,
    release_refund,
)
from tickets.payouts.stages import hold
from tickets.shop.actions import RefundOrder
from tickets.shop.errors import Conflict, Forbidden
from tickets.shop.models import Order, Refund


@contextmanager
def lost_in_a_restore(stripe):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    stripe.forget_keys()
    hold_open_payouts()
    run_jobs()


def hear_from_stripe():
    look_up_later(Order.objects.get(route="stripe"))
    run_jobs()


def test_a_held_manual_refund_is_not_listed_to_pay_until_a_supervisor_releases_it(shop):
    refund = refund_of(shop)
    assert (hold_open_payouts(), hold_open_payouts()) == (1, 0)
    assert (refunds_to_pay().count(), refunds_to_check().get().doubt) == (0, "restored")
    with pytest.raises(Forbidden):
        release_refund(refund, Actor.of(shop.agent))
    with pytest.raises(Forbidden):
        mark_refund_sent(refund, Actor.of(shop.agent), "BANK-1")
    release_refund(refund, Actor.of(shop.supervisor))
    assert (refunds_to_pay().count(), refunds_to_check().count()) == (1, 0)
    with pytest.raises(Conflict):
        release_refund(refund, Actor.of(shop.supervisor))


def test_a_refund_that_was_held_already_also_warns_that_it_may_have_been_paid_since(shop):
    refund = refund_of(shop)
    hold(refund, Refund.Doubt.TOO_LARGE, "$30.00 > $20.00")
    assert hold_open_payouts() == 1
    refund.refresh_from_db()
    assert refund.doubt == "restored"
    assert refund.doubt_detail == "This is more than is left of the payment. $30.00 > $20.00"


@pytest.mark.parametrize("fault", ["rate_limit", "timeout_before"])
def test_a_held_refund_is_sent_only_once_released(shop, stripe, payment, fault):
    stripe.faults.append(fault)
    refund = refund_of(shop)
    hold_open_payouts()
    run_jobs()
    assert (stripe.paid_out(payment), refunds_to_check().get()) == ([], refund)
    a_minute_passes()
    release_refund(refund, Actor.of(shop.supervisor))
    run_jobs()
    assert stripe.paid_out(payment) == [3000]


def test_a_payout_that_was_open_in_the_backup_is_found(shop, stripe, payment):
    stripe.faults.append("rate_limit")
    refund_of(shop, 1000)
    with lost_in_a_restore(stripe):
        run_jobs()
    assert (ledger(), stripe.paid_out(payment), refunds_to_check().count()) == ([(1000, "settled")], [1000], 0)


@pytest.mark.parametrize("heard_first", [False, True])
def test_a_request_that_was_pending_in_the_backup_is_not_paid_again(shop, stripe, payment, heard_first):
    approval = propose(shop.alice, "refund", shop.delivered, amount=1000)
    with lost_in_a_restore(stripe):
        approve(approval, shop.owner)
    if heard_first:
        hear_from_stripe()
    approval.refresh_from_db()
    assert approve(approval, shop.owner).status == "applied"
    assert (ledger(), stripe.paid_out(payment)) == ([(1000, "settled")], [1000])


def test_nor_is_it_paid_again_at_another_amount(shop, stripe, payment):
    approval = propose(shop.alice, "refund", shop.delivered, amount=1000)
    with lost_in_a_restore(stripe):
        approve(approval, shop.owner)
    edited = edit_request(approval.pk, 1, Actor.of(shop.owner), RefundOrder(order="#1001", amount=900))
    approve(edited, shop.owner)
    release_refund(refunds_to_check().get(), Actor.of(shop.owner))
    run_jobs()
    assert (refunds_to_check().get().doubt, stripe.paid_out(payment)) == ("duplicate", [1000])


@pytest.mark.parametrize("heard_first", [False, True])
def test_a_request_that_the_backup_never_knew_is_not_paid_when_asked_again(shop, stripe, payment, heard_first):
    with lost_in_a_restore(stripe):
        refund_of(shop, 1000)
    if heard_first:
        hear_from_stripe()
    again = refund_of(shop, 1000)
    assert (again.held, again.doubt, stripe.paid_out(payment)) == (True, "duplicate", [1000])
    release_refund(again, Actor.of(shop.supervisor))  # It was for something else after all.
    run_jobs()
    assert stripe.paid_out(payment) == [1000, 1000]
