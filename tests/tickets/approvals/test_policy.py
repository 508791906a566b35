from datetime import timedelta

import pytest
from django.db import DatabaseError, transaction
from django.utils import timezone

from tests.support.shop import make_order
from tests.support.work import approve, last_words, propose, run_jobs
from tickets.actors import Actor
from tickets.approvals.deadlines import chase_requests
from tickets.approvals.decide import approve_request, edit_and_approve, edit_request, reject_request
from tickets.approvals.queue import waiting_requests
from tickets.approvals.rules import replay_rule
from tickets.models import Alert, Approval, AuditEntry, AutoRule, Limit, Threshold, Ticket
from tickets.payouts import mark_refund_failed, mark_refund_sent
from tickets.shop.actions import RefundOrder
from tickets.shop.errors import Conflict, Forbidden, Refusal
from tickets.shop.models import Customer, Order, Product, Refund, Shop


def refund(shop, amount, order=None, **how):
    order = order or shop.delivered
    return propose(order.customer, "refund", order, amount=amount, **how)


def strangers_order(number):
    return make_order(f"#8{number}", Customer.objects.create(email=f"{number}@example.com"), "delivered", {"LAMP-W": 1})


def test_a_limit_binds_its_role_only(shop):
    Limit.objects.create(role="agent", currency="USD", amount=2000)
    approval = refund(shop, 2001)
    with pytest.raises(Forbidden, match=r"\$20\.01, over your limit of \$20\.00"):
        approve(approval, shop.agent)
    assert approve(approval, shop.supervisor).status == "applied"


def test_a_role_with_limits_approves_no_money_in_another_currency(shop):
    Limit.objects.create(role="agent", currency="EUR", amount=10**6)
    with pytest.raises(Forbidden):
        approve(refund(shop, 1), shop.agent)


def test_splitting_a_refund_over_requests_or_orders_gains_nothing(shop):
    Limit.objects.create(role="agent", currency="USD", amount=2000)
    first = refund(shop, 1500)
    others = [refund(shop, 1000), refund(shop, 1000, shop.shipped)]
    approve_request(first.pk, 1, Actor.of(shop.agent))
    for applied in (False, True):
        if applied:
            run_jobs()
        for approval in others:
            with pytest.raises(Forbidden, match=r"\$25\.00"):
                approve(approval, shop.agent)


def test_an_upward_edit_meets_every_check_and_limit_again(shop):
    Limit.objects.create(role="agent", currency="USD", amount=2000)
    approval = refund(shop, 1000)
    for amount, why in ((2500, "over your limit"), (5001, r"Only \$50\.00")):
        with pytest.raises(Refusal, match=why):
            edit_and_approve(approval.pk, 1, Actor.of(shop.agent), RefundOrder(order="#1001", amount=amount))
    approval.refresh_from_db()
    assert (approval.revision, approval.amount) == (1, 1000)


def test_above_the_threshold_two_different_people_approve(shop):
    Threshold.objects.create(currency="USD", amount=2000)
    approval = approve(refund(shop, 2001), shop.agent)
    assert (approval.status, approval.waiting_for) == ("pending", "second")
    with pytest.raises(Conflict, match="second person"):
        approve(approval, shop.agent)
    assert approve(approval, shop.owner).status == "applied"


def test_nobody_gives_the_second_approval_to_their_own_request(shop):
    Threshold.objects.create(currency="USD", amount=0)
    approval = approve(refund(shop, 100, actor=Actor.of(shop.owner)), shop.agent)
    with pytest.raises(Forbidden, match="made or edited"):
        approve(approval, shop.owner)


def test_an_edit_voids_the_first_approval(shop):
    Threshold.objects.create(currency="USD", amount=0)
    approval = approve(refund(shop, 100), shop.agent)
    edited = edit_request(approval.pk, 1, Actor.of(shop.owner), RefundOrder(order="#1001", amount=4000))
    assert approve(edited, shop.supervisor).waiting_for == "second"


def test_flags_name_what_staff_should_weigh_and_put_it_first(shop):
    plain = refund(shop, 100, strangers_order(1))
    for amount in (100, 200):
        approve(refund(shop, amount, shop.shipped), shop.agent)
    Order.objects.filter(pk=shop.delivered.pk).update(delivered_at=timezone.now() - timedelta(days=31))
    Product.objects.filter(name="Coffee Mug").update(final_sale=True)
    flagged = propose(shop.alice, "refund", shop.delivered, lines=[{"sku": "MUG"}])
    assert (plain.flags, flagged.flags) == ([], ["outside_window", "final_sale", "repeat_refunds"])
    assert list(waiting_requests()) == [flagged, plain]


