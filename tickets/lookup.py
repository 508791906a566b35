"""Staff's search for orders and customers. Every way of matching has an index."""

from django.db.models import Q, QuerySet

from tickets.inbox.search import customers_named
from tickets.shop.models import Customer, Order, OrderLine, Shipment
from tickets.shop.text import storable

MAX_SEARCH = 255


def customers_matching(typed: str) -> QuerySet[Customer]:
    """By whole email, or else by whole words of a name or email."""
    typed = storable(typed)[:MAX_SEARCH]
    exact = Customer.objects.filter(email=typed.lower())
    return exact if "@" in typed and exact.exists() else Customer.objects.filter(pk__in=customers_named(typed))


def orders_matching(typed: str) -> Q:
    """By whole number, SKU or tracking number, or by customer."""
    typed = storable(typed)[:MAX_SEARCH]
    spellings = {typed, typed.upper(), typed.lower()}
    numbers = {sign + spelling.lstrip("#＃") for spelling in spellings for sign in ("", "#")}
    # A union, because PostgreSQL reads the whole table for an OR of subqueries.
    found = (
        Order.objects.filter(number__in=numbers)
        .values("pk")
        .union(
            OrderLine.objects.filter(sku__in=spellings).order_by().values("order"),
            Shipment.objects.filter(tracking_number__in=spellings).order_by().values("order"),
            Order.objects.filter(customer__in=customers_matching(typed)).values("pk"),
            all=True,
        )
    )
    return Q(pk__in=found)
