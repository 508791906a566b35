"""Import a shop into a running desk, then post, approve and check requests whose right outcome is known.

python -m benchmarks.retail_requests FOLDER    (products.csv, orders.csv and cases.jsonl)
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.desk import LiveDesk


def held(order):
    units = Counter()
    for line in order["lines"]:
        units[line["sku"]] += line["quantity"]
    return +units


def expected_outcome(case, before):
    request, units, status = case["request"], held(before), before["status"]
    for line in request.get("lines", ()):
        units[line["sku"]] -= line["quantity"]
        if line.get("new_sku"):
            units[line["new_sku"]] += line["quantity"]
    if request["kind"] == "cancel_order":
        status = "cancelled"
    address = request.get("address", before["address"])
    return case["expect"] | {"approval": "applied", "status": status, "lines": +units, "address": address}


def faults_of(desk, case):
    number = case["request"]["order"]
    expected = expected_outcome(case, desk.order(number))
    posted = desk.api.post("/approvals", json=case["request"] | {"customer": case["customer"], "client_id": case["id"]})
    if not posted.is_success:
        return [f"refused: {posted.text}"]
    approval, order = desk.approve(posted.json()), desk.order(number)
    refunded = sum(refund["amount"] for refund in order["refunds"] if refund["status"] != "failed")
    outcome = order | {"approval": approval["status"], "refunded": refunded, "lines": held(order)}
    return [f"{fact} is {outcome[fact]}, not {right}" for fact, right in expected.items() if outcome[fact] != right]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    files = folder / "products.csv", folder / "orders.csv"
    with tempfile.TemporaryDirectory() as data, LiveDesk(data) as desk:
        desk.manage("import_shop", *files)
        faults = {case["id"]: faults_of(desk, case) for case in cases}
        changed = {case["id"]: desk.order(case["request"]["order"]) for case in cases}
        desk.manage("import_shop", *files)
        for case in cases:
            if desk.order(case["request"]["order"]) != changed[case["id"]]:
                faults[case["id"]].append("importing the same files again changed the order")
    for name, its_faults in faults.items():
        for fault in its_faults:
            print(f"{name}: {fault}")
    right = sum(not its_faults for its_faults in faults.values())
    print(f"{right} of {len(cases)} requests ended as expected, and stayed so after a second import.")
    sys.exit(right != len(cases))


if __name__ == "__main__":
    main()
