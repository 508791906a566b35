"""A real desk, given more than it takes: large bodies, many connections, and a disk with no room."""

import json
import resource
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.desk import LiveDesk
from tests.support.programs import eventually
from tests.support.shop import PASSWORD

MB = 2**20
SOCKETS = 120


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    settings = {"HANDOFF_ENCODER": "off", "HANDOFF_MAX_SOCKETS": str(SOCKETS), "HANDOFF_LOG_FORMAT": "json"}
    desk = LiveDesk(tmp_path_factory.mktemp("desk"), **settings)
    desk.python("make_shop()")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, limits[1]))  # The desk inherits too few for its sockets.
    try:
        desk.start()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    yield desk
    desk.stop()


@pytest.fixture(scope="module")
def owner(desk):
    with httpx.Client(base_url=desk.url, timeout=30) as client:
        client.get("/staff/account/login/")
        form = {"login": "owner@example.com", "password": PASSWORD, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/staff/account/login/", data=form).status_code == 302
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def visitor_of(desk):
    """A browser's client, and the id of its conversation."""
    client = httpx.Client(base_url=f"{desk.url}/chat/api", timeout=30)
    client.headers["Authorization"] = f"Bearer {client.post('/session').json()['secret']}"
    return client, client.post("/conversations").json()["id"]


def first_answer(desk, path, headers, body=b""):
    """What the desk says while the request is still unfinished."""
    with socket.create_connection(("127.0.0.1", desk.port), timeout=10) as line:
        line.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode() + body)
        return line.recv(1000).decode()


def socket_to(chat):
    return connect(chat.socket_url, additional_headers=chat.desk.headers)


def is_seated(line):
    line.send("{}")
    return json.loads(line.recv(10))["status"] == 422


@pytest.mark.parametrize(
    ("path", "size", "limit"),
    [("/api/v1/approvals", 3, 2), ("/chat/api/conversations/1/attachments", 11, 10), ("/staff/imports/", 3, 2)],
)
def test_a_large_body_is_refused_by_its_length_before_it_is_sent(desk, path, size, limit):
    headers = f"Content-Length: {size * MB}\r\nExpect: 100-continue\r\nCookie: handoff_import=owner:made:up"
    answer = first_answer(desk, path, headers)
    assert answer.startswith("HTTP/1.1 413")
    assert f"at most {limit} MB" in answer


def test_a_body_with_no_length_is_refused_as_it_passes_the_limit(desk):
    chunk = b"100000\r\n" + b" " * MB + b"\r\n"
    assert " 413 " in first_answer(desk, "/api/v1/approvals", "Transfer-Encoding: chunked", chunk * 3)


def test_a_client_that_sends_it_all_anyway_reads_the_refusal_and_can_carry_on(desk):
    refusal = desk.api.post("/approvals", content=b" " * 20 * MB)
    assert (refusal.status_code, refusal.json()) == (413, {"detail": "The request is too large: at most 2 MB."})
    assert desk.get("/orders")["count"] == 4


def test_the_owner_may_upload_a_large_import_and_a_customer_a_large_file(desk, owner):
    owner.get("/staff/imports/")
    assert owner.post("/staff/imports/", files={"files": ("big.csv", b"x\n" * 6 * MB)}).status_code == 302
    visitor, conversation = visitor_of(desk)
    file = {"file": ("big.pdf", b"%PDF-".ljust(10 * MB))}
    assert visitor.post(f"/conversations/{conversation}/attachments", data={"client_id": "a"}, files=file).is_success


def test_deeply_nested_json_is_refused_by_name(desk):
    chat, body = desk.chat("bob@example.com"), '{"choice":' + "[" * 5000 + "]" * 5000 + "}"
    refusal = desk.api.post(chat.path, content=body)
    assert (refusal.status_code, "200 levels deep" in refusal.json()["detail"]) == (400, True)
    with socket_to(chat) as line:
        line.send(body)
        assert "200 levels deep" in json.loads(line.recv(10))["detail"]


