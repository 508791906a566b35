from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from console.api.base import Page, Paging, caller, page_of
from tickets.payouts.routing import set_route
from tickets.shop.errors import NotFound
from tickets.shop.models import Order, Product, Refund
from tickets.shop.text import Text, storable

router = Router(tags=["shop"])


class Row(BaseModel):
    """Read from a model's attributes of the same names."""

    model_config = ConfigDict(from_attributes=True)


class LineOut(Row):
    id: int
    sku: str
    name: str
    options: str
    quantity: int
    shipped: int
    price: int
    value: int


class RefundOut(Row):
    id: int
    amount: int
    status: Refund.Status
    held: bool
    doubt: str
    reference: str


class ShipmentOut(Row):
    carrier: str
    tracking_number: str
    tracking_url: str
    shipped_at: datetime | None
    expected_on: date | None


class OrderOut(BaseModel):
    number: str
    customer: str | None
    status: Order.Status
    on_hold: bool
    route: str
    payment_reference: str
    placed_at: datetime | None
    currency: str
    discount: int
    tax: int
    shipping: int
    total: int
    paid: int
    due: int
    address: dict[str, str]
    lines: list[LineOut]
    refunds: list[RefundOut]
    shipments: list[ShipmentOut]


class RouteIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    order: Text = Field(max_length=255)
    route: Literal["manual", "stripe"]
    payment_reference: Annotated[Text, Field(max_length=255)] | None = None


class VariantOut(Row):
    id: int
    sku: str
    options: str
    price: int
    currency: str
    stock: int | None


class ProductOut(BaseModel):
    id: int
    name: str
    description: str
    published: bool
    final_sale: bool
    variants: list[VariantOut]


def order_out(order: Order) -> OrderOut:
    derived = {
        "customer": order.customer.email if order.customer else None,
        "address": order.ship_to.model_dump(),
        "lines": [line for line in order.lines.all() if line.quantity],
        "refunds": list(order.refunds.all()),
        "shipments": list(order.shipments.all()),
    }
    return OrderOut.model_validate({name: getattr(order, name) for name in OrderOut.model_fields} | derived)


def product_out(product: Product) -> ProductOut:
    fields = {name: getattr(product, name) for name in ProductOut.model_fields}
    return ProductOut.model_validate(fields | {"variants": list(product.variants.all())})


def orders() -> QuerySet[Order]:
    return Order.objects.select_related("customer").prefetch_related("lines", "refunds", "shipments").order_by("pk")


def find_order(number: str) -> Order:
    order = orders().filter(number=storable(number)).first()
    if order is None:
        raise NotFound("There is no such order.")
    return order


@router.get("/orders", response=Page[OrderOut])
def list_orders(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(orders(), paging, order_out)


@router.get("/orders/{path:number}", response=OrderOut)
def get_order(request: HttpRequest, number: str) -> OrderOut:
    return order_out(find_order(number))


@router.post("/refund-routes", response=OrderOut)
def choose_refund_route(request: HttpRequest, body: RouteIn) -> OrderOut:
    """Say how an order's refunds are paid. 409 while it has an unpaid one."""
    set_route(find_order(body.order).pk, caller(request), body.route, body.payment_reference)
    return order_out(find_order(body.order))


@router.get("/products", response=Page[ProductOut])
def list_products(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(Product.objects.prefetch_related("variants").order_by("pk"), paging, product_out)
