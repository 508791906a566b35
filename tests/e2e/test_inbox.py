import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.support.desk import LiveDesk
from tests.support.inbox_page import InboxPage, handed_over, staff_sessions, texts, write_in
from tests.support.programs import eventually, listening

# Headless Chromium shows no notifications and has no speaker, so these record what it was asked for.
LISTEN = """
window.notified = [];
window.Notification = class {
  static permission = "granted";
  constructor(title, options) { notified.push(Object.assign(this, { title }, options)); }
};
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...given) { tones++; start.apply(this, given); };
"""


@pytest.fixture(scope="module")
def sessions(live_desk):
    live_desk.python(
        "from tickets.models import SavedReply; make_staff('agent', 'leaver')\n"
        "SavedReply.objects.create(title='Sorry', text='Sorry, {customer}.')"
    )
    return staff_sessions(live_desk)


@pytest.fixture
def staff(browser, live_desk, sessions):
    opened = []

    def sit_down(name="Agent", **options):
        opened.append(InboxPage(browser, live_desk, sessions[name], **options))
        return opened[-1]

    yield sit_down
    for inbox in opened:
        inbox.context.close()
        assert inbox.faults == []


def test_staff_watch_the_assistant_take_over_and_hand_back(staff, live_desk):
    chat = live_desk.chat("alice@example.com")
    inbox = staff().open(chat)
    inbox.shows(chat.say("hello")["text"])

    inbox.send("A person here.")
    write_in(chat, "Good, thank you")
    inbox.shows("Good, thank you")
    inbox.button("Hand back and close").click()
    inbox.shows("Closed the ticket")

    assert (texts(chat, "staff"), len(texts(chat, "assistant"))) == (["A person here."], 1)
    assert chat.say("hello again")["author"] == "assistant"


def test_updates_keep_the_draft_the_scroll_position_and_what_is_unfolded(staff, live_desk):
    chat = handed_over(live_desk)
    inbox = staff().open(chat)
    inbox.send("line\n" * 60 + "end")
    inbox.log.locator(".trace summary").click()
    inbox.reply.fill("Half a thou")
    top = inbox.log.evaluate("log => log.scrollTop")

    write_in(chat, "Are you there?")
    inbox.shows("Are you there?")
    expect(inbox.button("New messages")).to_be_visible()
    expect(inbox.reply).to_be_focused()
    expect(inbox.log.get_by_text("What did the customer mean?")).to_be_visible()
    assert inbox.log.evaluate("log => log.scrollTop") == top

    inbox.page.reload()
    expect(inbox.reply).to_have_value("Half a thou")
    expect(inbox.log.get_by_text("Are you there?")).to_be_in_viewport()


def test_two_staff_see_each_other_and_a_reply_over_a_newer_one_asks_first(staff, live_desk):
    chat = handed_over(live_desk)
    agent, owner = staff().open(chat), staff("Owner").open(chat)
    expect(agent.page.locator("#viewers")).to_have_text("Owner is also here.")
    expect(owner.page.locator("#viewers")).to_have_text("Agent is also here.")
    agent.reply.fill("Mine")
    expect(owner.page.locator("#viewers")).to_have_text("Agent is typing…")
    owner.send("Theirs")
    agent.shows("Theirs")

    agent.reply.press("Enter")
    expect(agent.page.get_by_role("dialog")).to_contain_text("Owner replied while you were writing.")
    assert texts(chat, "staff") == ["Theirs"]
    agent.button("Send anyway").click()
    owner.shows("Mine")
    expect(agent.reply).to_have_value("")

    owner.page.close()
    expect(agent.page.locator("#viewers")).to_have_text("")


def test_reply_that_does_not_arrive_stays_in_the_box_and_is_sent_once(staff, live_desk):
    chat = handed_over(live_desk)
    inbox = staff().open(chat)
    inbox.page.route("**/reply", lambda route: (route.fetch(), route.abort()), times=1)  # Stored, but unconfirmed.
    inbox.send("Only once")
    expect(inbox.reply).to_have_value("Only once")
    with inbox.page.expect_response("**/reply"):
        inbox.reply.press("Enter")
    assert texts(chat, "staff") == ["Only once"]


