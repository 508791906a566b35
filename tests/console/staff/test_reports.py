import csv
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from console.staff.reports import pages
from tests.support.work import Chat, approve, propose
from tickets.model_budget import count_tokens
from tickets.models import Approval, Conversation, Desk, Ticket
from tickets.shop.models import Product, Shop

PAGE, EXPORT = "/staff/reports/", "/staff/reports/export.csv"


@pytest.fixture(autouse=True)
def signed_in(client, shop):
    client.force_login(shop.supervisor)


def traffic(shop):
    now = timezone.now()
    Conversation.objects.create(customer_seq=1, rating=5)
    Conversation.objects.create(customer_seq=1)
    handed = Conversation.objects.create(customer_seq=1, rating=1)
    Ticket.objects.create(
        conversation=handed, reason="asked", opened_at=now, first_reply_at=now + timedelta(minutes=65)
    )
    count_tokens(2_000_000, 100_000)
    lines = [{"sku": "SHIRT-BM"}, {"sku": "MUG"}]
    approve(propose(shop.alice, "refund", shop.delivered, lines=lines, reason="does_not_fit"), shop.owner)


def headlines(page):
    return {figure.title: figure.headline.text for figure in page.context["figures"]}


def test_the_page_states_each_figure_with_its_definition(client, shop):
    traffic(shop)
    Desk(input_price="0.15", output_price="0.60").save()
    page = client.get(PAGE)
    assert headlines(page) | {"Time to decision": ""} == {
        "Resolved without staff": "33.3%",
        "Handoff rate": "33.3%",
        "First response time": "1 hr 5 min",
        "Time to decision": "",
        "Refunds by reason · USD": "$40.00",
        "Refunds by product · USD": "$40.00",
        "Satisfaction": "50%",
        "Model cost": "$0.36",
    }
    assert page.text.count('definition">') == 8
    assert "A customer who just left does not count." in page.text


def test_a_reason_given_in_chat_is_reported_under_its_name(client, shop):
    chat = Chat(shop.alice)
    chat.say("The lamp in order #1002 arrived broken, I want a refund")
    chat.choose("yes")
    approve(Approval.objects.get(), shop.owner)
    rows = [row[:4] for row in csv.reader(client.get(EXPORT).text.splitlines())]
    assert ["Refunds by reason · USD", "Damaged or faulty", "1", "45.00"] in rows


def test_what_is_not_known_is_not_shown_as_zero(client, shop):
    assert headlines(client.get(PAGE))["Resolved without staff"] == "—"
    traffic(shop)
    assert headlines(client.get(PAGE))["Model cost"] == "—"


def test_the_export_has_plain_numbers_and_every_product_as_inert_text(client, shop, monkeypatch):
    monkeypatch.setattr(pages, "LISTED_PRODUCTS", 1)
    Product.objects.filter(name="Coffee Mug").update(name="=cmd()")
    traffic(shop)
    assert "All the others" in client.get(PAGE).text
    rows = [row[:5] for row in csv.reader(client.get(EXPORT).text.splitlines())]
    assert ["Refunds by product · USD", "'=cmd()", "1", "10.00", "USD"] in rows
    assert ["First response time", "", "", "3900", "s"] in rows
    assert ["Conversations", "Handed to staff", "1", "", ""] in rows


def test_the_period_is_in_the_shops_time_zone(client):
    Shop(time_zone="Asia/Shanghai").save()
    Conversation.objects.create(customer_seq=1, created_at=datetime(2026, 3, 1, 17, tzinfo=UTC))
    days = ("2026-03-01", "2026-03-02")
    assert [client.get(PAGE, {"since": day, "until": day}).context["total"] for day in days] == [0, 1]


@pytest.mark.parametrize("url", [PAGE, EXPORT])
@pytest.mark.parametrize(
    ("query", "why"),
    [({"since": "soon"}, "valid date"), ({"until": "2001-01-01"}, "ends before"), ({"until": "9999-12-31"}, "2999")],
)
def test_a_bad_period_is_refused_with_its_cause(client, url, query, why):
    response = client.get(url, query)
    assert response.status_code == 400
    assert why in response.text


def test_agents_see_no_reports(client, shop):
    client.force_login(shop.agent)
    assert client.get(PAGE).status_code == client.get(EXPORT).status_code == 403


def test_queries_do_not_grow_with_rows(client, shop):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(PAGE)
        return len(made)

    empty = queries()
    traffic(shop)
    assert queries() <= empty
