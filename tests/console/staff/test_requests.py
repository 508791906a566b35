import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.support.shop import ADDRESS, make_order
from tests.support.work import approve, propose, run_jobs
from tickets.models import Approval, Limit
from tickets.shop.models import Order, Refund, Return, Shop
from tickets.shop.orders import lock_order, save_change


@pytest.fixture
def agent(client, shop):
    client.force_login(shop.agent)
    return client


def text(response):
    assert response.status_code == 200
    return response.content.decode()


def as_shown(agent, url):
    """What a browser would send if the form were submitted untouched."""
    form = agent.get(url).context["form"]
    return {field.name: field.value() for field in form if field.value() not in (None, False)} | {"revision": 1}


def test_the_card_shows_the_change_its_working_and_inert_words(shop, agent):
    order = make_order("#7", shop.alice, "delivered", {"MUG": 3}, discount=500, tax=206)
    propose(shop.alice, "refund", order, lines=[{"sku": "MUG"}], reason="<script>alert(1)</script>")
    page = text(agent.get("/staff/requests/"))
    for shown in ("Refund #7", "$10.00", "-$0.98", "$9.02", "<td>3</td><td>2</td>", "&lt;script&gt;"):
        assert shown in page


def test_opening_an_overtaken_request_shows_what_changed(shop, agent):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    save_change(lock_order(shop.paid.pk), status="shipped")
    page = text(agent.get(f"/staff/requests/{approval.pk}/"))
    assert "<del>Being prepared</del> → Shipped" in page
    assert "can no longer be cancelled" in page


def test_a_double_click_decides_once_and_says_who_did(shop, agent):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    for _click in range(2):
        response = agent.post(
            f"/staff/requests/{approval.pk}/decision",
            {"decision": "approve", "revision": 1},
            headers={"Referer": "/staff/requests/"},
        )
    run_jobs()
    assert "Agent has already approved" in text(agent.get(response.url))
    assert Refund.objects.count() == 1


def test_the_queue_costs_the_same_queries_however_long_it_is(shop, agent):
    counts = []
    for amounts in (range(1, 3), range(3, 20)):
        for amount in amounts:
            propose(shop.alice, "refund", shop.delivered, amount=amount)
        with CaptureQueriesContext(connection) as queries:
            agent.get("/staff/requests/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("kind", "order", "fields"),
    [
        ("refund", "delivered", {"lines": [{"sku": "MUG", "quantity": 2}], "amount": 1550, "return_goods": False}),
        ("exchange", "delivered", {"lines": [{"sku": "MUG", "new_sku": "MUG"}, {"sku": "MUG", "new_sku": "LAMP-W"}]}),
        (
            "change_items",
            "paid",
            {"lines": [{"sku": "LAMP-W", "new_sku": "LAMP-B"}, {"sku": "MUG"}, {"new_sku": "SHIRT-BM"}]},
        ),
        ("change_address", "paid", {"address": ADDRESS | {"city": "Salem"}}),
        ("place_order", None, {"lines": [{"sku": "MUG", "quantity": 4}], "reason": "gift"}),
    ],
)
def test_saving_an_untouched_form_leaves_the_request_as_it_was(shop, agent, kind, order, fields):
    before = propose(shop.alice, kind, order and getattr(shop, order), **fields)
    Approval.objects.update(words="As I wrote")
    assert "As I wrote" in text(agent.get(f"/staff/requests/{before.pk}/"))
    url = f"/staff/requests/{before.pk}/edit"
    agent.post(url, as_shown(agent, url))
    after = Approval.objects.get()
    assert (after.revision, after.request, after.waiting_for) == (2, before.request, "staff")


def test_an_edit_over_the_limit_is_refused_and_kept_as_typed(shop, agent):
    Limit.objects.create(role="agent", currency="USD", amount=2000)
    url = f"/staff/requests/{propose(shop.alice, 'refund', shop.delivered, amount=1000).pk}/edit"
    page = text(agent.post(url, as_shown(agent, url) | {"amount": "20.01", "approve": ""}))
    assert ("over your limit" in page, 'value="20.01"' in page, Approval.objects.get().amount) == (True, True, 1000)


def test_staffs_own_request_is_previewed_and_then_waits_like_any_other(shop, agent):
    url = f"/staff/requests/new?order={shop.delivered.pk}&kind=refund"
    assert "$30.00" in text(agent.post(url, {"take_0": 1}, headers={"HX-Request": "true"}))
    assert not Approval.objects.exists()
    agent.post(url, {"take_0": 1})
    approval = Approval.objects.get()
    assert (approval.status, approval.amount, approval.authors) == ("pending", 3000, [f"staff:{shop.agent.pk}"])


def test_the_to_do_lists_lead_an_exchange_to_its_end(shop, client):
    Order.objects.update(source="import")
    approve(
        propose(shop.alice, "exchange", shop.delivered, lines=[{"sku": "SHIRT-BM", "new_sku": "SHIRT-RL"}]), shop.agent
    )
    approve(propose(shop.alice, "change_items", shop.paid, lines=[{"new_sku": "MUG"}]), shop.agent)
    client.force_login(shop.owner)
    order = Order.objects.get(pk=shop.delivered.pk)
    steps = [
        ("pay", "$5.00", f"/staff/refunds/{Refund.objects.get().pk}/sent", {"reference": "BANK-1"}),
        ("ship", "1 × Linen Shirt (red, L)", f"/staff/orders/{order.pk}/shipped", {"version": order.version}),
        (
            "receive",
            "1 × Linen Shirt (blue, M)",
            f"/staff/returns/{Return.objects.get().pk}/received",
            {"sellable": ""},
        ),
        ("collect", "$10.00", f"/staff/orders/{shop.paid.pk}/paid", {"amount": "10", "reference": "BANK-2"}),
        ("shop", "1 × Linen Shirt (red, L)", f"/staff/tasks/{order.tasks.get().pk}/done", {}),
    ]
    for name, shown, url, typed in steps:
        assert shown in text(client.get(f"/staff/work/{name}/"))
        client.post(url, typed)
        assert shown not in text(client.get(f"/staff/work/{name}/"))


def test_the_audit_log_is_filtered_and_exported_for_supervisors_with_formulas_inert(shop, agent):
    shop.agent.name = "=cmd()"
    approve(propose(shop.alice, "cancel_order", shop.paid), shop.agent)
    assert agent.get("/staff/audit/export.csv").status_code == 403
    agent.force_login(shop.supervisor)
    header, row = text(agent.get("/staff/audit/export.csv?event=approved&order=1003")).splitlines()
    assert (header.count(","), row.split(",")[1:3], row.split(",")[6]) == (8, ["'=cmd()", "Approved"], "50.00")
    assert "No entries match" in text(agent.get("/staff/audit/?until=2001-01-01"))


def test_the_audit_log_takes_any_date(client, shop):
    Shop.objects.update(time_zone="Asia/Shanghai")
    propose(shop.alice, "cancel_order", shop.paid)
    client.force_login(shop.owner)
    page = client.get(reverse("staff:audit"), {"since": "0001-01-01", "until": "9999-12-31"}).context["page"]
    assert len(page) == 1
