"""Every message appears once and in order, whatever the network does."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.chat_page import ChatPage

HANDED_OVER = "our team"


def test_two_tabs_show_the_same_messages(chat, context, desk):
    chat.say("one")
    other = ChatPage(context.new_page())
    other.within.goto(f"{desk.url}/chat/")
    other.shows("one")
    other.say("two")
    chat.say("three")
    for tab in (chat, other):
        expect(tab.own_words()).to_have_text(["one", "two", "three"])


def test_dropped_socket_comes_back_and_catches_up(page, desk, email):
    sockets = []
    page.route_web_socket("**/ws/**", lambda socket: sockets.append((socket, socket.connect_to_server())))
    elsewhere = desk.chat(email)
    elsewhere.say("one")
    page.goto(desk.link(email))
    chat = ChatPage(page)
    chat.shows("one")
    page.route("**/messages?*", lambda route: route.abort())
    for end in sockets[0]:
        end.close()
    elsewhere.say("two")
    expect(chat.own_words()).to_have_text(["one", "two"])
    assert "after=0" not in sockets[-1][0].url


def test_silent_socket_is_replaced(page, desk, email):
    sockets = []
    page.clock.install()
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto(desk.link(email))
    ChatPage(page).say("I want a person")
    expect(page.get_by_text("in line for a person")).to_be_visible()
    with page.expect_websocket():
        page.clock.run_for(50_000)
    assert len(sockets) >= 2


def test_what_is_written_offline_is_sent_once_in_order(chat, page, context):
    chat.say("one")
    context.set_offline(True)
    for text in ("two", "three"):
        chat.box.fill(text)
        chat.box.press("Enter")
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    context.set_offline(False)
    expect(chat.own_words()).to_have_text(["one", "two", "three"])
    expect(page.get_by_text("Sending…")).to_have_count(0)


def test_unsent_words_outlast_a_reload_but_never_pass_to_another_person(chat, page, desk):
    def leave_unsent(message, draft):
        page.route("**/messages", lambda route: route.abort())
        chat.box.fill(message)
        chat.box.press("Enter")
        expect(page.get_by_text("Sending…")).to_be_visible()
        chat.box.fill(draft)
        page.goto("about:blank")
        page.unroute("**/messages")

    chat.say("one")
    leave_unsent("two", "thr")
    page.goto(f"{desk.url}/chat/")
    expect(chat.own_words()).to_have_text(["one", "two"])
    expect(chat.box).to_have_value("thr")

    leave_unsent("secret", "secret too")
    page.goto(desk.link("next-person@example.com"))
    page.wait_for_load_state("networkidle")
    expect(chat.box).to_have_value("")
    chat.say("mine")
    expect(chat.own_words()).to_have_text(["mine"])


def test_message_whose_receipt_is_lost_is_sent_again_under_the_same_id(chat, page):
    sent = []

    def lose_first_receipt(route):
        sent.append(route.request.post_data_json["client_id"])
        response = route.fetch()
        route.abort() if len(sent) == 1 else route.fulfill(response=response)

    page.route("**/messages", lose_first_receipt)
    chat.say("one")
    chat.say("two")
    assert sent[0] == sent[1] != sent[2]
    expect(chat.own_words()).to_have_text(["one", "two"])


def test_chat_works_where_sockets_are_blocked(page, desk, email):
    page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { super(url.replace('/ws/', '/no/')) } }"
    )
    page.goto(desk.link(email))
    chat = ChatPage(page)
    chat.say("I want to talk to a person")
    chat.shows(HANDED_OVER)
    expect(page.get_by_text("Reconnecting…")).to_be_hidden()


@pytest.fixture
def signed_in(desk, email):
    """A client of the chat's own calls, and a way to open its conversation's socket."""
    with httpx.Client(base_url=f"{desk.url}/chat/api") as client:
        secret = client.post("/session/token", json={"value": desk.link(email).partition("token=")[2]}).json()["secret"]
        client.headers["Authorization"] = f"Bearer {secret}"
        own = client.post("/conversations").json()["id"]

        def socket(conversation=own, origin=desk.url, secret=secret):
            url = f"ws://127.0.0.1:{desk.port}/ws/conversations/{conversation}?lang=zh-hans"
            return connect(url, origin=origin, subprotocols=["handoff", secret], proxy=None)

        client.socket = socket
        yield client


def test_socket_opens_only_for_its_customer_on_the_desks_own_page(signed_in, desk):
    others = desk.chat("bob@example.com").id
    for wrong in ({"origin": desk.shop_url}, {"secret": "guess"}, {"conversation": others}, {"conversation": 10**100}):
        with pytest.raises(InvalidStatus, match="403"), signed_in.socket(**wrong):
            pass


def test_signing_out_closes_the_socket_at_once(signed_in):
    with signed_in.socket() as socket:
        signed_in.delete("/session")
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.recv(5)


def test_bad_frames_get_a_clear_error_and_the_conversation_goes_on(signed_in):
    frames = {
        "{": "Invalid JSON",
        b"\xff": "Invalid JSON",
        "[]": "should be an object",
        json.dumps({"text": "hello"}): "client_id",
        json.dumps({"client_id": "a", "text": "长" * 4001}): "消息太长",
    }
    with signed_in.socket() as socket:
        for frame, why in frames.items():
            socket.send(frame)
            error = json.loads(socket.recv(10))
            assert (error["type"], why in error["detail"]) == ("error", True), error
        socket.send(json.dumps({"client_id": "a", "choice": "yes", "answers": 99}))
        assert json.loads(socket.recv(10))["status"] == 409
        socket.send(json.dumps({"client_id": "a", "text": "hello"}))
        assert json.loads(socket.recv(10))["seq"] == 1
