"""What the customer sees and does in the full page."""

import json
import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.chat_page import ChatPage, serious_faults

HOSTILE = '<img src="/x" onerror="document.title=1"><script>document.title=1</script> [a](javascript:alert(1)) =cmd'

# Each of these customers has one conversation, waiting at one kind of question.
QUESTIONS = """
from tests.support.work import Chat, propose
from tickets.actors import Actor
from tickets.approvals.decide import edit_request
from tickets.conversations.replies import *
from tickets.conversations.transcript import *
from tickets.shop.actions import parse_action

def waiting(name, *parts, ask=None):
    conversation = start_conversation(Customer.objects.create(email=f"{name}@example.com"))
    with locked_conversation(conversation.pk) as locked:
        announce(locked, Reply.of(*parts, ask=ask))

waiting("lines", "Which items?", ask=Ask("lines", [Choice("MUG", "Mug", 3), Choice("LAMP-W", "Lamp", 1)]))
waiting("address", "Where to?", ask=Ask("address"))
waiting("buttons", "Which order?", ask=Ask("order", [Choice("#1", "First order"), Choice("#2", "Second order")]))
card = Card("product", HOSTILE, rows=[(HOSTILE, HOSTILE)], link="javascript:alert(1)")
waiting("hostile", "See https://shop.example/a?b=1.", card, ask=Ask("intent", [Choice("faq", HOSTILE)]))

customer = Customer.objects.create(email="consent@example.com")
order = make_order("#3001", customer, "delivered", {"MUG": 2, "LAMP-W": 1})
approval = propose(customer, "refund", order, lines=[{"sku": "MUG", "quantity": 2}])
other = parse_action({"kind": "refund", "order": "#3001", "lines": [{"sku": "LAMP-W", "quantity": 1}]})
edit_request(approval.pk, 1, Actor.of(Staff.objects.get(role="owner")), other)
"""


@pytest.fixture(scope="module")
def asked(desk):
    desk.python(f"HOSTILE = {HOSTILE!r}\n{QUESTIONS}")

    def open_chat(page, name):
        page.goto(desk.link(f"{name}@example.com"))
        return ChatPage(page)

    return open_chat


def test_enter_that_confirms_an_input_methods_candidate_sends_nothing(chat, page, context):
    keyboard = context.new_cdp_session(page)
    chat.box.focus()
    keyboard.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "你好"})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("ok\n")
    expect(chat.own_words()).to_have_text(["你好\nok"])


def test_markup_in_any_text_is_inert(page, asked):
    chat = asked(page, "hostile")
    expect(chat.log.get_by_role("group", name=HOSTILE)).to_contain_text(HOSTILE)
    chat.say(HOSTILE)
    expect(chat.log.locator("img, script")).to_have_count(0)
    assert [link.get_attribute("href") for link in chat.log.get_by_role("link").all()] == ["https://shop.example/a?b=1"]


def test_message_that_is_too_long_stays_in_the_box(chat, page):
    chat.box.fill("a" * 4001)
    chat.box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("at most 4000 characters")
    expect(chat.box).to_have_value("a" * 4001)
    chat.say("shorter")
    expect(page.get_by_text("at most 4000")).to_be_hidden()


def test_buttons_answer_a_question_once(page, asked):
    chat = asked(page, "buttons")
    chat.button("Second order").dblclick()
    expect(chat.own_words()).to_have_text(["Second order"])
    expect(chat.button("First order")).to_be_disabled()
    expect(page.get_by_role("alert")).to_be_empty()


def test_items_are_picked_with_quantities(page, asked):
    chat = asked(page, "lines")
    chat.button("Continue").click()
    expect(page.get_by_text("Choose at least one item.")).to_be_visible()
    page.get_by_label("Quantity of Mug").fill("2")
    page.get_by_role("checkbox", name="Lamp").check()
    assert serious_faults(page) == []
    chat.button("Continue").click()
    expect(chat.own_words()).to_have_text(["2 × Mug, 1 × Lamp"])


def test_address_is_a_form_that_keeps_what_was_typed_if_refused(page, asked):
    chat = asked(page, "address")
    page.get_by_label("Street address").fill("3 Elm Road")
    page.get_by_label("City", exact=True).fill(" ")
    page.get_by_label("Country or region").select_option(label="Ireland")
    chat.button("Use this address").click()
    expect(page.get_by_text("needs a street and a city")).to_be_visible()
    assert serious_faults(page) == []
    page.get_by_label("City", exact=True).fill("Cork")
    chat.button("Use this address").click()
    expect(chat.own_words()).to_have_text(["3 Elm Road, Cork, IE"])


