"""Time turns on the chat's socket beside a tutorial-style LangGraph assistant, in one run.

python -m benchmarks.turns BASELINE_FOLDER RETAIL_FOLDER --baseline-python PYTHON
"""

import argparse
import asyncio
import csv
import json
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from tests.support.desk import LiveChat, LiveDesk

TURNS = 5  # In each conversation, as in the baseline's own measure.
ROUNDS = 3
BASELINE_TEXT = "Where is my order?"
# No two the same, so that nothing can be answered from memory.
STATUS_TEXTS = {
    "English": [
        " ".join(parts)
        for parts in product(
            ("hi,", "hello", "good morning,", "hey there,", "sorry to bother you,"),
            (
                "where is my order",
                "has my parcel shipped yet",
                "any news on my delivery",
                "when will my stuff get here",
                "can you track my package",
            ),
            ("?", "please", "thanks", "- it's been a while", "by any chance", "pls", "today?", "??", "mate", "at all?"),
        )
    ],
    "Chinese": [
        "".join(parts)
        for parts in product(
            ("你好，", "请问", "在吗，", "麻烦问下", "亲，"),
            ("我的订单到哪了", "快递发出来了吗", "东西什么时候能到", "帮我查下物流", "我买的东西发货没"),
            ("", "？", "啊", "呀", "，谢谢", "，等着用", "呢", "，有点急", "。", "哦"),
        )
    ],
}


async def take_turn(socket: ClientConnection, **body: Any) -> tuple[float, dict[str, Any]]:
    """Seconds from sending to the turn's last message, and that message."""
    began = time.perf_counter()
    await socket.send(json.dumps({"client_id": uuid.uuid4().hex} | body))
    while not (event := json.loads(await socket.recv())).get("final"):
        if event["type"] == "error":
            raise RuntimeError(event["detail"])
    return time.perf_counter() - began, event


async def load(chats: Sequence[LiveChat], texts: Sequence[str], *, together: bool) -> dict[str, float]:
    async def converse(number: int, socket: ClientConnection) -> list[float]:
        turns = [await take_turn(socket, text=texts[(number * TURNS + turn) * 7 % len(texts)]) for turn in range(TURNS)]
        if wrong := [reply["text"] for _seconds, reply in turns if "#W" not in reply["text"]]:
            raise RuntimeError(f"Not an order's status: {wrong[0]}")
        return [seconds for seconds, _reply in turns]

    sockets = [await connect(chat.socket_url, additional_headers=chat.desk.headers, proxy=None) for chat in chats]
    conversations = [converse(number, socket) for number, socket in enumerate(sockets)]
    began = time.perf_counter()
    each = await asyncio.gather(*conversations) if together else [await conversation for conversation in conversations]
    elapsed, times = time.perf_counter() - began, sorted(seconds for turns in each for seconds in turns)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return {
        "turns_per_s": len(times) / elapsed,
        "p50_ms": statistics.median(times) * 1000,
        "p95_ms": times[int(len(times) * 0.95)] * 1000,
    }


def time_over_http(chats: Sequence[LiveChat], texts: Sequence[str]) -> float:
    times = []
    for number, chat in enumerate(chats):
        for turn in range(TURNS):
            began = time.perf_counter()
            chat.say(texts[(number * TURNS + turn) * 11 % len(texts)])
            times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def baseline(arguments: argparse.Namespace, delay_ms: int, clients: int) -> dict[str, float]:
    command = [arguments.baseline_python, arguments.baseline / "measure.py", str(delay_ms), str(clients)]
    figures: dict[str, float] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the folder with the baseline's measure.py")
    parser.add_argument("retail", type=Path, help="a folder with products.csv and orders.csv")
    parser.add_argument("--baseline-python", required=True, help="a Python with the baseline's requirements")
    arguments = parser.parse_args()
    with (arguments.retail / "orders.csv").open() as file:
        emails = list(dict.fromkeys(row["email"] for row in csv.DictReader(file)))

    slow = baseline(arguments, 400, 1)["p50_ms"]
    print(f"Baseline, 400 ms model, one client: {slow:.0f} ms")
    with tempfile.TemporaryDirectory() as folder, LiveDesk(folder) as desk:
        desk.manage("import_shop", arguments.retail / "products.csv", arguments.retail / "orders.csv")

        def chats(count: int) -> list[LiveChat]:
            return [desk.chat(email) for email in emails[:count]]

        for name, texts in ({"the baseline's words": [BASELINE_TEXT]} | STATUS_TEXTS).items():
            one = asyncio.run(load(chats(20), texts, together=False))
            print(
                f"Handoff, one client, {name}: {one['p50_ms']:.1f} ms (p95 {one['p95_ms']:.1f}), "
                f"{slow / one['p50_ms']:.0f}x faster"
            )
        over_http = time_over_http(chats(20), STATUS_TEXTS["English"])
        print(f"Handoff, one client, over HTTP: {over_http:.1f} ms, {slow / over_http:.0f}x faster")

        instant = statistics.median(baseline(arguments, 0, 50)["turns_per_s"] for _round in range(ROUNDS))
        print(f"Baseline, instant model, 50 clients: {instant:.0f} turns/s")
        for name, texts in ({"the baseline's words": [BASELINE_TEXT]} | STATUS_TEXTS).items():
            rate = statistics.median(
                asyncio.run(load(chats(50), texts, together=True))["turns_per_s"] for _round in range(ROUNDS)
            )
            print(f"Handoff, 50 clients, {name}: {rate:.0f} turns/s, {rate / instant:.1f}x")


if __name__ == "__main__":
    main()