def test_customer_sees_staff_type_a_reply_but_nothing_of_a_note(staff, live_desk):
    chat = handed_over(live_desk)
    agent, owner = staff().open(chat), staff("Owner").visit("requests/")
    with connect(f"{chat.socket_url}?after={chat.seen}", additional_headers=live_desk.headers) as socket:
        agent.button("Private note").click()
        agent.note.press_sequentially("quietly @ow")
        agent.note.press("Enter")
        agent.note.press("Enter")
        agent.shows("quietly @Owner")
        agent.button("Take over").click()
        assert "has joined" in json.loads(socket.recv(20))["text"]
        agent.page.reload()
        agent.page.wait_for_selector("body[data-live]")
        agent.reply.fill("Hel")
        assert json.loads(socket.recv(20)) == {"type": "typing", "author": "staff", "id": chat.id}

    assert "quietly" not in json.dumps(live_desk.get(chat.path))
    owner.page.get_by_label("Alerts").click()
    owner.page.get_by_role("link", name="You were mentioned in a note").click()
    owner.shows("quietly @Owner")


def test_handoff_rings_badges_and_notifies_on_any_page_until_muted(staff, live_desk):
    inbox = staff("Supervisor")
    page = inbox.page
    page.add_init_script(LISTEN)
    handed_over(live_desk)
    inbox.visit("work/")
    page.get_by_label("Alerts").click()
    inbox.button("Mark all as seen").click()
    expect(page).to_have_title("To do · Handoff")

    chat = handed_over(live_desk, "bob@example.com")
    expect(page).to_have_title("(1) To do · Handoff")
    assert page.evaluate("[tones, notified.map(n => [n.title, n.body])]") == [2, [["A customer needs a person", "Bob"]]]

    page.get_by_label("Play a sound").uncheck()
    page.get_by_label("Show browser notifications").uncheck()
    handed_over(live_desk)
    expect(page.locator("#count-alerts")).to_have_text("2")
    assert page.evaluate("[tones, notified.length]") == [2, 1]
    page.evaluate("notified[0].onclick()")
    page.wait_for_url(f"**/staff/inbox/{chat.id}")


def test_ticket_can_be_found_sorted_answered_and_closed_by_keyboard(staff, live_desk):
    chat = handed_over(live_desk)
    chat.say("我的台灯摔坏了")
    inbox = staff().visit("inbox/")
    page, keys = inbox.page, inbox.page.keyboard
    keys.press("/")
    keys.insert_text("摔坏")
    with page.expect_navigation():
        keys.press("Enter")
    keys.press("j")
    inbox.shows("我的台灯摔坏了")

    keys.press("a")
    expect(page.locator(".menu[open] button").first).to_be_focused()
    keys.press("Enter")
    inbox.shows("Assigned to Agent")
    keys.type("r/sor\n")
    inbox.reply.dispatch_event("keydown", {"key": "Enter", "isComposing": True})  # An input method's own Enter.
    expect(inbox.reply).to_have_value("Sorry, Alice.")
    keys.press("Enter")
    inbox.shows("Sorry, Alice.")
    keys.press("Escape")
    keys.press("]")
    inbox.shows("Closed the ticket")


def test_chosen_tickets_stay_chosen_as_the_list_changes_and_are_tagged_together(staff, live_desk):
    chats = [handed_over(live_desk), handed_over(live_desk)]
    inbox = staff().visit("inbox/?view=all")
    for chat in chats:
        inbox.page.get_by_label(f"Choose #{chat.id}", exact=True).check()
    inbox.page.locator("#bulk summary", has_text="Tag").click()
    inbox.page.keyboard.type("recall")
    expect(inbox.page.locator(f"#entry-{handed_over(live_desk).id}")).to_be_visible()
    inbox.button("Add tag").click()
    expect(inbox.page.locator("#entries .tag")).to_have_text(["recall"] * 2)
    expect(inbox.page.locator("#bulk")).to_be_hidden()


def test_suggestion_arrives_live_and_goes_into_the_reply_box_unsent(staff, live_desk):
    chat = handed_over(live_desk)
    inbox = staff().open(chat)
    inbox.send("How can I help?")
    write_in(chat, "where is order 1002?")
    inbox.button("Use this reply").click()
    expect(inbox.reply).to_have_value(re.compile("1Z999AA10123456784"))
    assert texts(chat, "staff") == ["How can I help?"]


