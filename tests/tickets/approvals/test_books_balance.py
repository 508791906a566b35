"""Random requests, decisions and warehouse work, in any order, against books that the test keeps itself."""

from contextlib import suppress

import pytest
from django.db import transaction
from django.db.models import Sum
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.support.shop import make_order
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.apply import apply_approval
from tickets.approvals.decide import approve_request, reject_request
from tickets.approvals.propose import propose_request, withdraw_request
from tickets.fulfilment import receive_return, record_payment, ship_order
from tickets.models import Approval
from tickets.payouts import mark_refund_failed
from tickets.shop.actions import parse_action
from tickets.shop.errors import Refusal
from tickets.shop.models import Order, OrderLine, Refund, Return, Shipment, Variant

SKUS = ["LAMP-W", "SHIRT-BM", "SHIRT-RL", "MUG"]
picks = st.integers(0, 20)


def pick(rows, number):
    rows = list(rows)
    return rows[number % len(rows)] if rows else None


def units_by_sku():
    """On the shelf, with customers or promised to them, and on the way back."""
    units = dict(Variant.objects.exclude(stock=None).values_list("sku", "stock"))
    away = list(OrderLine.objects.exclude(order__status="cancelled").values_list("sku", "quantity"))
    away += [(item.sku, item.quantity) for goods in Return.objects.filter(received_at=None) for item in goods.items]
    for sku, quantity in away:
        if sku in units:
            units[sku] += quantity
    return units


def machine_for(shop, applied_kinds):
    staff = Actor.of(shop.owner)

    class Desk(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()

        def teardown(self):
            applied_kinds.update(Approval.objects.filter(status="applied").values_list("kind", flat=True))
            transaction.savepoint_rollback(self.savepoint)

        @initialize(discount=st.integers(0, 5000), tax=st.integers(0, 999), shipping=st.integers(0, 999))
        def open_shop(self, **money):
            for number, status in (("#7", "paid"), ("#8", "delivered")):
                make_order(number, shop.bob, status, {"LAMP-W": 3, "SHIRT-BM": 2, "MUG": 3}, **money)
            self.units = units_by_sku()

        def orders(self):
            return shop.bob.orders.exclude(pk=shop.bobs.pk).order_by("pk")

        @rule(
            kind=st.sampled_from(["refund", "amount", "exchange", "change_items", "cancel_order", "place_order"]),
            order=picks,
            sku=st.sampled_from(SKUS),
            new_sku=st.sampled_from(SKUS),
            quantity=st.integers(1, 3),
            amount=st.integers(1, 15000),
            at_once=st.booleans(),
        )
        def ask(self, kind, order, sku, new_sku, quantity, amount, at_once):
            line = {"sku": sku, "quantity": quantity}
            request = {"kind": kind, "order": pick(self.orders(), order).number} | {
                "refund": {"lines": [line]},
                "amount": {"kind": "refund", "amount": amount},
                "exchange": {"lines": [line | {"new_sku": new_sku}]},
                "change_items": {"lines": [line | {"new_sku": new_sku} if amount % 3 else line]},
                "cancel_order": {},
                "place_order": {"order": None, "lines": [line]},
            }[kind]
            with suppress(Refusal):
                approval = propose_request(parse_action(request), shop.bob, CUSTOMER).approval
                if at_once:
                    approve_request(approval.pk, approval.revision, staff)
                    apply_approval(approval.pk)

        @rule(which=picks, decision=st.sampled_from(["approve", "approve", "approve", "reject", "withdraw"]))
        def decide(self, which, decision):
            if approval := pick(Approval.objects.filter(status="pending").order_by("pk"), which):
                with suppress(Refusal):
                    if decision == "withdraw":
                        withdraw_request(approval.pk, CUSTOMER)
                    else:
                        decide = approve_request if decision == "approve" else reject_request
                        decide(approval.pk, approval.revision, staff, "Because.")

        @rule()
        def work(self):
            for approval_id in Approval.objects.order_by("-pk").values_list("pk", flat=True):
                apply_approval(approval_id)

        @rule(which=picks, deed=st.sampled_from(["pay", "ship", "receive", "bounce"]))
        def warehouse(self, which, deed):
            order = pick(self.orders(), which)
            with suppress(Refusal):
                if deed == "pay":
                    record_payment(order.pk, staff, order.due // (1 + which % 2), "bank")
                elif deed == "ship":
                    line = pick(order.lines.all(), which // 2)
                    ship_order(order.pk, staff, Shipment(), {line.pk: 1})
                elif deed == "receive" and (goods := pick(Return.objects.all(), which)):
                    receive_return(goods, staff)
                elif deed == "bounce" and (refund := pick(Refund.objects.all(), which)):
                    mark_refund_failed(refund, staff, "bounced")

        @invariant()
        def no_more_is_refunded_than_was_paid_or_approved(self):
            for order in self.orders():
                counted = order.refunds.exclude(status="failed").aggregate(sum=Sum("amount", default=0))["sum"]
                assert counted == order.refunded <= order.paid
            approved = Approval.objects.filter(status="applied", amount__gt=0).values_list("key", "amount")
            assert dict(approved) == dict(Refund.objects.values_list("key", "amount"))

        @invariant()
        def every_cent_is_accounted_for(self):
            for order in self.orders().exclude(status="cancelled"):
                steps = [
                    step for approval in order.approvals.filter(status="applied") for step in approval.preview.working
                ]
                goodwill = sum(amount for step, amount in steps if step in ("amount", "refunded_before"))
                goods = sum(line.value for line in order.lines.all())
                shipping = order.shipping if any(line.quantity for line in order.lines.all()) else 0
                returned = sum(refund.amount for refund in order.refunds.all())
                assert order.paid + order.due - returned == goods + shipping - goodwill

        @invariant()
        def stock_is_neither_oversold_nor_lost(self):
            assert not Variant.objects.filter(stock__lt=0).exists()
            assert units_by_sku() == self.units

        @invariant()
        def an_order_is_held_exactly_while_a_change_waits(self):
            waiting = Approval.objects.filter(status__in=Approval.OPEN, holds_order=True).exclude(order=None)
            assert set(Order.objects.filter(on_hold=True)) == {approval.order for approval in waiting}

    return Desk


@pytest.mark.filterwarnings("ignore::hypothesis.errors.HypothesisWarning")
def test_the_books_balance_whatever_happens_in_whatever_order(shop):
    applied_kinds = set()
    run_state_machine_as_test(
        machine_for(shop, applied_kinds), settings=settings(max_examples=30, stateful_step_count=30)
    )
    assert applied_kinds == {"refund", "exchange", "change_items", "cancel_order", "place_order"}
