"""The widget, on a page of another site."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.chat_page import ChatPage, serious_faults
from tests.support.programs import require_program


def open_widget(page, url):
    page.goto(url)
    page.get_by_role("button", name="Open chat").click()
    chat = ChatPage(page.frame_locator("iframe"))
    expect(chat.box).to_be_enabled()
    return chat


def test_opened_widget_has_cost_at_most_60_kib(page, desk, email):
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    chat = open_widget(page, f"{desk.shop_url}/?customer={email}")
    chat.say("hello")
    sizes = {r.url: r.sizes() for r in requests if r.url.startswith(desk.url)}
    assert any(url.endswith("chat.css") for url in sizes)
    transferred = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes.values())
    assert transferred <= 60 * 1024


def test_widget_loads_nowhere_that_the_owner_has_not_listed(page, desk):
    unlisted = desk.shop_url.replace("localhost", "127.0.0.1")
    with page.expect_console_message(lambda message: "sites that may show the chat" in message.text):
        page.goto(unlisted)
    expect(page.get_by_role("button")).to_have_count(0)
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.goto(f"{unlisted}/?frame=1")


def test_launcher_counts_replies_that_come_while_it_is_closed(page, desk, email):
    elsewhere = desk.chat(email)
    elsewhere.say("hello")
    chat = open_widget(page, f"{desk.shop_url}/?customer={email}")
    with page.expect_response("**/seen"):
        chat.shows("hello")
    page.goto(f"{desk.shop_url}/basket?customer={email}")
    expect(chat.within.locator("#log")).to_contain_text("hello")
    expect(page.get_by_role("button", name="Open chat", exact=True)).to_be_visible()

    elsewhere.say("I want to talk to a person")

    page.get_by_role("button", name="Open chat, unread messages: 1").click()
    chat.button("Close chat").click()
    expect(page.get_by_role("button", name="Open chat", exact=True)).to_be_focused()


def test_widget_works_by_keyboard_alone(page, desk):
    page.goto(desk.shop_url)
    launcher = page.get_by_role("button", name="Open chat")
    launcher.wait_for()
    assert serious_faults(page) == []
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    chat = ChatPage(page.frame_locator("iframe"))
    expect(chat.box).to_be_focused()
    page.keyboard.type("hello\n")
    chat.shows("hello")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(chat.within.get_by_text("in line for a person")).to_be_visible()
    page.keyboard.press("Escape")
    expect(launcher).to_be_focused()


@pytest.mark.parametrize("then", ["/?customer=next@example.com", "/"])
def test_next_person_at_the_shop_sees_nothing_of_the_last(page, context, desk, email, then):
    first = open_widget(page, f"{desk.shop_url}/?customer={email}")
    first.say("my private words")

    second = open_widget(context.new_page(), desk.shop_url + then)

    second.say("someone else here")
    for chat in (first, second):
        expect(chat.within.locator("body")).not_to_contain_text("my private words")
        chat.button("Past conversations").click()
        expect(chat.within.get_by_role("button", name="someone else here")).to_be_visible()
        expect(chat.within.locator("body")).not_to_contain_text("my private words")


def test_shops_page_can_sign_a_visitor_in_and_out(page, desk, email):
    chat = open_widget(page, desk.shop_url)
    chat.say("hello")
    with page.expect_response("**/session/token"):
        page.evaluate("token => Handoff.identify(token)", desk.link(email).partition("token=")[2])
    chat.say("signed in now")
    expect(chat.own_words()).to_have_text(["hello", "signed in now"])
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.evaluate("Handoff.signOut()")
    expect(chat.log).to_be_empty()


def test_conversation_follows_a_visitor_who_blocks_third_party_cookies(browser, desk, tmp_path):
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default/Preferences").write_text(json.dumps({"profile": {"cookie_controls_mode": 1}}))
    program = require_program("chromium", "chromium")
    with browser.browser_type.launch_persistent_context(tmp_path, executable_path=program) as profile:
        page = profile.new_page()
        open_widget(page, desk.shop_url).say("hello")
        assert page.frames[1].evaluate("document.cookie = 'a=1; SameSite=None; Secure', document.cookie") == ""
        open_widget(page, f"{desk.shop_url}/basket").shows("hello")
