"""Time `import_shop` on generated orders, beside a running desk whose chat is asked a question over and over.

python -m benchmarks.import_orders [LINES ...] [--again]
"""

import argparse
import csv
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

from tests.support.desk import LiveDesk

VARIANTS = 2000
LINES_PER_ORDER = 3
HEADER = (
    "order,email,name,status,currency,sku,quantity,price,tax,shipping,placed at,tracking,line1,city,postcode,country"
)


def price_of(variant):
    return f"{5 + variant % 200}.{variant % 100:02}"


def write_products(path):
    with path.open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["product", "sku", "options", "price", "stock"])
        out.writerows([f"Product {n // 10}", f"SKU-{n}", f"size: {n % 10}", price_of(n), 100] for n in range(VARIANTS))


def write_orders(path, lines):
    """The rows of one order lie a third of the file apart, which is the hard case."""
    chance, orders = random.Random(1), -(-lines // LINES_PER_ORDER)
    with path.open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(HEADER.split(","))
        for row in range(lines):
            order, variant = row % orders, chance.randrange(VARIANTS)
            status, buyer = ("paid", "shipped", "delivered")[order % 3], order // 2
            who = [f"#{order}", f"buyer{buyer}@example.com", f"Buyer {buyer}", status, "USD"]
            what = [f"SKU-{variant}", chance.randint(1, 3), price_of(variant), "4.20", "5.00", "2026-03-25 14:05:00"]
            where = ["" if status == "paid" else f"T{order}", f"{buyer} Elm Street", "Salem", "97301", "US"]
            out.writerow(who + what + where)
    return orders


def keep_asking(desk, stop, waits):
    while not stop.wait(0.25):
        started = time.monotonic()
        desk.chat("asker@example.com").say("where is my order?")
        waits.append(time.monotonic() - started)


def measure(desk, files, label):
    stop, waits = threading.Event(), []
    asker = threading.Thread(target=keep_asking, args=(desk, stop, waits))
    asker.start()
    started = time.monotonic()
    _pid, status, usage = os.wait4(desk.spawn("import_shop", *files).pid, 0)
    seconds, chat_lasted = time.monotonic() - started, asker.is_alive()
    stop.set()
    asker.join()
    assert status == 0, desk.log.read_text()
    assert chat_lasted, "The chat stopped answering."
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{label}: {seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB at most; "
        f"{len(waits)} chats answered, median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--again", action="store_true", help="also time importing the same files a second time")
    options = parser.parse_args()
    for lines in options.lines:
        with tempfile.TemporaryDirectory() as folder, LiveDesk(Path(folder) / "desk") as desk:
            files = Path(folder) / "products.csv", Path(folder) / "orders.csv"
            write_products(files[0])
            orders = write_orders(files[1], lines)
            desk.chat("asker@example.com").say("where is my order?")
            measure(desk, files, f"{lines:,} lines")
            if options.again:
                measure(desk, files, "The same again")
            assert desk.get("/orders", limit=1)["count"] == orders


if __name__ == "__main__":
    main()
