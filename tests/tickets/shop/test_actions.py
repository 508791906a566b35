from decimal import Decimal

import pytest

from tests.support.shop import ADDRESS, make_order, stock
from tests.support.work import approve, propose
from tickets.actors import SYSTEM
from tickets.fulfilment import ship_order
from tickets.shop.actions import parse_action
from tickets.shop.catalogue import variant_refs
from tickets.shop.errors import Refusal
from tickets.shop.models import Order, Product, Shipment, Shop, Variant
from tickets.shop.orders import holdings


def carry_out(shop, kind, order=None, **fields):
    approval = approve(propose(shop.alice, kind, order, **fields), shop.owner)
    assert approval.status == "applied"
    return Order.objects.get(pk=approval.order_id)


def held(order):
    return {holding.ref: holding.quantity for holding in holdings(order)}


def refunds(order):
    return [refund.amount for refund in order.refunds.all()]


def test_discounted_taxed_items_refunded_one_by_one_sum_to_what_was_paid(shop):
    order = make_order("#7", shop.alice, "delivered", {"MUG": 3}, discount=500, tax=206, shipping=495)
    for _unit in range(3):
        order = carry_out(shop, "refund", order, lines=[{"sku": "MUG"}])
    assert refunds(order) == [902, 902, 902 + 495]
    assert order.refunded == order.paid == 3201


def test_swaps_in_one_request_are_netted(shop):
    order = make_order("#7", shop.alice, "paid", {"LAMP-W": 1, "SHIRT-BM": 2})
    lines = [{"sku": "LAMP-W", "new_sku": "LAMP-B"}, {"sku": "SHIRT-BM", "new_sku": "SHIRT-RL"}, {"new_sku": "MUG"}]
    order = carry_out(shop, "change_items", order, lines=lines)
    assert (order.due, order.total, refunds(order)) == (1000, 11000, [])
    assert held(order) == {"SHIRT-BM": 1, "LAMP-B": 1, "SHIRT-RL": 1, "MUG": 1}
    assert [stock(sku) for sku in ("LAMP-W", "LAMP-B", "SHIRT-BM", "SHIRT-RL", "MUG")] == [11, 9, 11, 0, None]


def test_a_credit_clears_what_is_owed_before_anything_is_refunded(shop):
    order = carry_out(shop, "change_items", shop.paid, lines=[{"sku": "LAMP-W", "new_sku": "LAMP-B"}])
    order = carry_out(shop, "change_items", order, lines=[{"sku": "LAMP-B"}])
    assert (order.due, refunds(order)) == (0, [4000])


def test_a_new_item_bears_the_orders_tax_but_a_replacement_costs_nothing(shop):
    order = make_order("#7", shop.alice, "delivered", {"LAMP-W": 2}, discount=2000, tax=600)
    order = carry_out(shop, "exchange", order, lines=[{"sku": "LAMP-W", "new_sku": "LAMP-W"}])
    assert (order.due, refunds(order), stock("LAMP-W")) == (0, [], 9)
    order = carry_out(shop, "exchange", order, lines=[{"sku": "LAMP-W", "new_sku": "LAMP-B"}])
    assert order.due == 4950 - 3300


def test_an_item_refund_is_cut_to_what_a_goodwill_refund_left(shop):
    carry_out(shop, "refund", shop.shipped, amount=1000)
    assert refunds(carry_out(shop, "refund", shop.shipped, lines=[{"sku": "LAMP-B"}])) == [1000, 3500]


def test_refunding_all_of_an_unshipped_order_cancels_it(shop):
    order = carry_out(shop, "refund", shop.paid, lines=[{"sku": "LAMP-W"}, {"sku": "MUG"}])
    assert (order.status, refunds(order), stock("LAMP-W"), order.returns.count()) == ("cancelled", [5000], 11, 0)


def test_of_a_partly_shipped_order_only_the_rest_can_be_changed(shop):
    ship_order(shop.paid.pk, SYSTEM, Shipment(), {shop.paid.lines.get(sku="MUG").pk: 1})
    for kind, fields in (("cancel_order", {}), ("change_items", {"lines": [{"sku": "MUG"}]})):
        with pytest.raises(Refusal, match="already shipped"):
            propose(shop.alice, kind, shop.paid, **fields)
    order = carry_out(shop, "change_items", shop.paid, lines=[{"sku": "LAMP-W"}])
    assert (order.status, held(order), refunds(order)) == ("shipped", {"MUG": 1}, [4000])