def test_sockets_are_limited_for_each_conversation_and_in_all_and_seats_come_back(desk):
    first, second = desk.chat("bob@example.com"), desk.chat("bob@example.com")
    with ExitStack() as held:
        for chat, room, limit in ((first, 100, 100), (second, SOCKETS - 100, SOCKETS)):
            assert all(is_seated(held.enter_context(socket_to(chat))) for _ in range(room))
            with socket_to(chat) as line:
                assert f"at most {limit}." in json.loads(line.recv(10))["detail"]
                with pytest.raises(ConnectionClosed, match="4429"):
                    line.recv(10)
    with socket_to(first) as line:
        assert is_seated(line)


def test_one_browser_has_twenty_sockets(desk):
    visitor, conversation = visitor_of(desk)
    url = f"ws://127.0.0.1:{desk.port}/ws/conversations/{conversation}"
    protocols = ["handoff", visitor.headers["Authorization"].split()[1]]
    with ExitStack() as held:
        lines = [held.enter_context(connect(url, subprotocols=protocols)) for _ in range(21)]
        assert all(map(is_seated, lines[:20]))
        assert json.loads(lines[20].recv(10))["status"] == 429


def test_the_long_poll_past_the_limit_is_refused_at_once_and_the_rest_are_answered(desk):
    chat = desk.chat("bob@example.com")
    with ThreadPoolExecutor(51) as threads:
        polls = [threads.submit(desk.api.get, chat.path, params={"wait": 30}) for _ in range(51)]
        assert next(as_completed(polls)).result().status_code == 429
        chat.say("hello")
    assert sorted(poll.result().status_code for poll in polls) == [200] * 50 + [429]


@contextmanager
def no_room(desk):
    """The kernel refuses the desk's process every write to a file."""
    limits = resource.prlimit(desk.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(desk.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(desk.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can change another process's limits.")
def test_a_full_disk_acknowledges_nothing_and_work_goes_on_once_there_is_room(desk, owner):
    chat, (visitor, conversation) = desk.chat("alice@example.com"), visitor_of(desk)
    approval = desk.post("/approvals", kind="cancel_order", order="#2001", customer="bob@example.com", client_id="1")
    decision, message = {"decision": "approve", "revision": 1}, {"client_id": "once", "text": "hello"}
    visitors_path, staffs_path = f"/conversations/{conversation}", f"/staff/requests/{approval['id']}/decision"

    with socket_to(chat) as line, no_room(desk):
        line.send(json.dumps(message))
        assert json.loads(line.recv(10))["status"] == 503
        answers = [
            desk.api.post(chat.path, json=message),
            desk.api.post(f"/approvals/{approval['id']}/decision", json=decision),
            visitor.post(f"{visitors_path}/messages", json=message),
            visitor.post(f"{visitors_path}/attachments", data={"client_id": "a"}, files={"file": ("a", b"%PDF-")}),
            owner.post(staffs_path, data=decision, headers={"HX-Request": "true"}),
        ]
        assert [(answer.status_code, "try again" in answer.text) for answer in answers] == [(503, True)] * 5
        assert "may not have been saved" in owner.post(staffs_path, data=decision, follow_redirects=True).text

    assert desk.get(chat.path)["count"] == 0
    assert desk.get(f"/approvals/{approval['id']}")["status"] == "pending"
    assert desk.post(chat.path, **message)["seq"] == 1
    assert chat.hear()["author"] == "assistant"
    assert desk.approve(approval)["status"] == "applied"


def test_the_log_is_json_and_holds_no_one_time_link(desk):
    assert httpx.post(f"{desk.url}/staff/join/s3cret/").status_code == 403
    logged = eventually(lambda: [line for line in desk.log.read_text().splitlines() if "/staff/join/" in line])
    assert json.loads(logged[0])["message"].endswith("/staff/join/[hidden]")
    assert "s3cret" not in desk.log.read_text()
