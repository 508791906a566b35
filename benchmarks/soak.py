"""Keep a scaled desk under light, steady traffic, and see whether any of its processes grows.

python -m benchmarks.soak --minutes 20
"""

import argparse
import asyncio
import csv
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import psutil
import redis

from benchmarks.crash.checker import check
from benchmarks.crash.desk import Desk
from benchmarks.crash.run import Traffic
from benchmarks.crash.shop import Shop

SAMPLES = 120
WARM_UP = 0.25  # The part of the run in which pools and caches fill.
# How much each may rise between the end of the warm-up and the end of the run. Pools come and go by a few, and
# Celery's keeps the connections of its busiest moment.
ALLOWED = {"MB": 5, "threads": 3, "files": 5, "PostgreSQL": 3, "Redis": 5, "subscriptions": 10}

Series = dict[tuple[str, str], list[float]]


def measure(desk: Desk) -> dict[tuple[str, str], float]:
    figures: dict[tuple[str, str], float] = {}
    for name, child in desk.processes.items():
        process = psutil.Process(child.pid)
        peers = Counter(connection.raddr.port for connection in process.net_connections() if connection.raddr)
        figures[name, "MB"] = process.memory_info().rss / 2**20
        figures[name, "threads"], figures[name, "files"] = process.num_threads(), process.num_fds()
        figures[name, "PostgreSQL"], figures[name, "Redis"] = peers[desk.postgres.port], peers[desk.redis.port]
    with redis.Redis.from_url(desk.redis.url) as client:
        figures["redis", "MB"] = client.info("memory")["used_memory"] / 2**20
        figures["redis", "subscriptions"] = len(client.pubsub_channels())
    return figures


async def sample(desk: Desk, seconds: float, series: Series) -> None:
    began = time.monotonic()
    for number in range(1, SAMPLES + 1):
        await asyncio.sleep(began + seconds * number / SAMPLES - time.monotonic())
        for key, value in (await asyncio.to_thread(measure, desk)).items():
            series[key].append(value)


def rise(values: list[float]) -> float:
    """Over the time after the warm-up, by the median slope between samples, which a passing peak does not move."""
    warm = values[round(len(values) * WARM_UP) :]
    slopes = ((later - value) / gap for at, value in enumerate(warm) for gap, later in enumerate(warm[at + 1 :], 1))
    return statistics.median(slopes) * (len(warm) - 1)


def report(series: Series) -> bool:
    print(f"{'':24}{'at the end':>12}{'most':>8}{'rise':>8}")
    growing = [key for key, values in series.items() if rise(values) > ALLOWED[key[1]]]
    for key, values in series.items():
        verdict = "  GROWS" if key in growing else ""
        print(
            f"{key[0]:10}{key[1]:14}{statistics.median(values[-9:]):12.0f}{max(values):8.0f}{rise(values):+8.1f}{verdict}"
        )
    return not growing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--rate", type=float, default=0.5, help="customers a second")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the samples and logs")
    options = parser.parse_args()
    seconds = options.minutes * 60
    series: Series = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="handoff-soak-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        desk = Desk(folder, Shop(options.seed, round(seconds * options.rate) + 10), scaled=True)
        with desk.opened():
            traffic = Traffic(desk, options.seed, options.rate)
            asyncio.run(traffic.run_during(sample(desk, seconds, series)))
            evidence = traffic.evidence([])
        with (folder / "samples.csv").open("w", newline="") as file:
            csv.writer(file).writerows([*key, *values] for key, values in series.items())
    flat, findings = report(series), check(evidence)
    print(*(f"{count} {name}" for name, count in (traffic.journal.counts + evidence.counts()).items()), sep="\n")
    print(*(f"FAILED {name}: {finding}" for name, finding in findings[:40]), sep="\n")
    print(f"{'Flat' if flat else 'Not flat'}, with {len(findings)} findings and {desk.exits.total()} restarts.")
    sys.exit(0 if flat and not findings and not desk.exits else 1)


if __name__ == "__main__":
    main()
