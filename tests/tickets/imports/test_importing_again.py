from types import SimpleNamespace

import pytest

from tests.support.imports import everything, lines_of, sample, stored_order
from tests.support.shop import ADDRESS, make_staff, stock
from tests.support.work import approve, propose
from tickets.actors import Actor
from tickets.fulfilment import complete_task, record_payment
from tickets.payouts import mark_refund_failed, refunds_to_check, refunds_to_pay, release_refund
from tickets.shop.imports.summary import Note
from tickets.shop.models import Order, Product, Variant

PRODUCTS = "product,sku,price,stock\nLamp,LAMP,40,10\nMug,MUG,10,10\nVase,VASE,45,10\n"


def orders(status="paid", *, lamp="LAMP,1,40", refunded=(0, 0), street="1 Elm St", tracking=""):
    rest = f"{status},ann@example.com,{street},Salem,US,{tracking}"
    return (
        "order,sku,quantity,price,refunded,status,email,line1,city,country,tracking\n"
        f"#1,{lamp},{refunded[0]},{rest}\n#1,MUG,2,10,{refunded[1]},{rest}\n"
    )


@pytest.fixture
def desk(files):
    owner = make_staff("owner")

    def ask(kind, **fields):
        order = stored_order("#1")
        return propose(order.customer, kind, None if kind == "place_order" else order, **fields)

    def apply(kind, **fields):
        assert approve(ask(kind, **fields), owner).status == "applied"

    return SimpleNamespace(ask=ask, apply=apply, owner=owner)


def refunds():
    assert stored_order("#1").refunded == sum(refund.amount for refund in stored_order("#1").refunds.all())
    return list(stored_order("#1").refunds.values_list("amount", "status"))


@pytest.mark.parametrize(
    "names", [("products", "orders"), ("shopify_products", "shopify_orders"), ("woocommerce_products",)]
)
def test_the_same_files_again_touch_nothing(files, names):
    files.load(*map(sample, names))
    before = everything(), list(Product.objects.order_by("pk").values_list("updated_at"))
    Order.objects.update(changed_at="2026-01-01T00:00Z")  # So that each is compared in full.
    summary = files.load(*map(sample, names))
    assert (everything(), list(Product.objects.order_by("pk").values_list("updated_at"))) == before
    assert [(tally.new, tally.updated) for _name, tally in summary.tallies] == [(0, 0)] * len(summary.tallies)


def test_a_changed_order_keeps_its_line_ids_and_gets_a_new_version(files):
    files.load(PRODUCTS, orders())
    ids = lines_of("#1", "pk")
    assert files.load(orders(lamp="LAMP,3,40", street="9 New St")).orders.updated == 1
    order = stored_order("#1")
    assert (order.version, order.total, order.paid, order.ship_to.line1) == (2, 14000, 14000, "9 New St")
    assert (lines_of("#1", "pk"), order.changed_at, stock("LAMP")) == (ids, None, 10)


def test_a_line_replaced_in_the_shop_is_replaced_here(files):
    files.load(PRODUCTS, orders())
    files.load(orders(lamp="VASE,1,45"))
    assert lines_of("#1", "sku", "quantity", "value") == [("LAMP", 0, 0), ("MUG", 2, 2000), ("VASE", 1, 4500)]


def test_a_waiting_cancellation_is_not_carried_out_on_an_order_that_has_since_shipped(files, desk):
    files.load(PRODUCTS, orders())
    waiting = desk.ask("cancel_order")
    revision = waiting.revision
    files.load(orders("shipped", tracking="T1"))
    waiting.refresh_from_db()
    assert (waiting.status, waiting.revision, waiting.blocked) == ("pending", revision + 1, True)


def test_an_older_file_moves_nothing_backwards(files):
    files.load(PRODUCTS, orders("delivered", tracking="T1", street="9 New St", refunded=(40, 0)))
    before = everything()
    summary = files.load(orders("paid"))
    assert everything() == before
    assert {Note.STATUS, Note.ADDRESS, Note.ITEMS, Note.MONEY} == set(summary.notes)