def test_consent_outlasts_other_talk_and_the_card_follows_the_decision(page, desk, asked):
    chat = asked(page, "consent")
    chat.say("hello")
    expect(chat.log.locator(".message").last).to_have_class("message assistant")
    chat.button("Yes, I agree").click()
    chat.shows("final approval")
    expect(chat.button("Yes, I agree")).to_be_disabled()
    card = chat.log.get_by_role("group", name="#3001").first
    expect(card).to_contain_text("Waiting")

    [approval] = desk.get("/approvals", order="#3001")["items"]
    desk.post(f"/approvals/{approval['id']}/decision", decision="reject", revision=approval["revision"], note="Worn.")

    expect(card).to_contain_text("Rejected")


def test_previews_give_way_to_the_stored_reply(page, desk, email):
    """The test plays the server's side of the socket, since only a language model streams."""
    sockets, later = [], desk.chat(email)
    page.route_web_socket("**/ws/**", lambda socket: sockets.append(socket))
    page.route(f"**/conversations/{later.id}", lambda route: route.abort())
    reply = later.say("hello")
    with page.expect_response("**/session/token"):
        page.goto(desk.link(email))
    while not sockets:
        page.wait_for_timeout(20)

    def push(**event):
        sockets[-1].send(json.dumps(event))

    push(type="message", **desk.get(later.path)["items"][0])
    push(type="progress", text="Looking it up", answers=1)
    expect(page.get_by_text("Looking it up")).to_be_visible()
    push(type="stream", text="A first ", answers=1)
    push(type="stream", text="draft", answers=1)
    expect(page.get_by_text("A first draft")).to_be_visible()
    push(type="message", **reply)
    ChatPage(page).shows(reply["text"])
    expect(page.get_by_text("A first draft")).to_be_hidden()
    push(type="typing", author="staff", id=later.id)
    expect(page.get_by_text("Our team is typing…")).to_be_visible()


def test_photo_is_shown_and_another_kind_of_file_is_refused(chat, page):
    content = BytesIO()
    Image.new("RGB", (300, 200), "teal").save(content, "JPEG")
    for name, buffer in [("notes.jpg", b"plain words"), ("dent.jpg", content.getvalue())]:
        with page.expect_file_chooser() as chooser:
            chat.button("Attach a photo or PDF").click()
        chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": buffer})
        if name == "notes.jpg":
            expect(page.get_by_role("alert")).to_contain_text("cannot be read")
    expect(chat.log.get_by_role("img", name="dent.jpg")).to_have_js_property("naturalWidth", 300)


def test_small_talk_is_not_asked_whether_it_is_solved(chat, page):
    with page.expect_response(lambda got: re.search(r"/conversations/\d+$", got.url) and got.json()["last_seq"] == 2):
        chat.say("Hello")
    page.wait_for_timeout(200)
    expect(page.locator("#ending")).to_be_empty()


def test_solved_conversation_is_rated_and_can_be_found_again(page, desk):
    page.goto(desk.link("bob@example.com"))
    chat = ChatPage(page)
    page.wait_for_load_state("networkidle")
    chat.button("New conversation").click()
    chat.say("Where is order #2001?")
    chat.button("Yes, solved").click()
    page.get_by_role("radio", name="4 out of 5").check()
    page.get_by_label("Anything to add?").fill("Quick, thanks")
    assert serious_faults(page) == []
    chat.button("Send rating").click()
    expect(page.get_by_text("Thank you for your rating.")).to_be_visible()

    chat.button("New conversation").click()
    expect(chat.log).to_be_empty()
    chat.button("Past conversations").click()
    page.get_by_role("button", name="Where is order #2001?").click()
    chat.shows("#2001")
    rated = "Conversation.objects.filter(rating=4, rating_comment='Quick, thanks', solved_at__isnull=False)"
    assert desk.python(f"from tickets.models import Conversation; print({rated}.count())").split()[-1] == "1"


@pytest.mark.parametrize(
    ("scheme", "language", "words"), [("light", "en", "Where is my order?"), ("dark", "zh-hans", "我的订单到哪了")]
)
def test_axe_finds_nothing_serious_on_a_phone(page, desk, scheme, language, words):
    page.set_viewport_size({"width": 375, "height": 667})
    page.emulate_media(color_scheme=scheme)
    page.goto(desk.link("alice@example.com", language))
    page.get_by_role("textbox").fill(words)
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text(words)
    expect(page.get_by_role("group", name="#1002").last).to_be_visible()
    assert serious_faults(page) == []
    assert page.evaluate("document.querySelector('#scroller').scrollWidth") <= 375
    page.get_by_role("banner").get_by_role("button").first.click()
    expect(page.get_by_role("listitem").first).to_be_visible()
    assert serious_faults(page) == []
