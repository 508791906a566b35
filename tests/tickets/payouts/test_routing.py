import pytest
from django.urls import reverse

from tests.support.imports import Files
from tests.support.stripe_shop import ledger, refund_of
from tests.support.work import run_jobs
from tickets.actors import Actor
from tickets.models import AuditEntry
from tickets.payouts import hold_open_payouts, mark_refund_failed
from tickets.payouts.routing import use_stripe
from tickets.shop.models import Order, Refund
from tickets.tokens import issue_token


def routes():
    return dict(Order.objects.filter(route="stripe").values_list("number", "payment_reference"))


@pytest.fixture
def import_orders(db, tmp_path):
    def load(**references):
        rows = [f"{number},ann@example.com,paid,MUG,1,10.00,{paid_by}" for number, paid_by in references.items()]
        Files(tmp_path).load("\n".join(["order,email,status,sku,quantity,price,payment reference", *rows]))

    return load


@pytest.fixture
def choose(client, shop):
    headers = {"Authorization": f"Bearer {issue_token('tests')}"}
    return lambda **body: client.post(
        "/api/v1/refund-routes", {"order": "#1001"} | body, "application/json", headers=headers
    )


def test_imports_stay_manual_until_the_owner_chooses_stripe(shop, stripe, import_orders):
    import_orders(A="pi_1", B="PAYPAL-1", C="")
    assert routes() == {}
    assert use_stripe(Actor.of(shop.owner), on=True) == 1
    import_orders(A="pi_other", B="PAYPAL-1", C="py_3", D="ch_4", E="pi_5/../x")
    assert routes() == {"A": "pi_1", "C": "py_3", "D": "ch_4"}
    assert use_stripe(Actor.of(shop.owner), on=False) == 3
    import_orders(F="pi_6")
    assert routes() == {}
    assert AuditEntry.objects.filter(event="setting_changed", actor_name="Owner").count() == 4


@pytest.mark.parametrize(("route", "other"), [("manual", "stripe"), ("stripe", "manual")])
def test_an_order_with_an_unpaid_refund_keeps_its_route(shop, stripe, payment, choose, route, other):
    Order.objects.filter(number="#1001").update(route=route)
    stripe.new_refunds_are = "pending"
    refund_of(shop)
    assert use_stripe(Actor.of(shop.owner), on=other == "stripe") == 0
    assert choose(route=other).status_code == choose(route=route, payment_reference="pi_2").status_code == 409
    assert Order.objects.get(number="#1001").route == route


def test_a_program_can_choose_an_orders_route(shop, stripe, choose):
    payment = stripe.add_payment(5000)
    assert "PaymentIntent" in choose(route="stripe").json()["detail"]
    assert choose(route="sandbox").status_code == 422
    assert choose(route="stripe", order="#9").status_code == 404
    assert choose(route="stripe", payment_reference=payment).json()["route"] == "stripe"
    assert AuditEntry.objects.get(event="order_edited").facts["changes"]["route"] == ["manual", "stripe"]
    refund = refund_of(shop)
    assert stripe.paid_out(payment) == [3000]
    assert choose(route="manual").status_code == 200
    mark_refund_failed(refund, Actor.of(shop.owner), "Card closed")
    assert ledger() == [(3000, "failed")]


def test_stripe_cannot_be_chosen_without_a_key_or_for_play_money(choose):
    assert "STRIPE_API_KEY" in choose(route="stripe", payment_reference="pi_1").json()["detail"]
    Order.objects.update(route="sandbox")
    assert choose(route="manual").status_code == 422


def test_the_owners_page_chooses_stripe_and_shows_a_bad_key(client, shop, stripe):
    Order.objects.filter(number="#1001").update(payment_reference="pi_1")
    client.force_login(shop.supervisor)
    assert client.post(reverse("staff:use_stripe"), {"use": "yes"}).status_code == 403
    client.force_login(shop.owner)
    client.post(reverse("staff:use_stripe"), {"use": "yes"})
    key, stripe.api_key = stripe.api_key, "sk_test_rolled"
    client.post(reverse("staff:check_stripe"))
    run_jobs()
    page = client.get(reverse("staff:stripe")).text
    assert (routes(), "Invalid API Key" in page, key in page) == ({"#1001": "pi_1"}, True, False)


def test_all_staff_see_what_is_to_check_and_supervisors_release_it(client, shop, stripe, payment):
    stripe.faults.append("rate_limit")
    release = reverse("staff:release_refund", args=[refund_of(shop).pk])
    hold_open_payouts()
    for staff, may in ((shop.agent, False), (shop.supervisor, True)):
        client.force_login(staff)
        page = client.get(reverse("staff:work")).text
        assert ("A backup was restored" in page, release in page) == (True, may)
        client.post(release)
        client.post(reverse("staff:look_up_payment", args=[shop.delivered.pk]))
        run_jobs()
        assert Refund.objects.get().status == ("settled" if may else "reserved")
