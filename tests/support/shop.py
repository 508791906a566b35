"""The one small shop, and the few people, that tests share."""

from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from tickets.models import Role, Staff
from tickets.shop.models import Customer, Order, Product, Shop, Variant
from tickets.shop.money import allocate

PASSWORD = "a long test password"
ADDRESS = {
    "line1": "12 Alder Row",
    "line2": "",
    "city": "Portland",
    "region": "OR",
    "postcode": "97205",
    "country": "US",
}
CATALOGUE = {
    ("Desk Lamp", "台灯"): [("LAMP-W", "color: white", 4000, 10), ("LAMP-B", "color: black", 4500, 10)],
    ("Linen Shirt", "亚麻衬衫"): [
        ("SHIRT-BM", "color: blue; size: M", 3000, 10),
        ("SHIRT-BL", "color: blue; size: L", 3000, 10),
        ("SHIRT-RL", "color: red; size: L", 2500, 1),
        ("SHIRT-RM", "color: red; size: M", 2500, 0),
    ],
    ("Coffee Mug", "咖啡杯"): [("MUG", "", 1000, None)],
}


def make_order(number, customer, status, lines, *, discount=0, tax=0, shipping=0, currency="USD", **fields):
    """`lines` maps SKUs to quantities."""
    variants = [Variant.objects.get(sku=sku) for sku in lines]
    listed = [variant.price * lines[variant.sku] for variant in variants]
    total = sum(listed) - discount + tax + shipping
    fields = {"address": ADDRESS, "placed_at": timezone.now() - timedelta(days=3)} | fields
    order = Order.objects.create(
        number=number,
        customer=customer,
        status=status,
        currency=currency,
        subtotal=sum(listed),
        discount=discount,
        tax=tax,
        shipping=shipping,
        total=total,
        paid=0 if status == "unpaid" else total,
        **fields,
    )
    for variant, value in zip(variants, allocate(total - shipping, listed), strict=True):
        quantity = lines[variant.sku]
        order.lines.create(
            variant=variant,
            sku=variant.sku,
            name=variant.product.name,
            options=variant.options,
            price=variant.price,
            quantity=quantity,
            shipped=quantity if order.has_left else 0,
            value=value,
        )
    return order


def make_staff(role, name=None):
    staff = Staff(email=f"{name or role}@example.com", name=(name or role).title(), role=role)
    staff.set_password(PASSWORD)
    staff.save()
    return staff


def make_shop():
    Shop(
        name="Test Shop", return_instructions="Post it to 1 Depot Lane.", payment_instructions="Pay by transfer."
    ).save()
    for (name, name_zh), variants in CATALOGUE.items():
        product = Product.objects.create(name=name, name_zh=name_zh)
        for sku, options, price, stock in variants:
            product.variants.create(sku=sku, options=options, price=price, currency="USD", stock=stock)
    alice = Customer.objects.create(email="alice@example.com", name="Alice")
    bob = Customer.objects.create(email="bob@example.com", name="Bob")
    shop = SimpleNamespace(
        alice=alice,
        bob=bob,
        delivered=make_order("#1001", alice, "delivered", {"SHIRT-BM": 1, "MUG": 2}),
        shipped=make_order("#1002", alice, "shipped", {"LAMP-B": 1}),
        paid=make_order("#1003", alice, "paid", {"LAMP-W": 1, "MUG": 1}),
        bobs=make_order("#2001", bob, "paid", {"SHIRT-BL": 1}),
        **{role: make_staff(role) for role in Role.values},
    )
    shop.shipped.shipments.create(carrier="UPS", tracking_number="1Z999AA10123456784")
    return shop


def stock(sku):
    return Variant.objects.get(sku=sku).stock
