import json
import subprocess
import sys

import pytest

from agents.rehearsal import Script, rehearse
from tests.support.desk import ROOT, LiveDesk
from tickets.models import Approval, Conversation
from tickets.shop.models import Order

CANCEL = {
    "name": "cancel",
    "customer": "alice@example.com",
    "turns": [
        {"say": "cancel my order", "expect": {"intent": "cancel_order", "request": {"order": "#1003"}, "sent": 0}},
        {"choose": "yes", "expect": {"asks": "nothing", "contains": ["our team"], "sent": 1, "handed_over": False}},
    ],
}


def test_a_dialogue_that_sends_a_request_leaves_nothing_behind(shop):
    assert rehearse(Script(**CANCEL)).faults == []
    assert not any(
        rows.exists() for rows in (Conversation.objects, Approval.objects, Order.objects.filter(on_hold=True))
    )


@pytest.mark.parametrize(
    ("expected", "fault"),
    [
        ({"intent": "refund"}, "intent is 'cancel_order', not 'refund'"),
        ({"asks": "order"}, "asks is 'confirm', not 'order'"),
        ({"request": {"order": "#1001"}}, "request is {'order': '#1003'}, not {'order': '#1001'}"),
        ({"contains": ["shirt"]}, "the reply lacks 'shirt'"),
        ({"omits": ["lamp"]}, "the reply has 'lamp'"),
        ({"sent": 1}, "sent is 0, not 1"),
        ({"handed_over": True}, "handed_over is False, not True"),
    ],
)
def test_each_expectation_can_fail(shop, expected, fault):
    script = Script(**CANCEL | {"turns": [{"say": "cancel my order", "expect": expected}]})
    assert rehearse(script).faults == [f"turn 1: {fault}"]


def test_the_command_reports_each_dialogue_and_fails_if_one_does(tmp_path):
    desk, scripts = LiveDesk(tmp_path), tmp_path / "dialogues.jsonl"
    desk.python("make_shop()")
    scripts.write_text(
        f"{json.dumps(CANCEL)}\n{json.dumps(CANCEL | {'name': 'stranger', 'customer': 'x@example.com'})}"
    )

    command = [sys.executable, "manage.py", "evaluate_dialogues", scripts]
    done = subprocess.run(command, cwd=ROOT, env=desk.environment, capture_output=True, text=True)

    report = ["ok    cancel", "FAIL  stranger", "    ! there is no customer x@example.com", "1 of 2 dialogues passed"]
    assert (done.stdout.splitlines(), done.returncode) == (report, 1)
    assert not list(tmp_path.glob("rehearsal-*"))