def test_a_corrected_tracking_number_replaces_the_wrong_one(files):
    files.load(orders("shipped", tracking="T1"))
    files.load(orders("shipped", tracking="T2"))
    assert stored_order("#1").shipments.get().tracking_number == "T2"


@pytest.mark.parametrize(
    ("kind", "fields", "note"),
    [
        ("cancel_order", {}, Note.STATUS),
        ("change_address", {"address": ADDRESS}, Note.ADDRESS),
        ("change_items", {"lines": [{"sku": "LAMP", "new_sku": "VASE"}]}, Note.ITEMS),
        ("refund", {"lines": [{"sku": "MUG"}]}, Note.ITEMS),
        ("refund", {"amount": 500}, Note.MONEY),
        ("place_order", {"lines": [{"sku": "MUG"}], "address": ADDRESS}, Note.STOCK),
    ],
)
def test_a_stale_file_undoes_nothing_and_says_what_was_kept(files, desk, kind, fields, note):
    files.load(PRODUCTS, orders())
    desk.apply(kind, **fields)
    before = everything()
    for _again in range(2):
        assert note in files.load(PRODUCTS, orders()).notes
        assert everything() == before


def test_a_stale_file_does_not_undo_a_payment(files, desk):
    files.load(orders("unpaid"))
    record_payment(stored_order("#1").pk, Actor.of(desk.owner), 2500, "bank")
    files.load(orders("unpaid"))
    assert stored_order("#1").paid == 2500


def test_shipping_still_arrives_for_an_order_changed_here(files, desk):
    files.load(PRODUCTS, orders())
    desk.apply("change_address", address=ADDRESS)
    desk.apply("change_items", lines=[{"sku": "LAMP", "new_sku": "VASE"}])
    for task in stored_order("#1").tasks.filter(done_at=None):
        complete_task(task, Actor.of(desk.owner))
    files.load(orders("shipped", tracking="T1"))
    order = stored_order("#1")
    assert (order.status, order.address, order.due, str(order.shipments.get())) == ("shipped", ADDRESS, 500, "T1")
    assert lines_of("#1", "sku", "quantity", "shipped") == [("LAMP", 0, 0), ("MUG", 2, 2), ("VASE", 1, 1)]


def test_a_change_repeated_in_the_shop_is_not_made_twice_nor_undone_later(files, desk):
    files.load(PRODUCTS, orders())
    desk.apply("change_items", lines=[{"sku": "LAMP", "new_sku": "VASE"}])
    for file in (orders(lamp="VASE,1,45"), orders()):
        files.load(file)
        assert lines_of("#1", "sku", "quantity") == [("LAMP", 0), ("MUG", 2), ("VASE", 1)]
        assert (stored_order("#1").total, stored_order("#1").due) == (6500, 0)


def test_an_order_cancelled_here_but_shipped_by_the_shop_is_pointed_out(files, desk):
    files.load(PRODUCTS, orders())
    desk.apply("cancel_order")
    assert Note.CANCELLED in files.load(orders("shipped")).notes
    assert stored_order("#1").status == "cancelled"


