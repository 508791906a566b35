"""Read and check whole files before anything is stored. What was read waits on disk, in batches."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TypeVar

from django.utils.translation import gettext as _

from tickets.shop.imports.cells import Cells
from tickets.shop.imports.formats import ORDER_READERS, PRODUCT_READERS
from tickets.shop.imports.formats.order_rows import group_orders
from tickets.shop.imports.records import OrderRecord, ProductRecord
from tickets.shop.imports.sheets import BadFile
from tickets.shop.imports.summary import Summary, TableRead
from tickets.shop.imports.tables import Row, Table, read_tables
from tickets.shop.models import Order, Shop
from tickets.shop.money import format_money

T = TypeVar("T")

BATCH_ROWS = 500
SAMPLES = 3
MAX_PRODUCT_ROWS = 200_000  # A catalogue is matched as a whole, in memory.


class Checked:
    """The records of files that had no fault."""

    def __init__(self, scratch: IO[bytes], tick: Callable[[], None]) -> None:
        self.summary = Summary()
        self.catalogues: list[list[ProductRecord]] = []
        self.order_batches = 0
        self._scratch, self._tick = scratch, tick

    def orders(self) -> Iterator[list[OrderRecord]]:
        self._scratch.seek(0)
        for _batch in range(self.order_batches):
            self._tick()
            yield pickle.load(self._scratch)  # A nameless file that only `add` has written to.

    def add(self, table: Table, shop: Shop) -> None:
        self.summary.tables.append(TableRead(name=table.name, layout=str(table.layout.label), ignored=table.ignored))
        cells = Cells(table, shop, self.summary, lambda: self._rows(table))
        if table.layout in PRODUCT_READERS:
            self.catalogues.append(PRODUCT_READERS[table.layout](self._rows(table), cells))
            self.summary.samples += map(_product_sample, self.catalogues[-1][:SAMPLES])
            return
        orders = map(ORDER_READERS[table.layout], group_orders(self._rows(table), cells))
        for position, batch in enumerate(batches(orders, lambda order: len(order.lines))):
            if position == 0:
                self.summary.samples += (_order_sample(order, shop) for order in batch[:SAMPLES])
            pickle.dump(batch, self._scratch)
            self.order_batches += 1
            self._tick()

    def _rows(self, table: Table) -> Iterator[Row]:
        count = 0
        for count, row in enumerate(table.rows(), 1):
            if count % BATCH_ROWS == 0:
                self._tick()
            if count > MAX_PRODUCT_ROWS and table.layout in PRODUCT_READERS:
                why = _("The file has more than %(limit)s rows.") % {"limit": f"{MAX_PRODUCT_ROWS:,}"}
                raise BadFile(table.name, why)
            yield row
        if not count:
            self.summary.tables[-1].layout += " " + _("(no rows)")


@contextmanager
def check_files(files: Sequence[tuple[Path, str]], tick: Callable[[], None] = lambda: None) -> Iterator[Checked]:
    """Takes each file's path and name, and raises BadFile at the first fault. `tick` is called now and then."""
    tables = [table for path, name in files for table in read_tables(path, [*PRODUCT_READERS, *ORDER_READERS], name)]
    shop = Shop.load()
    with TemporaryFile() as scratch:
        checked = Checked(scratch, tick)
        for table in tables:
            checked.add(table, shop)
        yield checked


def batches(records: Iterable[T], rows_in: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    rows = 0
    for record in records:
        batch.append(record)
        rows += rows_in(record) or 1
        if rows >= BATCH_ROWS:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _product_sample(product: ProductRecord) -> str:
    facts = [(first.options, first.sku, format_money(first.price, first.currency)) for first in product.variants[:1]]
    return " · ".join(filter(None, [product.name, *(facts[0] if facts else ())]))


def _order_sample(order: OrderRecord, shop: Shop) -> str:
    """Nothing about the customer: a summary is kept for good."""
    placed = order.placed_at.astimezone(shop.zone).strftime("%Y-%m-%d %H:%M") if order.placed_at else ""
    status = str(Order.Status(order.status).label)
    return " · ".join(filter(None, [order.number, placed, status, format_money(order.total, order.currency)]))
