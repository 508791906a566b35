from datetime import UTC, date, datetime

import pytest

from tests.support.imports import everything, lines_of, sample, stored_order
from tickets.models import AuditEntry
from tickets.shop.imports.summary import Note
from tickets.shop.models import Order, Product, Shop, Variant


def variants():
    return list(Variant.objects.values_list("product__name", "sku", "options", "price", "stock"))


def test_orders_find_their_products_whichever_file_comes_first(files):
    files.load(sample("orders"), sample("products"))
    assert lines_of("#1", "name", "options", "variant__sku") == [
        ("Desk Lamp", "color: white", "LAMP-W"),
        ("Café Mug", "", "0042"),
    ]
    assert [stock for *_facts, stock in variants()] == [10, 10, None, -2]
    assert AuditEntry.objects.get(event="imported").facts["orders_new"] == 3


def test_orders_find_products_that_are_imported_later(files):
    files.load(sample("orders"))
    files.load(sample("products"))
    assert lines_of("#1", "name", "variant__sku") == [("Desk Lamp", "LAMP-W"), ("Café Mug", "0042")]


def test_discount_and_tax_are_shared_exactly_among_lines(files):
    files.load(sample("orders"))
    order = stored_order("#1")
    assert (order.subtotal, order.discount, order.tax, order.shipping) == (6100, 610, 439, 500)
    assert (order.total, order.paid, order.source, order.route) == (6429, 6429, "import", "manual")
    assert lines_of("#1", "value", "shipped") == [(3888, 0), (2041, 0)]


def test_the_name_is_the_customers_and_not_part_of_the_address(files):
    files.load(sample("orders"))
    order = stored_order("#1")
    assert (order.customer.name, order.ship_to.postcode) == ("Ann Müller", "02134")
    assert "name" not in order.address


def test_dates_without_a_zone_are_in_the_shops(files):
    Shop(time_zone="Asia/Shanghai").save()
    files.load(sample("orders"))
    assert stored_order("#1").placed_at == datetime(2026, 3, 25, 6, 5, tzinfo=UTC)
    assert stored_order("#2").shipments.get().expected_on == date(2026, 3, 6)


def test_a_line_refunded_in_full_cannot_be_refunded_again(files):
    files.load(sample("orders"))
    assert lines_of("#2", "quantity", "shipped", "removed", "value") == [(1, 1, 0, 123450), (0, 0, 1, 0)]
    assert list(stored_order("#2").refunds.values_list("amount", "status", "created_at")) == [(4500, "settled", None)]


def test_a_cancelled_order_keeps_its_lines_and_what_is_absent_stays_unknown(files):
    summary = files.load(sample("orders"), sample("products"))
    order = stored_order("#3")
    assert (order.customer, order.placed_at, order.address, order.paid, order.refunded) == (None, None, {}, 700, 700)
    assert lines_of("#3", "sku", "variant", "quantity") == [("GONE", None, 1)]
    assert summary.notes[Note.NO_EMAIL].examples == summary.notes[Note.UNKNOWN_PRODUCT].examples == ["#3"]


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("status", "unpaid", (1200, 0, False)),
        ("status", "cancelled", (1200, 0, False)),
        ("status,paid", "unpaid,5", (1200, 500, False)),
        ("status,tax,total", "paid,2,12", (1200, 1200, True)),
        ("status,tax,total", "paid,2,14", (1400, 1400, False)),
        ("status,currency", "paid,jpy", (12, 12, False)),
        ("status,currency", "paid,KWD", (12000, 12000, False)),
    ],
)
def test_what_was_charged_and_paid(files, columns, cells, expected):
    files.load(f"order,sku,quantity,price,{columns}\n1,A,1,12,{cells}")
    assert Order.objects.values_list("total", "paid", "tax_included").get() == expected


def test_ignored_columns_are_named(files):
    assert "Ignored columns: Vendor, Image Src" in str(files.load(sample("shopify_products")))


def test_blank_and_repeated_skus_stay_apart(files):
    listed = "product,sku,price\nCap,,1\nCap,,2\nHat,X,3\nHat,X,4\nFez,X,5"
    files.load(listed)
    assert files.load(listed).variants.unchanged == 5
    assert [price for *_facts, price, _stock in variants()] == [100, 200, 300, 400, 500]


