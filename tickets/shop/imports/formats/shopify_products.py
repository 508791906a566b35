"""Shopify's product export. A product's first row describes it; the rest add variants, or only images."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.imports.cells import YES_OR_NO, Cells, keywords
from tickets.shop.imports.formats.product_text import options_of, words_of
from tickets.shop.imports.records import ProductRecord, VariantRecord
from tickets.shop.imports.summary import Note
from tickets.shop.imports.tables import Layout, Row

OPTIONS = (1, 2, 3)
LAYOUT = Layout(
    gettext_lazy("Shopify products"),
    {
        "handle": "Handle,URL handle",
        "title": "Title",
        "description": "Body (HTML),Description",
        "published": "Published,Published on online store",
        "status": "Status",
        "sku": "Variant SKU,SKU",
        "price": "Variant Price,Price",
        "tracker": "Variant Inventory Tracker,Inventory tracker",
        "stock": "Variant Inventory Qty,Inventory quantity",
        **{f"{part} {n}": f"Option{n} {part}" for n in OPTIONS for part in ("name", "value")},
    },
    required=("handle", "title", "price"),
    foreign=True,
)
IS_ACTIVE = keywords({True: "active", False: "draft,archived,unlisted"})
VARIANT_FIELDS = {"sku", "price", *(f"value {n}" for n in OPTIONS)}


def read_products(rows: Iterable[Row], cells: Cells) -> list[ProductRecord]:
    by_handle: dict[str, list[Row]] = {}
    for row in rows:
        by_handle.setdefault(cells.code(row, "handle", required=True), []).append(row)
    return [_product(handle, its_rows, cells) for handle, its_rows in by_handle.items()]


def _product(handle: str, rows: list[Row], cells: Cells) -> ProductRecord:
    first = next((row for row in rows if row["title"]), None)
    if first is None:
        raise rows[0].fault(_("One of a product's rows needs it."), "title")
    if other := next((row for row in rows if row["title"] not in ("", first["title"])), None):
        raise other.fault(_("An earlier row of this product says otherwise."), "title")
    flags = {cells.keyword(first, "published", YES_OR_NO), cells.keyword(first, "status", IS_ACTIVE)} - {None}
    product = ProductRecord(
        key=f"shopify:{handle.lower()}",
        name=cells.text(first, "title", 500),
        description=words_of(first["description"]),
        published=all(flags) if flags else None,
    )
    product.variants = [_variant(row, first, cells) for row in rows if row.keys() & VARIANT_FIELDS]
    return product


def _variant(row: Row, first: Row, cells: Cells) -> VariantRecord:
    options = [(first[f"name {n}"], row[f"value {n}"].removeprefix("'")) for n in OPTIONS]
    untracked = row.table.has("tracker") and not row["tracker"]
    variant = VariantRecord(
        sku=cells.code(row, "sku"),
        options=options_of(row, (option for option in options if option[1].casefold() != "default title")),
        price=cells.amount(row, "price", cells.shop.currency),
        currency=cells.shop.currency,
        stock=None if untracked else cells.count(row, "stock"),
        # A shop with several locations exports no quantities.
        states_stock=untracked or "stock" in row,
    )
    if "price" not in row:
        variant.withdraw()
        cells.note(Note.NOT_FOR_SALE, row)
    return variant
