from playwright.sync_api import expect

from tests.support.shop import PASSWORD


def test_customer_reaches_a_person_talks_with_them_and_is_asked_for_a_rating(chat, page, browser, desk):
    with page.expect_response("**/conversations") as begun:
        chat.button("Talk to a person").click()
    expect(page.get_by_text("in line for a person")).to_be_visible()
    with browser.new_context() as office:
        inbox = office.new_page()
        inbox.goto(f"{desk.url}/staff/inbox/{begun.value.json()['id']}")
        inbox.get_by_label("Email").fill("agent@example.com")
        inbox.get_by_label("Password").fill(PASSWORD)
        inbox.keyboard.press("Enter")
        inbox.wait_for_selector("body[data-live]")
        reply = inbox.get_by_role("textbox", name="Reply")

        reply.press_sequentially("How can I help?")
        expect(page.get_by_text("Our team is typing…")).to_be_visible()
        reply.press("Enter")
        chat.shows("How can I help?")
        expect(page.get_by_text("You are talking with our team")).to_be_visible()
        expect(page.get_by_text("in line for a person")).to_be_hidden()

        chat.box.press_sequentially("Thanks")
        expect(inbox.get_by_text("The customer is typing…")).to_be_visible()
        inbox.get_by_role("button", name="Close").first.click()
        expect(page.get_by_text("How did we do?")).to_be_visible()
