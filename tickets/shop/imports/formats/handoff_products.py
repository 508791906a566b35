"""Handoff's own product layout: one row a variant."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.imports.cells import YES_OR_NO, Cells
from tickets.shop.imports.records import ProductRecord, VariantRecord
from tickets.shop.imports.tables import Layout, Row, plain

LAYOUT = Layout(
    gettext_lazy("Handoff products"),
    {
        "product": "product name,name,title,商品,商品名称,产品,产品名称",
        "sku": "variant sku,product sku,货号,商品编码",
        "options": "variant,规格",
        "price": "unit price,价格,单价",
        "currency": "currency code,币种,货币",
        "stock": "inventory,stock quantity,quantity,qty,库存",
        "description": "描述,商品描述",
        "published": "上架",
        "final sale": "",
        "product zh": "name zh,中文名称",
        "options zh": "中文规格",
        "description zh": "中文描述",
    },
    required=("product", "price"),
)
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "合计", "总计", "小计"}


def read_products(rows: Iterable[Row], cells: Cells) -> list[ProductRecord]:
    products: dict[str, ProductRecord] = {}
    for row in rows:
        name = cells.text(row, "product", 500, required=True)
        if plain(name) in TOTALS and not row.keys() & {"sku", "options"}:
            raise row.fault(_("This looks like a row of totals. Delete it, or give the product a SKU."), "product")
        product = products.setdefault(name, ProductRecord(name=name))
        product.name_zh = product.name_zh or cells.text(row, "product zh", 500)
        product.description = product.description or row["description"]
        product.description_zh = product.description_zh or row["description zh"]
        for flag, field in (("published", "published"), ("final_sale", "final sale")):
            if (stated := cells.keyword(row, field, YES_OR_NO)) is not None:
                if getattr(product, flag) not in (None, stated):
                    raise row.fault(_("An earlier row of this product says otherwise."), field)
                setattr(product, flag, stated)
        product.variants.append(_variant(row, cells))
    return list(products.values())


def _variant(row: Row, cells: Cells) -> VariantRecord:
    currency = cells.currency(row)
    cells.text(row, "price", required=True)
    return VariantRecord(
        sku=cells.code(row, "sku"),
        options=cells.text(row, "options", 1000),
        options_zh=cells.text(row, "options zh", 1000),
        price=cells.amount(row, "price", currency),
        currency=currency,
        stock=cells.count(row, "stock"),
        states_stock=row.table.has("stock"),
    )
