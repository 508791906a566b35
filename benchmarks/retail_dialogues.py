"""Play the retail cases as dialogues through the API, approve what they ask for, and check the ledger.

python -m benchmarks.retail_dialogues RETAIL_FOLDER
"""

import argparse
import json
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tests.support.desk import LiveDesk

MOST_QUESTIONS = 12
Request = dict[str, Any]


@dataclass
class Result:
    case: dict[str, Any]
    transcript: list[str] = field(default_factory=list)
    questions: int = 0
    right_request: bool = False
    right_ledger: bool = False


def essence(request: Request) -> tuple[Any, ...]:
    """Lines may come in any order and grouping, and a reason is optional. All else has to be equal."""
    units: Counter[tuple[str, str]] = Counter()
    for line in request.get("lines", ()):
        units[line.get("sku", ""), line.get("new_sku", "")] += line["quantity"]
    return units, {name: value for name, value in request.items() if name not in ("lines", "reason")}


def answer_to(ask: dict[str, Any], request: Request, unanswered: list[dict[str, Any]]) -> Any:
    """What the request says to a question, provided that it is on offer."""
    offered = [choice["value"] for choice in ask["choices"]]
    if ask["slot"] == "address":
        return request.get("address")
    if ask["slot"] == "lines":
        lines = [{"sku": line["sku"], "quantity": line["quantity"]} for line in request.get("lines", ())]
        return lines if all(line["sku"] in offered for line in lines) else None
    answer = {"intent": request["kind"], "order": request["order"]}.get(ask["slot"])
    if ask["slot"] == "variant" and (line := next((one for one in unanswered if one["sku"] == ask["about"]), None)):
        unanswered.remove(line)
        answer = line.get("new_sku")
    return answer if answer in offered else None


def play(desk: LiveDesk, case: dict[str, Any]) -> Result:
    request, result, chat = case["request"], Result(case), desk.chat(case["customer"])
    unanswered = list(request.get("lines", ()))
    reply = chat.say(case["opening"])
    result.transcript += [case["opening"], reply["text"]]
    while reply["ask"] and reply["ask"]["slot"] != "confirm" and result.questions < MOST_QUESTIONS:
        result.questions += 1
        if not (choice := answer_to(reply["ask"], request, unanswered)):
            return result
        reply = chat.choose(choice)
        result.transcript += [json.dumps(choice), reply["text"]]
    if reply["ask"] and reply["ask"]["slot"] == "confirm" and essence(reply["ask"]["about"]) == essence(request):
        chat.choose("yes")
        settle(desk, result)
    return result


def settle(desk: LiveDesk, result: Result) -> None:
    request = result.case["request"]
    waiting = desk.get("/approvals", status="pending", order=request["order"])["items"]
    result.right_request = [essence(approval["request"]) for approval in waiting] == [essence(request)]
    if result.right_request and desk.approve(waiting[0])["status"] == "applied":
        order = desk.order(request["order"])
        ledger = {"refunded": sum(refund["amount"] for refund in order["refunds"]), "due": order["due"]}
        result.right_ledger = ledger == result.case["expect"]


def report(results: list[Result]) -> None:
    for result in results:
        if not result.right_ledger:
            print(f"Case {result.case['id']} wanted {result.case['request']}", *result.transcript, sep="\n  ")
    money_back = [result for result in results if result.case["request"]["kind"] in ("refund", "cancel_order")]
    print(f"Reached exactly the right request: {sum(r.right_request for r in results)} of {len(results)}")
    print(f"Ended with the expected ledger: {sum(r.right_ledger for r in results)} of {len(results)}")
    print(f"  refunds and cancellations: {sum(r.right_ledger for r in money_back)} of {len(money_back)}")
    for name, complete in (("a complete", True), ("an incomplete", False)):
        if counts := [result.questions for result in results if result.case["complete"] is complete]:
            print(f"Questions before the preview, after {name} opening: {statistics.mean(counts):.2f} on average")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds products.csv, orders.csv and cases.jsonl")
    folder = parser.parse_args().folder.resolve()
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        desk = LiveDesk(scratch)
        desk.manage("import_shop", folder / "products.csv", folder / "orders.csv")
        with desk:
            results = [play(desk, case) for case in cases]
    report(results)
    raise SystemExit(not all(result.right_ledger for result in results))


if __name__ == "__main__":
    main()
