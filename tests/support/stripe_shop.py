"""The test shop's delivered order, #1001 of $50.00, paid through the Stripe stand-in."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.stripe_server import StripeServer
from tests.support.work import approve, propose
from tickets.models import Message
from tickets.shop.models import Order, Refund


@pytest.fixture
def stripe(settings):
    with StripeServer() as server:
        for name, value in server.environment.items():
            setattr(settings, name, value)
        yield server


@pytest.fixture
def payment(shop, stripe):
    payment = stripe.add_payment(5000)
    Order.objects.filter(pk=shop.delivered.pk).update(route="stripe", payment_reference=payment)
    return payment


def refund_of(shop, amount=3000):
    """Ask for a refund of the order and approve it. Each job that follows is tried once."""
    approval = approve(propose(shop.alice, "refund", shop.delivered, amount=amount), shop.owner)
    return Refund.objects.get(key=approval.key)


def ledger():
    order = Order.objects.get(number="#1001")
    rows = list(order.refunds.values_list("amount", "status"))
    assert order.refunded == sum(amount for amount, status in rows if status != "failed")
    return rows


def times_told(words):
    return Message.objects.filter(text__contains=words).count()


def a_minute_passes():
    Refund.objects.exclude(tried_at=None).update(tried_at=timezone.now() - timedelta(minutes=1))


def post_event(client, stripe, event, **signing):
    body, headers = stripe.signed(event, **signing)
    return client.post("/webhooks/stripe", body, "application/json", headers=headers)