def test_socket_outlives_junk_and_shows_a_watcher_only_ids(live_desk, sessions):
    chat, cookie = handed_over(live_desk), {"Cookie": f"handoff_session={sessions['Agent']}"}
    with connect(
        f"ws://127.0.0.1:{live_desk.port}/ws/staff", origin=live_desk.url, additional_headers=cookie
    ) as socket:
        for junk in (b"\0", "[", '{"type": "watch", "id": "a b"}', "x" * 10_000):
            socket.send(junk)
        socket.send(json.dumps({"type": "watch", "id": chat.id}))
        heard = (event for frame in iter(lambda: socket.recv(20), None) if "id" in (event := json.loads(frame)))
        changes = (event for event in heard if event["type"] not in ("ticket", "alert"))
        assert next(changes) == {"type": "conversation", "id": chat.id}
        write_in(chat, "private words")
        assert next(changes) == {"type": "conversation", "id": chat.id}


def test_wrong_intent_is_corrected_in_one_click(staff, live_desk):
    chat = live_desk.chat("bob@example.com")
    chat.say("zorp the blarg")
    inbox = staff().open(chat)
    inbox.log.locator(".trace summary").click()
    inbox.button("Order status").click()
    inbox.shows("Corrected to Order status")


def test_markup_in_any_text_stays_text(staff, live_desk):
    markup = '<img src="/x" id="alerts"><script>alert(1)</script> [a](javascript:alert(1))'
    chat = handed_over(live_desk)
    inbox = staff().visit(f"inbox/{chat.id}?view=all")
    inbox.send(f"staff {markup}")
    write_in(chat, f"customer\0 {markup}")
    inbox.button("Private note").click()
    inbox.note.fill(f"note {markup}")
    inbox.note.press("Enter")
    for author in ("customer", "note"):
        inbox.shows(f"{author} {markup}")
    expect(inbox.page.locator(f"#entry-{chat.id}")).to_contain_text(markup)
    assert inbox.page.locator("main :is(img, script, a[href^=javascript])").count() == 0


def test_disabled_staff_hear_nothing_more(staff, live_desk):
    chat = handed_over(live_desk)
    inbox, frames = staff("Leaver"), []
    inbox.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    inbox.open(chat)
    live_desk.python("Staff.objects.filter(name='Leaver').update(is_active=False)")
    inbox.page.evaluate("0")  # Lets the frames so far be counted.
    heard = len(frames)
    write_in(chat, "Anyone?")
    expect(inbox.page.locator("input[type=password]")).to_be_visible()
    assert len(frames) == heard > 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 375)])
def test_inbox_has_no_serious_accessibility_fault(staff, live_desk, scheme, width):
    chat = handed_over(live_desk)
    inbox = staff(color_scheme=scheme, viewport={"width": width, "height": 800})

    def faults():
        found = Axe().run(inbox.page).response["violations"]
        assert inbox.page.evaluate("document.documentElement.scrollWidth") <= width
        return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]

    inbox.visit("inbox/?view=all").page.get_by_label(f"Choose #{chat.id}", exact=True).check()
    inbox.page.get_by_label("Alerts").click()
    assert faults() == []
    inbox.open(chat).send("Hello")
    inbox.log.locator(".trace summary").click()
    inbox.reply.fill("/")
    assert faults() == []
    inbox.button("Private note").click()
    assert faults() == []


def test_with_workers_down_messages_are_kept_and_staff_can_answer(browser, tmp_path, redis_url):
    desk = LiveDesk(tmp_path, REDIS_URL=redis_url)
    desk.python("make_shop()")
    processes = [desk.spawn("web", "--port", desk.port)]
    try:
        eventually(lambda: listening(desk.port))
        inbox = InboxPage(browser, desk, staff_sessions(desk)["Agent"])
        answered, left = desk.chat("alice@example.com"), desk.chat("bob@example.com")
        write_in(answered, "hello")
        write_in(left, "hello")
        inbox.visit("inbox/").page.locator(f"#entry-{answered.id} a").click(timeout=60_000)
        assert "Your message is saved" in eventually(lambda: texts(answered, "system"))[0]
        inbox.send("I can help.")

        processes.append(desk.spawn("work"))
        assert left.hear()["author"] == "assistant"
        assert (texts(answered, "staff"), texts(answered, "assistant")) == (["I can help."], [])
    finally:
        for process in processes:
            process.kill()
            process.wait()
