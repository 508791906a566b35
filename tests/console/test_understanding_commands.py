import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.support.desk import LiveDesk

pytestmark = pytest.mark.django_db


def evaluate(path, *options):
    output = io.StringIO()
    call_command("evaluate_intents", path, *options, stdout=output)
    return output.getvalue()


def test_understand_prints_only_json_on_an_empty_data_folder(tmp_path):
    output = LiveDesk(tmp_path).manage(
        "understand", stdin='{"text": "cancel my order"}\n\n{"text": "快递到哪了", "id": 2}'
    )
    answers = [json.loads(line) for line in output.splitlines()]
    assert [(answer["intent"], answer["sure"]) for answer in answers] == [
        ("cancel_order", True),
        ("order_status", True),
    ]
    assert [answer["candidates"][0] for answer in answers] == ["cancel_order", "order_status"]


def test_understand_follows_the_shops_corrections(tmp_path):
    desk = LiveDesk(tmp_path, HANDOFF_ENCODER="off")
    desk.python("from tickets.models import Correction; Correction.objects.create(text='hello', intent='human')")
    assert json.loads(desk.manage("understand", stdin='{"text": "Hello"}'))["intent"] == "human"


def test_evaluation_prints_figures_confusions_and_mistakes(tmp_path):
    path = tmp_path / "labelled.jsonl"
    lines = ['{"text": "where is my order", "intents": ["order_status"]}', '{"text": "cancel it", "intents": ["faq"]}']
    path.write_text("\n".join(lines), encoding="utf-8-sig")
    report = " ".join(evaluate(path, "--mistakes").split())
    assert "2 messages top-1 50.0% helped 50.0% asks 0.0% false write 50.0%" in report
    assert "10 faq . . . 1 . ." in report
    assert "faq read as cancel_order" in report


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (b'{"text": "hi", "intents": ["faq"]}\nhello', "line 2: Invalid JSON"),
        (b'{"text": "\xff", "intents": ["faq"]}', "line 1: Invalid JSON"),
        (b'{"text": 5, "intents": ["faq"]}', "line 1: text: .* string"),
        (b'{"text": "hi"}', "line 1: intents: Field required"),
        (b'{"text": "hi", "intents": ["gossip"]}', "line 1: intents: .*'order_status'"),
        (b"\n", "holds no messages"),
    ],
)
def test_bad_line_is_named(tmp_path, content, error):
    (tmp_path / "labelled.jsonl").write_bytes(content)
    with pytest.raises(CommandError, match=error):
        evaluate(tmp_path / "labelled.jsonl")


def test_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.jsonl: No such file"):
        evaluate(tmp_path / "absent.jsonl")
