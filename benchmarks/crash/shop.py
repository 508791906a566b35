"""A generated shop in which every customer has one order, and something to ask about it."""

import csv
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PRODUCTS = ("Teapot", "Blanket", "Lantern", "Backpack", "Notebook", "Umbrella")
COLOURS = ("red", "green", "blue")
PLENTY = 100_000
HOME = {"line1": "1 Elm St", "city": "Boston", "region": "MA", "postcode": "02134", "country": "US"}
# How often each errand comes up. The last three are pairs of requests that cannot both be done as first shown.
ERRANDS = {
    "chat_return": 3,
    "chat_cancel": 3,
    "return": 2,
    "amount": 3,
    "cancel": 1,
    "exchange": 2,
    "address": 1,
    "buy": 1,
    "swap_and_cancel": 1,
    "two_large_refunds": 1,
    "last_one_twice": 1,
}
UNSHIPPED = ("chat_cancel", "cancel", "address", "swap_and_cancel")


@dataclass
class Customer:
    email: str
    order: str
    status: str
    lines: dict[str, int]
    shipping: int
    paid: int
    payment: str  # Blank on the manual route.
    words: str = ""  # What they say in the chat, if that is how they ask.
    requests: list[Json] = field(default_factory=list)


class Shop:
    def __init__(self, seed: int, customers: int, only: str = "") -> None:
        self.random = random.Random(seed)
        self.prices = {f"{name}-{colour}": self.random.randint(500, 9000) for name in PRODUCTS for colour in COLOURS}
        self.stock = dict.fromkeys(self.prices, PLENTY)
        errands = [only] if only else [name for name, weight in ERRANDS.items() for _ in range(weight)]
        self.customers = [self._customer(index, self.random.choice(errands)) for index in range(customers)]

    def write(self, folder: Path) -> list[Path]:
        products = [
            {"product": name, "options": f"color: {colour}", "sku": sku, "price": _major(price)}
            | {"stock": self.stock[sku]}
            for sku, price in self.prices.items()
            for name, colour in [sku.split("-")]
        ]
        orders = [
            {"order": each.order, "email": each.email, "status": each.status, "payment reference": each.payment}
            | {"sku": sku, "quantity": quantity, "price": _major(self.prices[sku]), "shipping": _major(each.shipping)}
            | HOME
            for each in self.customers
            for sku, quantity in each.lines.items()
        ]
        return [_write_csv(folder / "products.csv", products), _write_csv(folder / "orders.csv", orders)]

    def _customer(self, index: int, errand: str) -> Customer:
        pick = self.random
        lines = {f"{name}-{pick.choice(COLOURS)}": pick.randint(1, 3) for name in pick.sample(PRODUCTS, 2)}
        shipping = pick.choice((0, 495))
        customer = Customer(
            email=f"customer{index}@example.com",
            order=f"#{10_000 + index}",
            status="paid" if errand in UNSHIPPED else "delivered",
            lines=lines,
            shipping=shipping,
            paid=shipping + sum(self.prices[sku] * quantity for sku, quantity in lines.items()),
            payment=f"pi_{index}" if pick.random() < 0.75 else "",
        )
        if errand.startswith("chat_"):
            customer.words = self._words(customer, errand)
        else:
            customer.requests = self._requests(customer, errand)
        return customer

    def _words(self, customer: Customer, errand: str) -> str:
        if errand == "chat_cancel":
            return self.random.choice(("Please cancel order {}", "请帮我取消订单 {}")).format(customer.order)
        return self.random.choice(("I want to return an item from order {}", "订单 {} 我要退货")).format(customer.order)

    def _requests(self, customer: Customer, errand: str) -> list[Json]:
        sku, order = next(iter(customer.lines)), {"order": customer.order}
        other = self.random.choice([each for each in self.prices if each != sku and each[:4] == sku[:4]])
        one, cancel = {"sku": sku, "quantity": 1}, {"kind": "cancel_order", **order}
        if errand == "last_one_twice":
            one["sku"] = f"Print {customer.order[1:]}-gold"
            self.prices[one["sku"]], self.stock[one["sku"]] = 12_000, 1
        buy = {"kind": "place_order", "lines": [one]}
        elsewhere = {"address": HOME | {"line1": f"{self.random.randint(2, 999)} Oak St"}}
        return {
            "return": [{"kind": "refund", "lines": [one], **order}],
            "amount": [{"kind": "refund", "amount": self.random.randint(1, customer.paid // 3), **order}],
            "cancel": [cancel],
            "exchange": [{"kind": "exchange", "lines": [one | {"new_sku": other}], **order}],
            "address": [{"kind": "change_address", **elsewhere, **order}],
            "buy": [buy],
            "swap_and_cancel": [{"kind": "change_items", "lines": [one | {"new_sku": other}], **order}, cancel],
            "two_large_refunds": [{"kind": "refund", "amount": customer.paid * n // 10, **order} for n in (6, 7)],
            "last_one_twice": [buy, buy | elsewhere],
        }[errand]


def _major(amount: int) -> str:
    return f"{amount // 100}.{amount % 100:02}"


def _write_csv(path: Path, rows: list[Json]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path
