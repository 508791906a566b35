from datetime import timedelta
from itertools import count

from django.utils import timezone

from tickets.shop.address import Address
from tickets.shop.models import Customer, Order, Variant
from tickets.shop.money import allocate, share


def _us(line1: str, city: str, region: str, postcode: str) -> Address:
    return Address(line1=line1, city=city, region=region, postcode=postcode, country="US")


def _cn(region: str, city: str, line1: str) -> Address:
    return Address(line1=line1, city=city, region=region, country="CN")


# The customer whom a visitor to the demo plays, by language. Both have the same orders.
PLAYED = {"en": "maya@example.com", "zh-hans": "xiaolin@example.com"}
PLAYED_ORDERS = [
    ("cancelled", 40, {"TRAY-S": 1}),
    ("delivered", 9, {"POT-600": 1, "MUG-GN": 2, "APRON-GN-M": 1}),
    ("shipped", 3, {"JAS-150": 1, "WHISK": 1}),
    ("paid", 0, {"KETTLE-BK": 1}),
]

# Email, name, language, address, and orders as (status, days ago, units by SKU).
CUSTOMERS = [
    (PLAYED["en"], "Maya Okafor", "en", _us("48 Juniper Street", "Denver", "CO", "80205"), PLAYED_ORDERS),
    (PLAYED["zh-hans"], "林晓", "zh-hans", _cn("浙江省", "杭州市", "西湖区桂语路18号2幢301"), PLAYED_ORDERS),
    (
        "tomas@example.com",
        "Tomás Rivera",
        "en",
        _us("210 Larch Avenue", "Austin", "TX", "78704"),
        [("delivered", 22, {"MUG-BL": 2}), ("delivered", 6, {"POT-1000": 1, "OOL-50": 2})],
    ),
    (
        "ingrid@example.com",
        "Ingrid Holm",
        "en",
        _us("7 Wharf Lane", "Portland", "ME", "04101"),
        [("delivered", 47, {"IRON": 1, "JAS-50": 1}), ("unpaid", 1, {"TRAY-L": 1})],
    ),
    (
        "zhouming@example.com",
        "周明",
        "zh-hans",
        _cn("四川省", "成都市", "锦江区青石路66号"),
        [("delivered", 12, {"APRON-BL-M": 1}), ("paid", 1, {"OOL-150": 1, "TRAY-S": 1})],
    ),
    (
        "sam@example.com",
        "Sam Whitlock",
        "en",
        _us("93 Orchard Road", "Madison", "WI", "53703"),
        [("shipped", 8, {"KETTLE-WH": 1})],
    ),
    (
        "priya@example.com",
        "Priya Raman",
        "en",
        _us("15 Canal Street", "Providence", "RI", "02903"),
        [("delivered", 29, {"MUG-GN": 1, "OOL-150": 1}), ("delivered", 10, {"APRON-GN-L": 1, "WHISK": 1})],
    ),
    (
        "chenyu@example.com",
        "陈雨",
        "zh-hans",
        _cn("广东省", "广州市", "越秀区榕荫路12号"),
        [("delivered", 24, {"TRAY-L": 1, "JAS-150": 1})],
    ),
]
DISCOUNTED = (1050, 1058)


def take_orders() -> None:
    numbers = count(1041)
    for email, name, language, address, orders in CUSTOMERS:
        customer = Customer.objects.create(email=email, name=name, language=language)
        for status, days, units in orders:
            _take_order(next(numbers), customer, address, status, days, units)


def _take_order(
    number: int, customer: Customer, address: Address, status: str, days: int, units: dict[str, int]
) -> None:
    placed = timezone.now() - timedelta(days=days, hours=2, minutes=number * 37 % 300)
    variants = [Variant.objects.get(sku=sku) for sku in units]
    listed = [variant.price * units[variant.sku] for variant in variants]
    discount = sum(listed) // 10 if number in DISCOUNTED else 0
    tax = share(sum(listed) - discount, 7, 100) if address.country == "US" else 0
    shipping = 0 if sum(listed) >= 6000 else 600
    total = sum(listed) - discount + tax + shipping
    order = Order.objects.create(
        number=f"#{number}",
        customer=customer,
        status=status,
        route=Order.Route.SANDBOX if customer.email in PLAYED.values() else Order.Route.MANUAL,
        address=address.model_dump(),
        placed_at=placed,
        delivered_at=placed + timedelta(days=4) if status == "delivered" else None,
        expires_at=placed + timedelta(days=3) if status == "unpaid" else None,
        currency="USD",
        subtotal=sum(listed),
        discount=discount,
        tax=tax,
        shipping=shipping,
        total=total,
        paid=0 if status == "unpaid" else total,
        refunded=total if status == "cancelled" else 0,
    )
    for variant, value in zip(variants, allocate(total - shipping, listed), strict=True):
        order.lines.create(
            variant=variant,
            sku=variant.sku,
            name=variant.product.name,
            options=variant.options,
            price=variant.price,
            quantity=units[variant.sku],
            shipped=units[variant.sku] if order.has_left else 0,
            value=value,
        )
    if order.refunded:
        order.refunds.create(amount=total, status="settled", created_at=placed, sent_at=placed)
    if order.has_left:
        order.shipments.create(
            carrier="USPS" if address.country == "US" else "EMS",
            tracking_number=f"FK{number * 7919}US",
            shipped_at=placed + timedelta(days=1),
            expected_on=(placed + timedelta(days=5)).date(),
        )
