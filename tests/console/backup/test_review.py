"""In each of these, money goes out between the backup and its restore."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from console.backup.restoring import restore_backup
from tests.support.stripe_shop import stripe  # noqa: F401
from tests.support.work import approve, propose, run_jobs
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.apply import apply_approval
from tickets.approvals.deadlines import chase_requests
from tickets.approvals.decide import approve_request
from tickets.approvals.propose import amend_request
from tickets.conversations.inbound import Incoming, receive_message
from tickets.conversations.transcript import start_conversation
from tickets.fulfilment import expire_unpaid_orders
from tickets.mail.outbox import send_mail_later
from tickets.models import Approval, AutoRule, Job, Ticket
from tickets.payouts import mark_refund_sent, refunds_to_check, refunds_to_pay
from tickets.shop.actions import parse_action
from tickets.shop.models import Order, Refund


def one_at_each_stage(shop, orders):
    """Waiting, approved but not applied, and applied but not paid."""
    requests = [propose(order.customer, "refund", order, amount=1000) for order in orders]
    for approval in requests[1:]:
        approve_request(approval.pk, 1, Actor.of(shop.owner))
    apply_approval(requests[2].pk)
    return requests


def statuses():
    return list(Approval.objects.order_by("pk").values_list("status", flat=True))


def approve_all_waiting(shop):
    for approval in Approval.objects.filter(status="pending"):
        approve(approval, shop.owner)


def test_a_refund_paid_by_hand_is_not_listed_to_pay_again(shop, back_up, client):
    waiting, _approved, _applied = one_at_each_stage(shop, [shop.delivered, shop.shipped, shop.bobs])
    backup = back_up()
    approve(waiting, shop.owner)
    for refund in refunds_to_pay():
        mark_refund_sent(refund, Actor.of(shop.owner), "paid")

    assert restore_backup(backup).held == (2, 1, 0)
    run_jobs()

    assert statuses() == ["pending", "pending", "applied"]
    client.force_login(shop.owner)
    assert "may have been carried out" in client.get(reverse("staff:request_card", args=[waiting.pk])).text
    assert "may have been paid already" in client.get(reverse("staff:work_list", args=["pay"])).text
    approve_all_waiting(shop)
    assert (refunds_to_pay().count(), refunds_to_check().count()) == (0, 3)


def test_stripe_is_not_paid_again_even_when_it_has_forgotten_the_keys(shop, stripe, back_up):  # noqa: F811
    orders = [shop.delivered, shop.shipped, shop.bobs]
    payments = [stripe.add_payment(order.paid) for order in orders]
    for order, reference in zip(orders, payments, strict=True):
        Order.objects.filter(pk=order.pk).update(route="stripe", payment_reference=reference)
    waiting, _approved, _applied = one_at_each_stage(shop, orders)
    backup = back_up()
    approve(waiting, shop.owner)
    assert [len(stripe.refunds_of(reference)) for reference in payments] == [1, 1, 1]
    stripe.forget_keys()

    restore_backup(backup)
    run_jobs()
    approve_all_waiting(shop)

    assert statuses() == ["applied"] * 3
    assert [len(stripe.refunds_of(reference)) for reference in payments] == [1, 1, 1]
    assert list(Refund.objects.values_list("amount", "status", "held")) == [(1000, "settled", False)] * 3


def test_nothing_that_was_queued_or_due_goes_ahead(shop, back_up, mail_server):
    AutoRule.objects.create(name="Small", enabled=True, kind="refund", currency="USD", amount=500)
    waiting = propose(shop.alice, "refund", shop.delivered, amount=1000)
    Approval.objects.update(chased=2, due_at=timezone.now())
    send_mail_later("alice@example.com", "Your code", "123456")
    conversation = start_conversation(shop.bob)
    receive_message(conversation.pk, Incoming(client_id="1", text="yes"))
    Order.objects.filter(pk=shop.bobs.pk).update(status="unpaid", paid=0, expires_at=timezone.now() - timedelta(1))

    assert restore_backup(back_up()).held == (1, 0, 1)
    chase_requests()
    expire_unpaid_orders()
    smaller = parse_action({"kind": "refund", "order": "#1001", "amount": 100})
    assert amend_request(waiting.pk, smaller, CUSTOMER).restored
    propose(shop.alice, "refund", shop.shipped, amount=100)

    assert statuses() == ["pending", "pending"]
    assert (mail_server.letters, Job.objects.count(), conversation.messages.count()) == ([], 0, 1)
    assert Ticket.objects.get(pk=conversation.pk).reason == "restored"
    assert Order.objects.get(pk=shop.bobs.pk).status == "unpaid"