def test_silence_brings_a_reminder_an_escalation_and_expiry_but_never_approval(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    chase_requests()
    assert Alert.objects.count() == 1
    for _step in range(3):
        Approval.objects.update(due_at=timezone.now())
        chase_requests()
    run_jobs()
    approval.refresh_from_db()
    assert list(Alert.objects.order_by("pk").values_list("kind", "role"))[1:] == [
        ("reminder", "agent"),
        ("escalation", "supervisor"),
        ("handoff", "agent"),
    ]
    assert (approval.status, approval.order.status, approval.order.on_hold) == ("expired", "paid", False)
    assert Ticket.objects.get().reason == "request_expired"
    assert "not decided in time" in last_words(approval.conversation)


@pytest.fixture
def rule(db):
    return AutoRule.objects.create(name="Small refunds", kind="refund", currency="USD", amount=1000, daily_cap=2)


def test_a_rule_is_off_until_switched_on_and_stops_at_its_daily_cap(shop, rule):
    assert refund(shop, 500).status == "pending"
    AutoRule.objects.update(enabled=True)
    assert [refund(shop, 500, strangers_order(n)).status for n in range(3)] == ["applied", "applied", "pending"]


def test_a_rule_leaves_large_split_flagged_and_staffs_own_requests_to_people(shop, rule):
    AutoRule.objects.update(enabled=True, daily_cap=50)
    undated = strangers_order(1)
    Order.objects.filter(pk=undated.pk).update(placed_at=None)
    assert refund(shop, 600).status == "applied"
    left = [
        refund(shop, 500),
        refund(shop, 1001, strangers_order(2)),
        refund(shop, 100, undated),
        refund(shop, 100, strangers_order(3), actor=Actor.of(shop.agent)),
    ]
    assert {approval.status for approval in left} == {"pending"}


def test_replay_counts_what_a_rule_would_have_approved_and_staff_rejected(shop, rule):
    small, bad, large, over_cap = (
        refund(shop, amount, strangers_order(n)) for n, amount in enumerate((100, 200, 3000, 300))
    )
    for approval in (small, large, over_cap):
        approve(approval, shop.agent)
    reject_request(bad.pk, 1, Actor.of(shop.agent), "No.")
    replay = replay_rule(rule)
    assert (replay.decided, replay.approved, replay.amount, replay.rejected) == (4, 2, 300, [bad.pk])


def test_the_database_refuses_to_change_the_audit_log(shop):
    refund(shop, 100)
    for tamper in (lambda: AuditEntry.objects.update(amount=1), AuditEntry.objects.all().delete):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            tamper()


def keep_and_replace(shop, order, sku, **fields):
    return propose(shop.alice, "exchange", order, lines=[{"sku": sku, "new_sku": sku}], return_goods=False, **fields)


def test_a_replacement_for_goods_that_are_kept_counts_against_limits(shop):
    Limit.objects.create(role="agent", currency="USD", amount=2000)
    with pytest.raises(Forbidden, match=r"\$45\.00"):
        approve(keep_and_replace(shop, shop.shipped, "LAMP-B", actor=Actor.of(shop.agent)), shop.agent)
    swap = propose(shop.alice, "exchange", shop.delivered, lines=[{"sku": "SHIRT-BM", "new_sku": "SHIRT-BL"}])
    assert approve(swap, shop.agent).status == "applied"

    assert approve(keep_and_replace(shop, shop.delivered, "MUG"), shop.agent).status == "applied"
    with pytest.raises(Forbidden, match=r"\$25\.00"):
        approve(refund(shop, 1500, shop.shipped), shop.agent)


def test_a_replacement_for_goods_that_are_kept_can_need_two_people(shop):
    Threshold.objects.create(currency="USD", amount=2000)
    assert approve(keep_and_replace(shop, shop.shipped, "LAMP-B"), shop.owner).waiting_for == "second"


@pytest.mark.parametrize(("was_sent", "then"), [(True, "pending"), (False, "applied")])
def test_calling_a_sent_refund_failed_does_not_make_room_for_another(shop, was_sent, then):
    Threshold.objects.create(currency="USD", amount=2000)
    approve(refund(shop, 2000), shop.supervisor)
    if was_sent:
        mark_refund_sent(Refund.objects.get(), Actor.of(shop.agent), "BANK-1")
    mark_refund_failed(Refund.objects.get(), Actor.of(shop.supervisor), "Bounced")
    assert approve(refund(shop, 2000), shop.supervisor).status == then


def test_a_rule_is_no_way_around_waiting_for_the_goods(shop, rule):
    AutoRule.objects.update(enabled=True)
    Shop.objects.update(refunds_wait_for_goods=True)
    mug = {"lines": [{"sku": "MUG"}]}
    for fields in ({"amount": 1000}, mug | {"return_goods": False}):
        approval = propose(shop.alice, "refund", shop.delivered, **fields)
        assert (approval.status, approval.flags) == ("pending", ["no_return"])
    assert propose(shop.alice, "refund", shop.delivered, **mug).status == "applied"


def test_asking_for_an_amount_instead_of_the_item_does_not_hide_a_final_sale(shop, rule):
    AutoRule.objects.update(enabled=True)
    Product.objects.filter(name="Coffee Mug").update(final_sale=True)
    approval = refund(shop, 1000)
    assert (approval.status, approval.flags) == ("pending", ["final_sale"])