def test_a_refund_repeated_in_the_shop_counts_once_and_the_shops_own_arrive(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", lines=[{"sku": "MUG"}])
    assert Note.REPAID in files.load(orders("delivered", refunded=(0, 10))).notes
    assert refunds() == [(1000, "reserved")]
    for refunded in ((40, 10), (0, 10), (40, 10)):
        files.load(orders("delivered", refunded=refunded))
        assert refunds() == [(1000, "reserved"), (4000, "settled")]
    assert lines_of("#1", "quantity") == [(0,), (1,)]


def test_a_smaller_refund_in_the_shop_is_not_taken_for_handoffs(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", lines=[{"sku": "LAMP"}])
    for refunded in ((0, 5), (40, 5)):
        files.load(orders("delivered", refunded=refunded))
        assert refunds() == [(4000, "reserved"), (500, "settled")]


def test_a_larger_refund_of_another_line_is_not_taken_for_handoffs(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", lines=[{"sku": "MUG"}])
    for refunded in ((40, 0), (40, 10)):
        files.load(orders("delivered", refunded=refunded))
        assert refunds() == [(1000, "reserved"), (4000, "settled")]


def test_refunds_never_pass_what_was_paid(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", amount=5500)
    files.load(orders("delivered", refunded=(0, 20)))
    assert refunds() == [(5500, "reserved"), (500, "settled")]


def test_an_order_placed_in_handoff_is_not_overwritten(files, shop):
    before = everything()
    assert Note.TAKEN in files.load("order,status,sku,quantity,price\n#1003,cancelled,MUG,1,1").notes
    assert everything() == before


def test_a_new_stock_count_arrives_less_what_handoff_has_promised(files, desk):
    files.load(PRODUCTS, orders())
    desk.apply("place_order", lines=[{"sku": "MUG", "quantity": 2}], address=ADDRESS)
    files.load(PRODUCTS.replace(",10\n", ",50\n"))
    assert (stock("MUG"), stock("LAMP")) == (48, 50)


def test_only_a_changed_product_is_marked_as_updated(files):
    files.load(PRODUCTS)
    before = dict(Product.objects.values_list("name", "updated_at"))
    files.load(PRODUCTS.replace("LAMP,40", "LAMP,41"))
    assert [name for name, at in Product.objects.values_list("name", "updated_at") if at != before[name]] == ["Lamp"]


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (PRODUCTS, PRODUCTS.replace("Lamp,", "Desk Lamp,")),
        (sample("shopify_products"), sample("shopify_products").replace("Cap,", "Hat,").replace("CAP", "HAT")),
        (sample("woocommerce_products"), sample("woocommerce_products").replace("BELT,Belt", "B2,Strap")),
    ],
    ids=["own", "shopify", "woocommerce"],
)
def test_a_renamed_product_is_not_duplicated(files, first, then):
    files.load(first)
    summary = files.load(then)
    assert (summary.products.new, summary.products.updated, summary.variants.new) == (0, 1, 0)


def test_a_variant_moves_with_its_sku_to_another_product(files):
    files.load("product,sku,price\nLamp,A,1\nLamp,B,2")
    files.load("product,sku,price\nTorch,B,2\nLamp,A,1")
    assert list(Variant.objects.values_list("product__name", "sku")) == [("Lamp", "A"), ("Torch", "B")]


def test_a_file_without_a_column_leaves_that_fact_alone(files):
    files.load(sample("products"), sample("orders"))
    before = everything()
    files.load(
        "product,sku,price\nDesk Lamp,LAMP-W,40",
        "order,status,sku,quantity,price\n#2,delivered,1151293680,1,1234.50\n#2,delivered,LAMP-B,1,45",
    )
    assert everything() == before


def test_an_earlier_products_file_does_not_put_back_stock_that_handoff_has_since_taken(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("exchange", lines=[{"sku": "LAMP", "new_sku": "VASE"}])
    complete_task(stored_order("#1").tasks.get(), Actor.of(desk.owner))
    files.load(PRODUCTS.replace("45,10", "45,9").replace("MUG,10,10", "MUG,10,4"))
    assert Note.STOCK in files.load(PRODUCTS).notes
    assert (stock("VASE"), stock("MUG")) == (9, 10)
    files.load(PRODUCTS.replace("LAMP,40,10", "LAMP,40,8"))
    assert stock("VASE") == 10


@pytest.mark.parametrize("in_the_shop", [40, 39.99, 20], ids=["same", "rounded", "first piece"])
def test_a_refund_is_taken_off_the_list_to_pay_when_the_shop_may_have_paid_it(files, desk, in_the_shop):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", lines=[{"sku": "LAMP"}])
    paid_there = orders("delivered", refunded=(in_the_shop, 0))
    assert Note.REPAID in files.load(paid_there).notes
    assert (refunds_to_pay().count(), refunds_to_check().get().amount) == (0, 4000)
    release_refund(refunds_to_check().get(), Actor.of(desk.owner))
    files.load(paid_there)
    assert refunds_to_pay().count() == 1


def test_the_shops_refund_takes_the_place_of_one_that_is_called_off(files, desk):
    files.load(PRODUCTS, orders("delivered"))
    desk.apply("refund", amount=5500)
    files.load(orders("delivered", refunded=(0, 20)))
    mark_refund_failed(stored_order("#1").refunds.first(), Actor.of(desk.owner), "Partly paid in the shop")
    files.load(orders("delivered", refunded=(0, 20)))
    assert stored_order("#1").refundable_amount == 4000


def test_an_equal_refund_of_another_line_is_not_taken_for_handoffs(files, desk):
    files.load(PRODUCTS, orders("delivered", lamp="LAMP,1,20"))
    desk.apply("refund", lines=[{"sku": "LAMP"}])
    for refunded in ((0, 20), (0, 20), (20, 20)):
        files.load(orders("delivered", lamp="LAMP,1,20", refunded=refunded))
        assert refunds() == [(2000, "reserved"), (2000, "settled")]


@pytest.mark.parametrize("known", ["not yet", "unchanged", "changed here"])
def test_units_that_the_shop_has_refunded_cannot_be_refunded_again(files, desk, known):
    if known != "not yet":
        files.load(PRODUCTS, orders("delivered"))
    if known == "changed here":
        desk.apply("exchange", lines=[{"sku": "LAMP", "new_sku": "VASE"}])
    for _again in range(2):
        files.load(PRODUCTS, orders("delivered", refunded=(0, 10)))
        assert lines_of("#1", "quantity", "shipped", "value")[1] == (1, 1, 1000)
    files.load("order,sku,quantity,price,status\n#1,LAMP,1,40,delivered\n#1,MUG,2,10,delivered")
    assert lines_of("#1", "quantity", "shipped", "value")[1] == (1, 1, 1000)


def shopify(payment, fulfilment, refunded, lines=("pending", "pending"), ships="true"):
    return (
        "Name,Email,Financial Status,Fulfillment Status,Total,Refunded Amount,Lineitem quantity,Lineitem name,"
        "Lineitem price,Lineitem requires shipping,Lineitem fulfillment status\n"
        f"#1,ann@example.com,{payment},{fulfilment},50.00,{refunded},1,Lamp,40.00,true,{lines[0]}\n"
        f"#1,ann@example.com,,,,,1,Extra,10.00,{ships},{lines[1]}\n"
    )


def test_a_shopify_order_refunded_in_full_and_then_shipped_anyway_is_not_left_cancelled(files):
    refunded, shipped = shopify("refunded", "unfulfilled", 50), shopify("refunded", "fulfilled", 50, ["fulfilled"] * 2)
    for file, status in ((refunded, "cancelled"), (shipped, "shipped"), (refunded, "shipped")):
        files.load(file)
        assert (stored_order("#1").status, stored_order("#1").refundable_amount) == (status, 0)


def test_a_stale_shopify_file_does_not_revive_a_refunded_or_cancelled_order(files, desk):
    files.load(shopify("paid", "unfulfilled", 0))
    desk.apply("cancel_order")
    for file in (shopify("refunded", "unfulfilled", 50), shopify("paid", "fulfilled", 0, ["fulfilled"] * 2)):
        files.load(file)
        assert stored_order("#1").status == "cancelled"


@pytest.mark.parametrize(
    ("payment", "refunded", "ships", "extra"),
    [("partially_refunded", 10, "true", (0, 0, 0)), ("paid", 0, "false", (1, 1, 1000))],
    ids=["refunded before shipping", "a tip"],
)
def test_a_fulfilled_shopify_order_has_nothing_left_to_ship(files, payment, refunded, ships, extra):
    files.load(shopify(payment, "fulfilled", refunded, ("fulfilled", "pending"), ships))
    assert lines_of("#1", "quantity", "shipped", "value") == [(1, 1, 4000), extra]


def test_a_full_shopify_refund_at_a_later_exchange_rate_does_not_stop_the_file(files):
    files.load(shopify("refunded", "fulfilled", 50.21, ["fulfilled"] * 2))
    assert refunds() == [(5000, "settled")]
