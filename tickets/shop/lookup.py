"""Staff's search for orders and customers."""

from django.db.models import Q, QuerySet

from tickets.shop.models import Customer, Order, OrderLine, Shipment
from tickets.shop.text import storable

MAX_SEARCH = 255


def customers_matching(typed: str) -> QuerySet[Customer]:
    """By whole email, or else by any part of a name, email or phone number."""
    typed = storable(typed)[:MAX_SEARCH]
    exact = Customer.objects.filter(email=typed.lower())
    if "@" in typed and exact.exists():
        return exact
    words = typed.split()[:5]
    return Customer.objects.filter(
        *(Q(name__icontains=word) | Q(email__icontains=word) | Q(phone__contains=word) for word in words)
    )


def orders_matching(typed: str) -> Q:
    """By whole number, SKU or tracking number, or by customer. A number is so exact that nothing else is tried."""
    typed = storable(typed)[:MAX_SEARCH]
    spellings = {typed, typed.upper(), typed.lower()}
    numbers = {sign + spelling.lstrip("#＃") for spelling in spellings for sign in ("", "#")}
    found = [
        Order.objects.filter(number__in=numbers).values("pk"),
        OrderLine.objects.filter(sku__in=spellings).order_by().values("order"),
        Shipment.objects.filter(tracking_number__in=spellings).order_by().values("order"),
    ]
    # A union, because PostgreSQL reads the whole table for an OR of subqueries.
    if typed.isalpha() or not any(ids.exists() for ids in found):
        found.append(Order.objects.filter(customer__in=customers_matching(typed)).values("pk"))
    return Q(pk__in=found[0].union(*found[1:], all=True))
