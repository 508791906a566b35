"""Shopify's order export. Each row is a line, and only an order's first row has its totals and address."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tickets.shop.imports.cells import YES_OR_NO, keywords
from tickets.shop.imports.formats.order_rows import OrderRows
from tickets.shop.imports.records import LineRecord, OrderRecord, ShipmentRecord
from tickets.shop.imports.summary import Note
from tickets.shop.imports.tables import Layout, Row, plain
from tickets.shop.models import Order

LAYOUT = Layout(
    gettext_lazy("Shopify orders"),
    {
        "order": "Name",
        "email": "Email",
        "payment": "Financial Status",
        "fulfilment": "Fulfillment Status",
        "shipped at": "Fulfilled at",
        "placed at": "Created at",
        "cancelled at": "Cancelled at,Canceled at",
        "currency": "Currency",
        "subtotal": "Subtotal",
        "shipping": "Shipping",
        "tax": "Taxes",
        "duties": "Duties",
        "total": "Total",
        "discount": "Discount Amount",
        "refunded": "Refunded Amount",
        "outstanding": "Outstanding Balance",
        "payment reference": "Payment Reference,Payment ID",
        "quantity": "Lineitem quantity",
        "product": "Lineitem name",
        "price": "Lineitem price",
        "sku": "Lineitem sku",
        "line discount": "Lineitem discount",
        "line fulfilment": "Lineitem fulfillment status",
        "ships": "Lineitem requires shipping",
        "name": "Billing Name",
        "phone": "Phone",
        "billing phone": "Billing Phone",
        "recipient": "Shipping Name",
        "recipient phone": "Shipping Phone",
        "line1": "Shipping Address1,Shipping Street",
        "line2": "Shipping Address2",
        "city": "Shipping City",
        "region": "Shipping Province",
        "postcode": "Shipping Zip",
        "country": "Shipping Country",
    },
    required=("order", "payment", "total", "quantity", "product", "price"),
    foreign=True,
)
# An authorised payment has not been taken yet, so none of it can be refunded.
PAYMENTS = keywords(
    {
        "paid": "paid,partially_refunded",
        "refunded": "refunded",
        "part": "partially_paid",
        "unpaid": "pending,authorized,unpaid,due,overdue,expired,voided",
    }
)


def read_order(rows: OrderRows) -> OrderRecord:
    payment = rows.cells.keyword(rows.stating("payment"), "payment", PAYMENTS)
    for field in ("payment", "total"):
        if field not in (row := rows.stating(field)):
            raise row.fault(_("Every order needs one."), field)
    shipped_at = rows.moment("shipped at")
    order = OrderRecord(
        number=rows.number,
        status="",
        currency=rows.currency,
        lines=[_line(row, rows) for row in rows.rows],
        tax=rows.amount("tax"),
        total=rows.amount("total"),
        paid=0,
        states_refunds=rows.cells.table.has("refunded"),
        email=rows.email(),
        name=rows.text("name") or rows.text("recipient"),
        phone=rows.code("phone") or rows.code("billing phone"),
        address=rows.address(),
        payment_reference=rows.code("payment reference"),
        placed_at=rows.moment("placed at"),
        shipments=[ShipmentRecord(shipped_at=shipped_at)] if shipped_at else [],
    )
    _explain_total(order, rows)
    order.refunded = rows.amount("refunded") or (order.total if payment == "refunded" else 0)
    if payment == "refunded":  # Converted at a later day's rate, a full refund can come to more than the total.
        order.refunded = min(order.refunded, order.total)
    order.paid = max(_paid(order, rows, payment), min(order.refunded, order.total))
    order.status = _status(order, rows, payment).value
    order.cancellation_presumed = order.status == Order.Status.CANCELLED and not rows.text("cancelled at")
    return rows.checked(order)


def _line(row: Row, rows: OrderRows) -> LineRecord:
    rows.cells.text(row, "product", 500, required=True)
    line = rows.line(row, least=0)
    line.discount = rows.cells.amount(row, "line discount", rows.currency)
    state = plain(row["line fulfilment"] or rows.text("fulfilment"))
    if state != "restocked" and plain(rows.text("fulfilment")) == "fulfilled":
        # Nothing is left to send, so goods that are still pending were taken off by a refund.
        if state != "pending" or rows.cells.keyword(row, "ships", YES_OR_NO) is False:
            state = "fulfilled"
        elif rows.amount("refunded"):
            state = "restocked"
    line.shipped = line.quantity if state == "fulfilled" else 0
    line.removed = state == "restocked"
    return line


def _explain_total(order: OrderRecord, rows: OrderRows) -> None:
    """Subtotal is after discounts on goods. Only the sum shows whether it includes tax, and shipping was discounted."""
    discount, shipping = rows.amount("discount"), rows.amount("shipping")
    subtotal = rows.amount("subtotal") if rows.text("subtotal") else max(order.subtotal - discount, 0)
    order.discount = max(order.subtotal - subtotal, 0)
    rest = order.total - subtotal - rows.amount("duties")
    for charged in (shipping, max(shipping - max(discount - order.discount, 0), 0)):
        if rest in (charged + order.tax, charged):
            order.shipping, order.tax_included = charged, rest != charged + order.tax
            return
    order.shipping = min(shipping, order.total)  # Tips and later edits: the lines share what is left.


def _paid(order: OrderRecord, rows: OrderRows, payment: str | None) -> int:
    if payment == "unpaid":
        return 0
    if payment == "part" and not rows.text("outstanding"):
        rows.cells.summary.note(Note.PART_PAID, order.number)
        return 0
    return max(order.total - max(rows.amount("outstanding", signed=True), 0), 0)


def _status(order: OrderRecord, rows: OrderRows, payment: str | None) -> Order.Status:
    if rows.text("cancelled at"):
        return Order.Status.CANCELLED
    if any(line.shipped for line in order.lines) or plain(rows.text("fulfilment")).startswith(("partial", "fulfilled")):
        return Order.Status.SHIPPED
    if payment == "refunded":  # All was paid back before anything left, so nothing is being prepared.
        return Order.Status.CANCELLED
    return Order.Status.PAID if payment == "paid" else Order.Status.UNPAID
