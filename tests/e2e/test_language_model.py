"""Real workers and a real socket, with a scripted model."""

import json

import pytest
from websockets.sync.client import connect

from tests.support.articles import DELIVERY
from tests.support.desk import LiveDesk
from tests.support.model_server import ModelServer, stall
from tests.support.programs import eventually

QUESTION = "How long does delivery take?"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with ModelServer() as model:
        desk = LiveDesk(tmp_path_factory.mktemp("desk"), **model.environment)
        desk.python("make_shop(); from tests.support.articles import *; make_articles()")
        with desk:
            yield desk, model


def events_until_the_reply(socket):
    events = [json.loads(socket.recv(30))]
    while not events[-1].get("final"):
        events.append(json.loads(socket.recv(30)))
    return events


def test_checked_sentences_reach_the_socket_before_the_reply(served):
    desk, model = served
    model.script("Standard delivery takes 3 to 5 business days. We will refund you if it is late.")
    with connect(desk.chat("alice@example.com").socket_url, additional_headers=desk.headers) as socket:
        socket.send(json.dumps({"client_id": "1", "text": QUESTION}))
        events = events_until_the_reply(socket)
    assert [e["text"] for e in events if e["type"] == "stream"] == ["Standard delivery takes 3 to 5 business days. "]
    assert DELIVERY in events[-1]["text"]


def test_a_hanging_model_holds_up_nobody_else_and_its_customer_gets_the_article(served):
    desk, model = served
    model.script(stall())
    calls, waiting = len(model.requests), [desk.chat("alice@example.com") for _chat in range(6)]
    for chat in waiting:
        chat.seen = desk.post(chat.path, client_id="1", text=QUESTION)["seq"]
    eventually(lambda: len(model.requests) == calls + len(waiting))
    assert "#2001" in desk.chat("bob@example.com").say("Where is my order?")["text"]
    assert not desk.get(waiting[-1].path, after=1)["items"]
    assert all(DELIVERY in chat.hear()["text"] for chat in waiting)


def test_an_article_imported_by_another_process_is_found_at_once(served, tmp_path):
    desk, model = served
    model.script("UNKNOWN")
    (tmp_path / "wrap.md").write_text("# Gift wrapping\nWe wrap gifts in recycled paper.")
    desk.manage("import_articles", tmp_path / "wrap.md")
    assert "recycled paper" in desk.chat("alice@example.com").say("Do you offer gift wrapping?")["text"]