def test_shopify_products_keep_every_variant_and_skip_image_rows(files):
    files.load(sample("shopify_products"))
    assert variants() == [
        ("Linen Shirt", "00123", "Color: Blue; Size: M", 3000, 5),
        ("Linen Shirt", "SAME", "Color: Blue; Size: L", 3000, -3),
        ("Linen Shirt", "SAME", "Color: Red; Size: L", 2500, None),
        ("Mug", "", "", 1000, 7),
        ("Mug", "", "", 1200, 1),
        ("Cap", "CAP", "", 900, 2),
    ]
    assert list(Product.objects.order_by("pk").values_list("published", flat=True)) == [True, True, False, False]
    assert Product.objects.get(name="Linen Shirt").description == "Cool & light.\nWash at 30°C"


def test_shopifys_newer_headings_mean_the_same(files):
    files.load(sample("shopify_products"))
    before = everything()
    newer = (
        "URL handle,Title,Description,Vendor,Published on online store,Option1 name,Option1 value,Option2 name,"
        "Option2 value,SKU,Inventory tracker,Inventory quantity,Price,Product image URL,Status\n"
    )
    summary = files.load(newer + sample("shopify_products").partition("\n")[2])
    assert (summary.variants.unchanged, everything()) == (6, before)


def test_a_shopify_order_that_is_partly_shipped(files):
    files.load(sample("shopify_orders"), sample("shopify_products"))
    order = stored_order("#1001")
    assert (order.status, order.discount, order.total, order.paid) == ("shipped", 850, 8762, 8762)
    assert (order.customer.email, order.customer.name, order.ship_to.name) == ("ann@example.com", "Ann Lee", "Joe Lee")
    assert lines_of("#1001", "variant__options", "shipped", "value") == [
        ("Color: Blue; Size: M", 2, 5832),
        ("Color: Red; Size: L", 0, 2430),
    ]


def test_a_shopify_order_whose_prices_include_tax(files):
    files.load(sample("shopify_orders"))
    order = stored_order("#1002")
    assert (order.tax_included, order.currency, order.total, order.refunded) == (True, "EUR", 6400, 1200)
    assert lines_of("#1002", "name", "variant", "value") == [("Retired Scarf", None, 6000)]


def test_a_shopify_order_partly_paid_with_free_shipping(files):
    files.load(sample("shopify_orders"))
    order = stored_order("#1003")
    assert (order.status, order.customer, order.shipping, order.paid, order.due) == ("unpaid", None, 0, 500, 472)
    assert lines_of("#1003", "value") == [(972,)]


def test_a_shopify_line_without_a_sku_is_known_by_its_title(files):
    files.load(sample("shopify_orders"), sample("shopify_products"))
    assert (stored_order("#1004").status, stored_order("#1004").paid) == ("cancelled", 0)
    assert lines_of("#1004", "name", "variant__options") == [("Linen Shirt", "Color: Blue; Size: L")]


def test_woocommerce_products(files):
    files.load(sample("woocommerce_products"))
    assert variants() == [
        ("Hoodie", "HOOD-R", "Color: Red", 4200, 4),
        ("Hoodie", "", "Color: Blue", 4500, 3),
        ("Hoodie", "", "Color: Green", 4500, 2),
        ("Hoodie", "HOOD-P", "Color: Pink", 4500, 0),
        ("Salt & Pepper", "", "", 800, -2),
        ("Belt", "BELT", "", 5500, 0),
        ("Scarf", "SOON", "", 0, None),
    ]
    assert set(Product.objects.filter(published=False).values_list("name", flat=True)) == {"Salt & Pepper", "Scarf"}
    assert Product.objects.get(name="Hoodie").description == "Warm.\nBrushed\ninside."
    assert Product.objects.count() == 5


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<table><tr><td>S</td><td>90&nbsp;cm</td></tr></table>", "S 90 cm"),
        ("<![if !supportLists]>Fits <b>most</b><![endif]><!-- note --> if < 2 m<BR>tall", "Fits most if < 2 m\ntall"),
        ("Soft" + "<!--" * 100_000, "Soft"),
        ("Soft&#" + "9" * 5000, "Soft"),
    ],
    ids=["table", "pasted from Word", "never closed", "no such character"],
)
def test_descriptions_become_plain_text(files, markup, words):
    files.load(f"Handle,Title,Body (HTML),Variant Price\na,A,{markup},1")
    assert Product.objects.get().description == words


def test_a_woocommerce_price_before_tax_is_rounded_as_the_shop_charges_it(files):
    summary = files.load("ID,Type,Name,Regular price\n1,simple,Cap,8.264463\n2,simple,Hat,16.528926")
    assert list(Variant.objects.values_list("price", flat=True)) == [826, 1653]
    assert summary.notes[Note.FRACTION].count == 2
