"""Importing small files, and reading back all that an import stores."""

from pathlib import Path

from tickets.actors import SYSTEM
from tickets.imports.running import import_files
from tickets.shop.models import Customer, Order, Variant

SAMPLES = Path(__file__).parents[1] / "tickets" / "imports" / "samples"


def sample(name):
    return (SAMPLES / f"{name}.csv").read_text(encoding="utf-8")


class Files:
    def __init__(self, folder):
        self.folder = folder

    def write(self, *contents):
        paths = [self.folder / f"{number}.csv" for number in range(1, len(contents) + 1)]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return paths

    def load(self, *contents, save=True):
        return import_files(self.write(*contents), SYSTEM, save=save)


def stored_order(number):
    return Order.objects.get(number=number)


def lines_of(number, *fields):
    return list(stored_order(number).lines.values_list(*fields))


def everything():
    """What is stored, without ids or the times of import."""
    variants = ("product__name", "product__description", "product__published", "sku", "options", "price", "stock")
    orders = ("number", "status", "customer__email", "address", "placed_at", "currency", "total", "paid", "refunded")
    lines = ("lines__sku", "lines__name", "lines__variant__sku", "lines__quantity", "lines__shipped", "lines__value")
    parcels = ("number", "shipments__tracking_number", "shipments__shipped_at", "shipments__expected_on")
    return [
        list(Variant.objects.values_list(*variants)),
        list(Customer.objects.order_by("email").values_list("email", "name", "phone")),
        list(Order.objects.order_by("number", "lines").values_list(*orders, "version", *lines)),
        list(Order.objects.order_by("number", "shipments").values_list(*parcels)),
    ]
