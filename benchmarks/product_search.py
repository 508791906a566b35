"""Time the chat's product search in a small catalogue and in one a hundred times its size.

python -m benchmarks.product_search
"""

import itertools
import os
import random
import statistics
import tempfile
import time

import django

SIZES = (500, 50_000)
VARIANTS_EACH = 5
MATERIALS = ("Oak", "Linen", "Copper", "Wool", "Glass", "Canvas", "Slate", "Bamboo", "Velvet", "Steel")
GOODS = ("Lamp", "Chair", "Blanket", "Teapot", "Backpack", "Mirror", "Basket", "Clock", "Stool", "Vase")
QUESTIONS = ("how much is the {}?", "do you have the {} in stock", "{}")


def names(count: int) -> list[str]:
    ranges = (
        "".join(parts).title() for parts in itertools.product("bdfhklmnrt", "aeiou", "lmnrs", ("da", "vik", "by", "mo"))
    )
    return [" ".join(parts) for parts in itertools.islice(itertools.product(ranges, MATERIALS, GOODS), count)]


def measure(variants: int) -> None:
    from agents.product_search import index, match_products
    from tickets.shop.models import Product, Variant

    listed = names(variants // VARIANTS_EACH)
    products = Product.objects.bulk_create(Product(name=name) for name in listed[Product.objects.count() :])
    Variant.objects.bulk_create(
        Variant(product=product, options=f"size: {size}", price=1000, currency="USD")
        for product in products
        for size in range(VARIANTS_EACH)
    )
    began = time.process_time()
    index.refresh()
    indexing, times, found = time.process_time() - began, [], 0
    for name, question in itertools.product(random.Random(0).sample(listed, 100), QUESTIONS):
        began = time.process_time()
        matches = match_products(question.format(name.lower()))
        times.append(time.process_time() - began)
        found += [product.name for match in matches for product in match.products] == [name]
    print(
        f"{variants:>6} variants: {statistics.median(times) * 1000:.1f} ms of CPU a search (median), "
        f"{found} of {len(times)} found exactly, {indexing:.2f} s to index"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HANDOFF_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="console.settings", DATABASE_URL="")
        django.setup()
        from console.commands import migrate

        migrate()
        for size in SIZES:
            measure(size)


if __name__ == "__main__":
    main()
