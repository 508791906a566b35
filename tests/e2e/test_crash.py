"""A short crash test in both modes. Its evidence is then tampered with, to show that every check can fail."""

import copy
import random

import pytest

from benchmarks import soak
from benchmarks.crash.checker import CHECKS, check, outcomes_in
from benchmarks.crash.run import Plan, run_apart
from tests.support.postgres import find_programs
from tests.support.programs import require_program


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    require_program("redis-server", "redis-server")
    find_programs()
    folder = tmp_path_factory.mktemp("crash")
    plans = {
        "embedded": Plan(folder / "embedded", "embedded", seed=1, approvals=20, faults=6, rate=1.5),
        "scaled": Plan(folder / "scaled", "scaled", seed=1, approvals=20, faults=8, rate=1.5),
        "unguarded": Plan(folder / "unguarded", "embedded", seed=1, approvals=8, faults=1, rate=2, without="told-once"),
    }
    return dict(zip(plans, run_apart(list(plans.values())), strict=True))


@pytest.mark.parametrize("mode", ["embedded", "scaled"])
def test_nothing_is_lost_or_done_twice_whatever_crashes(results, mode):
    result = results[mode]
    assert result.findings == []
    assert result.struck.total() >= result.plan.faults
    assert result.counts["approvals carried out"] >= result.plan.approvals
    assert result.counts["requests made in chat"]
    assert result.counts["refunds paid by Stripe"]


def test_a_desk_with_a_guard_removed_is_caught(results):
    assert "told once" in dict(results["unguarded"].findings)


def first(evidence, table, **wanted):
    return next(row for row in evidence.records[table] if wanted.items() <= row.items())


def repeat(evidence, table, row):
    evidence.records[table].insert(evidence.records[table].index(row), row)


def approve_nothing(evidence):
    evidence.journal.decisions = [each for each in evidence.journal.decisions if each.verb != "approve"]


def acknowledge_a_rejection_too(evidence):
    taken = next(each for each in evidence.journal.decisions if (each.verb, each.answer) == ("approve", "taken"))
    evidence.journal.decisions.append(taken._replace(verb="reject"))


TAMPERING = [
    ("no message lost", lambda e: e.records["messages"].remove(first(e, "messages", author="customer"))),
    ("no message repeated", lambda e: repeat(e, "messages", first(e, "messages", author="customer"))),
    (
        "one reply each",
        lambda e: repeat(
            e, "messages", next(row for row in e.records["messages"] if row["final"] and "Shall I" in row["text"])
        ),
    ),
    ("one request each", lambda e: e.records["approvals"].pop()),
    ("decisions stand", acknowledge_a_rejection_too),
    ("only as approved", approve_nothing),
    ("only as approved", lambda e: first(e, "refunds").update(amount=first(e, "refunds")["amount"] + 1)),
    ("paid once", lambda e: e.paid_out.append(e.paid_out[0] | {"id": "re_0"})),
    ("paid once", lambda e: e.paid_out.pop()),
    ("orders and stock right", lambda e: first(e, "stock").update(stock=first(e, "stock")["stock"] - 1)),
    ("orders and stock right", lambda e: first(e, "orders", status="delivered").update(status="cancelled")),
    ("told once", lambda e: e.records["messages"].remove(next(filter(outcomes_in, e.records["messages"])))),
    ("nothing stuck", lambda e: first(e, "approvals").update(status="approved")),
    ("resumes in time", lambda e: e.resumed.append(31)),
    ("answers as documented", lambda e: e.journal.surprises.append("422")),
]


@pytest.mark.parametrize(("name", "tamper"), TAMPERING, ids=[name for name, _tamper in TAMPERING])
def test_the_checker_notices(results, name, tamper):
    evidence = copy.deepcopy(results["scaled"].evidence)
    before = check(evidence)
    tamper(evidence)
    assert name in {each for each, _finding in set(check(evidence)) - set(before)}


def test_every_check_is_shown_to_fail():
    assert {name for name, _tamper in TAMPERING} == {each.__name__.replace("_", " ") for each in CHECKS}


def test_the_soak_tells_a_slow_leak_from_warming_up_and_passing_peaks():
    noise = random.Random(1)
    flat = [100 + min(n, 25) + noise.choice((0, 1, 2, 30)) for n in range(soak.SAMPLES)]
    leaking = [value + n / 10 for n, value in enumerate(flat)]
    assert abs(soak.rise(flat)) < soak.ALLOWED["MB"] < soak.rise(leaking)
