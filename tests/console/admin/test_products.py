import pytest
from django.urls import reverse

from tests.support.admin_forms import form_on
from tests.support.shop import stock
from tickets.shop.catalogue import restock
from tickets.shop.models import Product, Variant


@pytest.fixture
def lamp(client, shop):
    client.force_login(shop.supervisor)
    return Variant.objects.select_related("product").get(sku="LAMP-W")


@pytest.fixture
def url(lamp):
    return reverse("admin:shop_product_change", args=[lamp.product_id])


@pytest.mark.parametrize(
    ("typed", "currency", "stored"), [("12.34", "usd", 1234), ("500", "JPY", 500), ("1.234", "KWD", 1234)]
)
def test_a_price_is_typed_and_shown_in_major_units(client, lamp, url, typed, currency, stored):
    form = form_on(client.get(url), "product_form")
    client.post(url, form | {"variants-0-price": typed, "variants-0-currency": currency})
    lamp.refresh_from_db()
    assert (lamp.price, lamp.currency) == (stored, currency.upper())
    assert form_on(client.get(url), "product_form")["variants-0-price"] == typed


def test_a_price_finer_than_its_currency_is_refused(client, url):
    form = form_on(client.get(url), "product_form")
    page = client.post(url, form | {"variants-0-price": "40.5", "variants-0-currency": "JPY"})
    assert "40.5 is not a valid amount of JPY" in page.text


def test_saving_keeps_stock_that_moved_while_the_form_was_open(client, lamp, url):
    form = form_on(client.get(url), "product_form")
    restock(lamp.pk, -3)
    assert client.post(url, form | {"variants-0-price": "41"}).status_code == 302
    assert stock("LAMP-W") == 7


def test_a_new_count_over_stock_that_moved_is_questioned_once(client, lamp, url):
    form = form_on(client.get(url), "product_form")
    restock(lamp.pk, -3)
    page = client.post(url, form | {"variants-0-stock": "20"})
    assert "Stock has moved to 7" in page.text
    assert stock("LAMP-W") == 7
    client.post(url, form_on(page, "product_form"))
    assert stock("LAMP-W") == 20


@pytest.mark.parametrize("page", ["product", "variant"])
def test_changing_a_variant_moves_its_products_date(client, lamp, page):
    url = reverse(f"admin:shop_{page}_change", args=[lamp.product_id if page == "product" else lamp.pk])
    client.post(url, form_on(client.get(url), f"{page}_form") | {"variants-0-sku": "NEW", "sku": "NEW"})
    assert Product.objects.get(variants__sku="NEW").updated_at > lamp.product.updated_at


def test_a_product_is_added_with_its_first_variant(client, lamp):
    url = reverse("admin:shop_product_add")
    client.post(url, form_on(client.get(url), "product_form") | {"name": "Rug", "variants-0-price": "9.99"})
    assert Variant.objects.values_list("price", "currency", "stock").get(product__name="Rug") == (999, "USD", None)


def test_a_product_with_hundreds_of_variants_can_still_be_saved(client, lamp, url):
    Variant.objects.bulk_create(Variant(product=lamp.product, price=1, currency="USD") for _ in range(300))
    client.post(url, form_on(client.get(url), "product_form") | {"name": "Lamp"})
    assert Product.objects.get(name="Lamp").variants.count() == 302
    listed = client.get(reverse("admin:shop_variant_changelist"), {"product": lamp.product_id})
    assert listed.context["cl"].result_count == 302


def test_agents_read_prices_as_money_and_change_nothing(client, shop, url):
    client.force_login(shop.agent)
    assert "$45.00" in client.get(url).text
    assert client.post(url, {"name": "x"}).status_code == 403


def test_products_are_found_by_either_name_or_sku(client, lamp):
    for typed in ("desk lamp", "台灯", "lamp-w"):
        page = client.get(reverse("admin:shop_product_changelist"), {"q": typed})
        assert list(page.context["cl"].result_list) == [lamp.product]
        assert "$40.00 – $45.00" in page.text
