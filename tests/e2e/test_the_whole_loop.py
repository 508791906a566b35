"""A customer and a member of staff, each in a browser of their own."""

from playwright.sync_api import expect
from redis import Redis

from tests.support.chat_page import ChatPage, serious_faults, shop_token, signing_secret_of
from tests.support.desk import LiveDesk
from tests.support.shop import PASSWORD


def open_both(browser, desk):
    staff = browser.new_context().new_page()
    staff.goto(f"{desk.url}/staff/requests/")
    staff.locator("[name=login]").fill("agent@example.com")
    staff.locator("[name=password]").fill(PASSWORD)
    staff.keyboard.press("Enter")
    expect(staff.get_by_text("Nothing is waiting")).to_be_visible()
    expect(staff.locator("body[data-live]")).to_be_attached()
    customer = browser.new_context().new_page()
    customer.goto(f"{desk.url}/chat/#token={shop_token(signing_secret_of(desk), 'alice@example.com')}")
    return ChatPage(customer), staff


def ask_and_confirm(chat, words):
    chat.say(words)
    chat.within.get_by_role("button", name="Yes, send it", disabled=False).click()
    chat.shows("I have sent your request")


def refund_a_shirt(browser, desk):
    chat, staff = open_both(browser, desk)
    ask_and_confirm(chat, "The linen shirt is torn, I want my money back")

    card = staff.locator("#card")  # It arrives without a reload.
    for shown in ("Refund #1001", "$30.00", "Linen Shirt (blue, M)", "The linen shirt is torn"):
        expect(card).to_contain_text(shown)
    assert desk.order("#1001")["refunds"] == []
    assert serious_faults(staff) == []

    staff.get_by_role("button", name="Approve", exact=True).click()
    chat.shows("Your refund of $30.00 for order #1001 is approved")
    assert [(refund["amount"], refund["status"]) for refund in desk.order("#1001")["refunds"]] == [(3000, "reserved")]


def test_a_refund_asked_for_in_chat_is_approved_and_happens_once(browser, live_desk):
    refund_a_shirt(browser, live_desk)


def test_the_same_with_workers_in_processes_of_their_own(browser, redis_url, tmp_path):
    desk = LiveDesk(tmp_path, REDIS_URL=redis_url)
    desk.python("make_shop()")
    with desk:
        refund_a_shirt(browser, desk)
    with Redis.from_url(redis_url) as redis:
        assert redis.info("commandstats")["cmdstat_lpush"]["calls"] >= 4  # Two turns, the pause and the resumption.


def test_a_slip_of_the_approve_key_is_taken_back_and_a_rejection_gives_its_reason(browser, live_desk):
    chat, staff = open_both(browser, live_desk)
    ask_and_confirm(chat, "Cancel order #1003")
    expect(staff.locator("#card")).to_contain_text("Cancellation #1003")

    staff.keyboard.press("a")
    expect(staff.locator("#approve")).to_contain_text("Approving")
    staff.keyboard.press("Escape")
    staff.wait_for_timeout(2500)  # Longer than the countdown.
    staff.keyboard.press("r")
    staff.get_by_label("Reason, which the customer will read").fill("It is already on the van.")
    staff.get_by_role("button", name="Reject and tell the customer").click()

    chat.shows("It is already on the van.")
    order = live_desk.order("#1003")
    assert (order["status"], order["on_hold"], order["refunds"]) == ("paid", False, [])
