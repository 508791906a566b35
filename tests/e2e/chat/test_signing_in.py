import re

from playwright.sync_api import expect

from tests.support.chat_page import ChatPage, shop_token
from tests.support.programs import eventually


def test_visitor_signs_in_by_code_and_their_question_is_answered(page, desk):
    page.goto(f"{desk.url}/chat/")
    chat = ChatPage(page)
    chat.say("Where is my order?")
    page.get_by_label("Email address").fill("alice@example.com")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Six-digit code")).to_be_focused()
    page.keyboard.type("12\n")
    expect(page.get_by_text("That code is not right")).to_be_visible()
    expect(chat.log).not_to_contain_text("#100")

    letter = eventually(lambda: [mail for mail in desk.mail.letters if "Your code" in mail["Subject"]])[-1]
    page.get_by_label("Six-digit code").fill(re.search(r"\d{6}", letter.get_content())[0])
    page.keyboard.press("Enter")

    chat.shows("1Z999AA10123456784")
    expect(chat.own_words()).to_have_text(["Where is my order?", "I have signed in."])
    expect(chat.box).to_be_focused()


def test_signing_out_clears_every_tab(chat, context, desk):
    chat.say("my private words")
    other = ChatPage(context.new_page())
    other.within.goto(f"{desk.url}/chat/")
    other.shows("my private words")
    other.box.fill("an unsent thought")

    chat.button("Past conversations").click()
    chat.button("Sign out").click()

    for tab in (chat, other):
        expect(tab.within.locator("body")).not_to_contain_text("my private words")
    expect(other.box).to_be_empty()


def test_bad_token_says_why_and_shows_nothing_of_the_last_customer(chat, page, desk):
    chat.say("my private words")
    page.goto(f"{desk.url}/chat/#token={shop_token('x' * 64, 'bob@example.com')}")
    expect(page.get_by_role("alert")).to_contain_text("could not be accepted")
    expect(chat.log).to_be_empty()
    assert "token" not in page.url


def test_link_from_a_stranger_is_not_handed_a_visitors_conversation(page, desk, email):
    page.goto(f"{desk.url}/chat/")
    chat = ChatPage(page)
    chat.say("my private words")
    with page.expect_response("**/session/token") as signing_in:
        page.goto(desk.link(email))
    assert signing_in.value.json()["conversations"] == []


def test_page_of_the_desk_can_frame_the_chat_and_have_something_said(page, desk, email):
    page.goto(f"{desk.url}/healthz")
    page.evaluate(
        """src => {
            const frame = Object.assign(document.createElement("iframe"), {src, width: 400, height: 600});
            frame.onload = () => frame.contentWindow.postMessage({type: "handoff:say", text: "你好"}, "/");
            document.body.append(frame);
        }""",
        desk.link(email, "zh-hans"),
    )
    expect(page.frame_locator("iframe").get_by_role("log", name="消息记录")).to_contain_text("你好")
