"""Each figure against a small worked example."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone, translation

from agents.understanding.slots.reasons import Reason
from tests.support.shop import make_order
from tests.support.work import approve, propose
from tickets.actors import Actor
from tickets.approvals.decide import reject_request
from tickets.models import Approval, AutoRule, Conversation, ModelUsage, Ticket
from tickets.payouts import mark_refund_failed
from tickets.reports.conversations import conversations_in
from tickets.reports.period import Period
from tickets.reports.spending import refunds_by_product, refunds_by_reason, tokens_used
from tickets.reports.waits import decisions, first_responses
from tickets.shop.reasons import REASONS

pytestmark = pytest.mark.django_db

MARCH = Period(date(2026, 3, 1), date(2026, 3, 31), UTC)
NOON = datetime(2026, 3, 10, 12, tzinfo=UTC)


def around_now():
    today = timezone.now().date()
    return Period(today - timedelta(days=1), today + timedelta(days=1), UTC)


def talk(**fields):
    return Conversation.objects.create(**{"created_at": NOON, "customer_seq": 1} | fields)


def ticket(answered_after=None, conversation=None, **fields):
    reply = None if answered_after is None else NOON + timedelta(seconds=answered_after)
    fields = {"reason": "asked", "opened_at": NOON, "first_reply_at": reply} | fields
    return Ticket.objects.create(conversation=conversation or talk(), **fields)


def test_only_a_customers_word_without_staff_counts_as_resolved(shop):
    talk(solved_at=NOON), talk(rating=4)
    talk(), talk(rating=3), talk(solved_at=NOON, rating=2)
    ticket(conversation=talk(solved_at=NOON, rating=5)), ticket(reason="angry"), ticket()
    talk(customer_seq=0, solved_at=NOON), ticket(conversation=talk(customer_seq=0), reason="refund_failed")
    AutoRule.objects.create(name="Small", kind="refund", currency="USD", amount=100, enabled=True)
    for amount in (100, 900):  # The rule approves the first, and staff get the second.
        request = propose(shop.alice, "refund", shop.delivered, amount=amount)
        Approval.objects.filter(pk=request.pk).update(conversation=talk(solved_at=NOON))

    found = conversations_in(MARCH)
    assert found.outcomes == {"resolved": 3, "unconfirmed": 3, "handed_off": 3, "requested": 1}
    assert found.handoff_reasons == {"asked": 2, "angry": 1}
    assert (found.ratings, found.satisfied) == ({2: 1, 3: 1, 4: 1, 5: 1}, 2)
    assert found.by_span[9] == found.outcomes


def test_days_are_the_shops_own_even_when_its_clocks_change():
    zone = ZoneInfo("America/New_York")
    for day, hour, minute in [(6, 23, 59), (7, 0, 0), (8, 23, 59), (9, 0, 0), (9, 23, 59), (10, 0, 0)]:
        talk(created_at=datetime(2026, 3, day, hour, minute, tzinfo=zone))
    found = conversations_in(Period(date(2026, 3, 7), date(2026, 3, 9), zone))
    assert [counts.total() for counts in found.by_span] == [1, 1, 2]


@pytest.mark.parametrize("days", [1, 31, 32, 217, 218, 3650])
def test_a_period_of_any_length_is_covered_by_few_spans(days):
    spans = Period(MARCH.first, MARCH.first + timedelta(days=days - 1), UTC).spans
    assert len(spans) <= 31
    assert sum((last - first).days + 1 for first, last in spans) == days


def test_first_response_is_the_median_of_answered_tickets():
    for seconds in (20, 59, 300, 3659, 2 * 86400 + 100):
        ticket(seconds)
    ticket(), ticket(status="closed")
    ticket(1, reason="taken_over"), ticket(1, conversation=talk(customer_seq=0))
    ticket(1, opened_at=NOON - timedelta(days=30))

    waits = first_responses(MARCH)
    assert waits.lengths == {20: 1, 59: 1, 300: 1, 3600: 1, 2 * 86400: 1}
    assert (waits.percentile(50), waits.percentile(90), waits.between(0, 300)) == (300, 2 * 86400, 2)
    assert waits.others == {"open": 1, "closed": 1}


def test_time_to_decision_counts_only_what_staff_decided_for_customers(shop):
    def request(amount, **more):
        return propose(shop.alice, "refund", shop.delivered, amount=amount, **more)

    AutoRule.objects.create(name="Small", kind="refund", currency="USD", amount=100, enabled=True)
    by_rule, expired, _waiting = request(100), request(101), request(102)
    Approval.objects.filter(pk=expired.pk).update(status="expired")
    own = approve(request(103, actor=Actor.of(shop.agent)), shop.agent)
    approved = approve(request(104), shop.agent)
    rejected = reject_request(request(105).pk, 1, Actor.of(shop.agent), "No")
    for approval, minutes in [(by_rule, 0), (expired, 6000), (own, 1), (approved, 10), (rejected, 90)]:
        Approval.objects.filter(pk=approval.pk).update(created_at=NOON - timedelta(minutes=minutes), decided_at=NOON)

    waits = decisions(MARCH)
    assert (waits.lengths, waits.others) == ({600: 1, 5400: 1}, {"rule": 1, "expired": 1})


def test_refunds_add_up_by_reason_and_by_product_in_each_currency_alone(shop):
    def refund(order, **fields):
        return approve(propose(order.customer, "refund", order, **fields), shop.owner)

    # $10.01 for a $30 shirt and a $10 mug is shared three to one.
    refund(shop.delivered, lines=[{"sku": "SHIRT-BM"}, {"sku": "MUG"}], amount=1001, reason="damaged")
    refund(shop.delivered, lines=[{"sku": "MUG"}], reason="damaged")
    refund(shop.shipped, amount=200, reason="It hums")
    refund(shop.shipped, amount=100, reason="42")
    approve(propose(shop.bob, "cancel_order", shop.bobs), shop.owner)
    refund(make_order("#9", shop.bob, "delivered", {"MUG": 1}, currency="JPY"), lines=[{"sku": "MUG"}], reason="late")
    refund(shop.paid, amount=999, reason="late")
    mark_refund_failed(shop.paid.refunds.get(), Actor.of(shop.owner), "Bounced")
    shop.paid.refunds.create(amount=5, created_at=NOON - timedelta(days=999))

    assert refunds_by_reason(around_now()) == [
        ("JPY", "late", 1, 1000),
        ("USD", "", 1, 3000),
        ("USD", "damaged", 2, 2001),
        ("USD", "own_words", 2, 300),
    ]
    assert refunds_by_product(around_now()) == [
        ("JPY", "Coffee Mug", 1, 1000),
        ("USD", "Linen Shirt", 2, 3751),
        ("USD", "Coffee Mug", 2, 1250),
        ("USD", "", 2, 300),
    ]
    with translation.override("zh-hans"):
        assert refunds_by_product(around_now())[0].name == "咖啡杯"


def test_tokens_are_those_of_the_periods_days():
    for day in (date(2026, 2, 28), MARCH.first, MARCH.last, date(2026, 4, 1)):
        ModelUsage.objects.create(day=day, calls=3, input_tokens=1000, output_tokens=50)
    assert tokens_used(MARCH) == (6, 2000, 100)


def test_every_reason_that_the_chat_can_hear_is_reported_by_name():
    assert set(Reason) == set(REASONS)