def test_a_new_address_keeps_the_recipient(shop):
    Order.objects.update(address=ADDRESS | {"name": "Alice", "phone": "555"})
    new = ADDRESS | {"line1": "9 Elm Way", "country": "us"}
    order = carry_out(shop, "change_address", shop.paid, address=new)
    assert order.address == new | {"country": "US", "name": "Alice", "phone": "555"}


def test_a_new_order_is_unpaid_with_tax_and_shipping_and_goes_to_the_usual_address(shop):
    Shop.objects.update(tax_rate=Decimal("8.25"), shipping_fee=500)
    order = carry_out(shop, "place_order", lines=[{"sku": "LAMP-W"}, {"sku": "MUG", "quantity": 3}])
    assert (order.status, order.tax, order.total, order.due, order.address) == ("unpaid", 578, 8078, 8078, ADDRESS)
    assert (sum(line.value for line in order.lines.all()), stock("LAMP-W")) == (7578, 9)
    assert refunds(carry_out(shop, "cancel_order", order)) == []


def test_blank_and_shared_skus_are_named_by_id(shop):
    Variant.objects.filter(product__name="Desk Lamp").update(sku="LAMP")
    shop.delivered.lines.update(sku="")
    with pytest.raises(Refusal, match="Several items"):
        propose(shop.alice, "place_order", lines=[{"sku": "LAMP"}])
    black = Variant.objects.get(options="color: black")
    mugs = f"line:{shop.delivered.lines.last().pk}"
    order = carry_out(
        shop, "exchange", shop.delivered, lines=[{"sku": mugs, "new_sku": variant_refs([black])[black.pk]}]
    )
    assert order.due == 3500


@pytest.mark.parametrize(
    ("kind", "order", "fields", "why"),
    [
        ("refund", "delivered", {}, "items or an amount"),
        ("refund", "delivered", {"amount": 0}, "amount: Input should be greater than 0"),
        ("refund", "delivered", {"amount": 12.5}, "amount: Input should be a valid integer"),
        ("refund", "delivered", {"ammount": 100}, "ammount: Extra"),
        ("refund", "delivered", {"lines": [{"sku": "MUG", "quantity": -1}]}, "lines.0.quantity"),
        ("refund", "delivered", {"lines": [{"sku": "MUG", "quantity": 2}, {"sku": "MUG"}]}, "only 2 of Coffee Mug"),
        ("refund", "delivered", {"lines": [{"sku": "LAMP-W"}]}, "holds no item"),
        ("exchange", "delivered", {"lines": [{"sku": "SHIRT-BM", "new_sku": "SHIRT-RM"}]}, "not enough"),
        ("exchange", "delivered", {"lines": [{"sku": "SHIRT-BM", "new_sku": "LAMP-W"}]}, "Nothing on sale"),
        ("exchange", "paid", {"lines": [{"sku": "MUG", "new_sku": "MUG"}]}, "not shipped yet"),
        ("change_address", "shipped", {"address": ADDRESS | {"city": "Salem"}}, "already shipped"),
        ("change_address", "paid", {"address": ADDRESS | {"country": "America"}}, "country code"),
        ("change_address", "paid", {"address": ADDRESS}, "already going"),
        ("gift", "paid", {}, "must be one of"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(shop, kind, order, fields, why):
    Product.objects.filter(name="Desk Lamp").update(published=False)
    with pytest.raises(Refusal, match=why):
        propose(shop.alice, kind, getattr(shop, order), **fields)


def test_a_request_may_spell_out_what_it_leaves_empty():
    spelt = {
        "kind": "refund",
        "order": "#1",
        "lines": [{"sku": "MUG", "quantity": 1, "new_sku": None}],
        "address": None,
    }
    assert parse_action(spelt).as_request()["lines"] == [{"sku": "MUG", "quantity": 1}]
    moved = parse_action({"kind": "change_address", "order": "#1", "lines": [], "address": ADDRESS | {"line2": None}})
    assert moved.as_request()["address"] == ADDRESS
