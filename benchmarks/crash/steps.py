"""Traps at each step of the work. One is set by making a file, and sprung by the first process that renames it."""

import functools
import os
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.crash.wrapping import wrap

PAST_THE_LEASE = 19  # A lease is 15 seconds, and the sweeper may take 3 more to hand the job on.
TWICE = "twice"


class Step(NamedTuple):
    when: str
    function: str
    inside: str = ""


APPLY, STRIPE = "tickets.approvals.apply", "tickets.shop.routes.stripe.Stripe"
STEPS = {
    "message stored": Step("after", "tickets.conversations.inbound.receive_message"),
    "reply composed": Step("before", "agents.turn._store"),
    "reply uncommitted": Step("after", "tickets.conversations.transcript.post", inside="_store"),
    "request stored": Step("after", "tickets.approvals.propose.propose_request", inside="create_approval"),
    "decision uncommitted": Step("after", "tickets.approvals.states.move", inside="approve_request"),
    "decision stored": Step("before", "tickets.jobs.wake", inside="approve_request"),
    "decision unanswered": Step("after", "tickets.approvals.decide.approve_request"),
    "thread resumed": Step("before", f"{APPLY}.apply_approval"),
    "order half changed": Step("after", "tickets.shop.ledger.reserve_refund"),
    "change uncommitted": Step("after", "tickets.approvals.states.move", inside="apply_approval"),
    "change stored": Step("after", f"{APPLY}.apply_approval"),
    "payment looked up": Step("after", f"{STRIPE}.look_up"),
    "about to pay": Step("before", f"{STRIPE}.send"),
    "paid": Step("after", f"{STRIPE}.send"),
    "payment uncommitted": Step("after", "tickets.payouts.stages.advance"),
    "report uncommitted": Step("after", "tickets.conversations.transcript.announce", inside="report_outcome"),
    "reported": Step("after", f"{APPLY}.report_outcome"),
}


def lay_traps(folder: Path) -> None:
    for name, step in STEPS.items():
        wrap(step.function, functools.partial(_take_step, folder / name, step))
    wrap("tickets.jobs.wake", functools.partial(_deliver, folder / TWICE))


def _take_step(trap: Path, step: Step, original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    if step.when == "before":
        _spring(trap, step)
    result = original(*args, **kwargs)
    if step.when == "after":
        _spring(trap, step)
    return result


def _spring(trap: Path, step: Step) -> None:
    if not trap.exists():
        return
    if step.inside and all(frame.f_code.co_name != step.inside for frame, _line in traceback.walk_stack(None)):
        return
    with suppress(FileNotFoundError):  # Another thread got there first.
        action = trap.read_text()
        trap.rename(trap.with_suffix(f".{os.getpid()}"))
        if action == "stall":
            time.sleep(PAST_THE_LEASE)
        else:
            signal.raise_signal({"kill": signal.SIGKILL, "freeze": signal.SIGSTOP}[action])


def _deliver(switch: Path, wake: Callable[..., None], /, *args: Any) -> None:
    wake(*args)
    if switch.exists():
        wake(*args)
        switch.with_suffix(f".{os.getpid()}").touch()
