"""The layouts that are recognised, and the function that turns each into records. None touches the database."""

from collections.abc import Callable, Iterable

from tickets.shop.imports.cells import Cells
from tickets.shop.imports.formats import handoff_orders, handoff_products, shopify_orders, shopify_products, woocommerce
from tickets.shop.imports.formats.order_rows import OrderRows
from tickets.shop.imports.records import OrderRecord, ProductRecord
from tickets.shop.imports.tables import Layout, Row

PRODUCT_READERS: dict[Layout, Callable[[Iterable[Row], Cells], list[ProductRecord]]] = {
    handoff_products.LAYOUT: handoff_products.read_products,
    shopify_products.LAYOUT: shopify_products.read_products,
    woocommerce.LAYOUT: woocommerce.read_products,
}
ORDER_READERS: dict[Layout, Callable[[OrderRows], OrderRecord]] = {
    handoff_orders.LAYOUT: handoff_orders.read_order,
    shopify_orders.LAYOUT: shopify_orders.read_order,
}
