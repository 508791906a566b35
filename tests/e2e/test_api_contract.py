from itertools import takewhile

import pytest


def test_request_made_and_approved_through_the_api_is_carried_out(live_desk):
    request = {"kind": "cancel_order", "order": "#1003"}
    approval = live_desk.post("/approvals", customer="Alice@example.com", client_id="one", **request)
    assert (approval["status"], approval["revision"], approval["request"]) == ("pending", 1, request)

    assert live_desk.approve(approval)["status"] == "applied"

    order = live_desk.order("#1003")
    assert (order["status"], order["total"], order["due"]) == ("cancelled", 5000, 0)
    assert [(refund["amount"], refund["status"]) for refund in order["refunds"]] == [(5000, "reserved")]


def test_asking_for_a_person_is_answered_by_a_worker(live_desk):
    reply = live_desk.chat("bob@example.com").say("I want to talk to a person")
    assert (reply["author"], reply["final"]) == ("assistant", True)
    assert "our team" in reply["text"]


def test_lists_are_paged_and_counted(live_desk):
    page = live_desk.get("/orders", limit=2, offset=1)
    assert ([order["number"] for order in page["items"]], page["count"]) == (["#1002", "#1003"], 4)
    mug = live_desk.get("/products")["items"][-1]
    assert [(variant["sku"], variant["price"], variant["stock"]) for variant in mug["variants"]] == [
        ("MUG", 1000, None)
    ]


def test_a_message_sent_twice_is_stored_and_answered_once(live_desk):
    chat = live_desk.chat("bob@example.com")
    first, second = (live_desk.post(chat.path, client_id="same", text="Where is my order?") for _send in range(2))
    chat.hear()
    assert first == second
    assert live_desk.get(chat.path, after=chat.seen, wait=0.3) == {"items": [], "count": 0}


def test_a_decided_request_or_an_answered_question_gives_a_conflict(live_desk):
    chat = live_desk.chat("bob@example.com")
    question = chat.say("cancel #2001")["seq"]
    chat.choose("yes")
    assert (
        live_desk.api.post(chat.path, json={"client_id": "x", "choice": "yes", "answers": question}).status_code == 409
    )

    (approval,) = live_desk.get("/approvals", order="#2001")["items"]
    decisions = [
        {"decision": "approve", "revision": 2},
        {"decision": "reject", "revision": 1},
        {"decision": "approve", "revision": 1},
    ]
    answers = [live_desk.api.post(f"/approvals/{approval['id']}/decision", json=body) for body in decisions]
    assert [answer.status_code for answer in answers] == [409, 200, 409]


def test_a_flood_of_messages_is_refused_after_the_burst(live_desk):
    chat = live_desk.chat("bob@example.com")
    statuses = (
        live_desk.api.post(chat.path, json={"client_id": str(n), "text": "hello"}).status_code for n in range(400)
    )
    assert list(takewhile(lambda status: status != 429, statuses)) in ([200] * count for count in range(20, 400))


@pytest.mark.parametrize("path", ["/orders", "/products", "/approvals", "/conversations/1/messages", "/openapi.json"])
def test_everything_needs_a_token(live_desk, path):
    assert live_desk.api.get(path, headers={"Authorization": "Bearer guess"}).status_code == 401
    assert live_desk.api.get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/conversations", '{"customer": "nobody"}', 422, "not an email"),
        ("/conversations", "{", 400, "not valid JSON"),
        ("/conversations", "[" * 100_000, 400, "200 levels deep"),
        ("/conversations", '{"customer": "%s"}' % ("x" * 3_000_000), 413, "too large"),
        ("/conversations/1/messages", '{"text": "hi"}', 422, "client_id"),
        ("/conversations/1/messages", '{"client_id": "a", "text": "%s"}' % ("x" * 4001), 422, "too long"),
        ("/conversations/1/messages", '{"client_id": "a", "text": " \\u0000"}', 422, "some text"),
        (f"/conversations/{10**30}/messages", '{"client_id": "a", "text": "hi"}', 404, "no such conversation"),
        ("/conversations/abc/messages", '{"client_id": "a", "text": "hi"}', 404, "conversation_id"),
        ("/approvals/999/decision", '{"decision": "approve", "revision": 1}', 404, "no such request"),
        ("/approvals/1/decision", '{"decision": "maybe", "revision": 1}', 422, "decision"),
        ("/nothing", "{}", 404, "no such"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_refusal_that_names_its_cause(live_desk, path, body, status, cause):
    response = live_desk.api.post(path, content=body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
