"""Time the reports and the order admin, then again once ten times as much older history exists.

python -m benchmarks.reports_and_orders [--size 100000]

It fills a scratch SQLite database, or the empty PostgreSQL one that DATABASE_URL names.
"""

import argparse
import os
import random
import statistics
import time
import uuid
from datetime import timedelta
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402
from django.utils import timezone  # noqa: E402

from console.commands import migrate  # noqa: E402
from tests.support.shop import make_staff  # noqa: E402
from tickets.models import Approval, Conversation, Ticket  # noqa: E402
from tickets.shop.models import Customer, Order, OrderLine, Refund, RefundShare, Shipment  # noqa: E402

ORDERS = "/admin/shop/order/"
PAGES = {
    "Reports, 30 days": "/staff/reports/",
    "Orders": ORDERS,
    "Orders, by status": f"{ORDERS}?status__exact=shipped",
    "Orders, last 90 days": f"{ORDERS}?days=90",
    "Orders, on hold": f"{ORDERS}?only=held",
    "Orders, with an amount due": f"{ORDERS}?only=due",
    "Orders, with a refund": f"{ORDERS}?only=refunded",
    "Search: number": f"{ORDERS}?q=1234",
    "Search: email": f"{ORDERS}?q=77@example.com",
    "Search: surname": f"{ORDERS}?q=surname7",
    "Search: SKU": f"{ORDERS}?q=SKU-7",
    "Search: tracking": f"{ORDERS}?q=T1234",
    "Search: no match": f"{ORDERS}?q=nobody",
    "One order": f"{ORDERS}10/change/",
}
SEED = 1000
MODELS = (Customer, Order, OrderLine, Shipment, Conversation, Ticket, Approval, Refund, RefundShare)


def seed() -> None:
    """For each id an order and a conversation with a ticket, in the last 30 days; for one in ten a refund too."""
    chance, now, rows = random.Random(0), timezone.now(), list[Any]()
    for pk in range(1, SEED + 1):
        at = now - timedelta(days=chance.uniform(0, 29))
        later, refunded = at + timedelta(seconds=chance.lognormvariate(7, 1.5)), pk % 10 == 0
        status = "shipped" if pk % 5 == 1 else "delivered"
        money = {"currency": "USD", "total": 5000, "paid": 5000, "refunded": 900 * refunded}
        priced = {"price": 5000, "value": 5000}
        rows += [
            Customer(pk=pk, email=f"{pk}@example.com", name=f"Name{pk % 300} Surname{pk}"),
            Order(pk=pk, number=f"#{pk}", customer_id=pk, status=status, placed_at=at, **money),
            OrderLine(pk=pk, order_id=pk, sku=f"SKU-{pk % 500}", name="Item", quantity=1, shipped=1, **priced),
            Shipment(pk=pk, order_id=pk, tracking_number=f"T{pk}"),
            Conversation(pk=pk, created_at=at, customer_seq=1, rating=chance.choice([None, None, None, 2, 4, 5])),
            Ticket(pk=pk, status="closed", reason=Ticket.Reason.values[pk % 5], opened_at=at, first_reply_at=later),
            *(refund_rows(pk, at, later) if refunded else ()),
        ]
    for model in MODELS:
        model.objects.bulk_create(row for row in rows if type(row) is model)


def copy_seed(copy: int, days_earlier: int) -> None:
    """In SQL, which is many times quicker than making each row in Python."""
    sqlite = connection.vendor == "sqlite"
    for model in MODELS:
        pk, columns = model._meta.pk.column, {}
        new_id = f"({pk} + {copy * SEED})"
        key = f"printf('%032d', {new_id})" if sqlite else f"md5({new_id}::text)::uuid"
        unique = {"number": f"'#' || {new_id}", "email": f"{new_id} || '@example.com'", "key": key}
        for field in model._meta.concrete_fields:
            name = f'"{field.column}"'
            if field.primary_key or field.is_relation:
                columns[name] = f"{name} + {copy * SEED}"
            elif field.name.endswith("_at"):
                shift = f"'-{days_earlier} days'"
                columns[name] = f"datetime({name}, {shift})" if sqlite else f"{name} + interval {shift}"
            else:
                columns[name] = (unique | {"tracking_number": f"'T' || {new_id}"}).get(field.name, name)
        table = model._meta.db_table
        connection.cursor().execute(
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"SELECT {', '.join(columns.values())} FROM {table} WHERE {pk} <= {SEED}"
        )


def refund_rows(pk: int, asked: Any, decided: Any) -> list[Any]:
    shared = {"pk": pk, "key": uuid.uuid4(), "order_id": pk, "amount": 900}
    request = {"kind": "refund", "request": {"reason": "late"}, "frozen_preview": {}, "authors": ["customer"]}
    return [
        Approval(
            conversation_id=pk,
            currency="USD",
            status="applied",
            created_at=asked,
            decided_at=decided,
            **request,
            **shared,
        ),
        Refund(status="settled", created_at=decided, **shared),
        RefundShare(pk=pk, refund_id=pk, name=f"Product {pk % 997}", amount=900),
    ]


def measure(client: Client, url: str) -> tuple[float, int]:
    # SQLite works inside this process, so its CPU time is the page's time whatever else the machine is doing.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter

    def once() -> float:
        began = clock()
        assert client.get(url).status_code == 200
        return clock() - began

    with CaptureQueriesContext(connection) as queries:
        once()
    count = len(queries)
    return statistics.median(once() for _ in range(5)) * 1000, count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="tickets and orders in the last 30 days")
    size = parser.parse_args().size
    migrate()
    if Order.objects.exists() or Conversation.objects.exists():
        parser.error("the database is not empty")
    client, results = Client(headers={"host": "localhost"}), []
    client.force_login(make_staff("owner"))
    seed()
    recent = size // SEED
    for copies in (range(1, recent), range(recent, 11 * recent)):
        with transaction.atomic():
            for copy in copies:
                copy_seed(copy, 0 if copy < recent else 31 + 300 * (copy - recent) // (10 * recent))
        if connection.vendor == "postgresql":  # As autovacuum would, a little later.
            connection.cursor().execute("VACUUM ANALYZE")
        results.append({name: measure(client, url) for name, url in PAGES.items()})
    print(f"| Page, on {connection.display_name} | {size:,} | {11 * size:,} | Queries |\n|---|---|---|---|")
    for name in PAGES:
        (small, few), (large, many) = (result[name] for result in results)
        print(f"| {name} | {small:.0f} ms | {large:.0f} ms | {few}, {many} |")


if __name__ == "__main__":
    main()
