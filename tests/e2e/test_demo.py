"""The demo's first page, and every staff page as the demo's records fill it."""

import pytest
from playwright.sync_api import expect

from tests.support.chat_page import serious_faults
from tests.support.desk import LiveDesk

DETAIL_PAGES = ["/staff/requests/new?order=2", "/admin/shop/order/9/change/", "/admin/tickets/desk/"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    # Neither address exists, so the demo starts only if it leaves them alone.
    real = {"DATABASE_URL": "postgres://127.0.0.1:1/shop", "REDIS_URL": "redis://127.0.0.1:1/0"}
    with LiveDesk(tmp_path_factory.mktemp("demo"), demo=True, **real) as desk:
        yield desk


@pytest.mark.parametrize(
    ("language", "yes", "sent"), [("en", "Yes, send it", "has been sent"), ("zh", "确认提交", "退款已发出")]
)
def test_the_demo_shows_the_whole_loop_on_its_first_page(browser, demo, language, yes, sent):
    page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
    page.goto(f"{demo.url}/?lang={language}")
    chat, staff = page.frame_locator("#chat"), page.frame_locator("#staff")
    expect(staff.locator("body[data-live] .entry")).to_have_count(3)

    page.locator(".tries .primary").click()
    chat.get_by_role("button", name=yes).click()
    expect(staff.locator("#card blockquote")).to_have_text(page.locator(".tries .primary").inner_text())
    staff.locator("#card .scroll").press("a")

    expect(chat.get_by_role("log")).to_contain_text(sent)
    assert {path.name for path in demo.folder.iterdir()} == {"demo", "up.log"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_other_thing_to_try_is_understood(browser, demo, language):
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.goto(f"{demo.url}/?lang={language}")
    chat, staff = page.frame_locator("#chat"), page.frame_locator("#staff")
    expect(staff.locator("body[data-live] #card")).to_be_visible()
    tries = page.locator(".tries button:not(.primary)").all()
    for button, answer in zip(tries, [".order", ".ask .primary", ".ask .primary", ".source", "#queue"], strict=True):
        expect(button).to_be_in_viewport(ratio=1)
        chat.locator("#new").click()
        button.click()
        expect(chat.locator(answer).first).to_be_visible()
    expect(staff.locator("#take-over")).to_be_visible()


@pytest.mark.parametrize(
    ("language", "scheme", "width", "links"),
    [("en", "light", 1280, ".sidebar .links a, .tiles a[href^='/staff/']"), ("zh", "dark", 375, ".sidebar .links a")],
)
def test_staff_pages_are_accessible_and_call_no_third_party(browser, demo, language, scheme, width, links):
    context, faults = browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 800}), []
    context.on("request", lambda request: request.url.startswith(f"{demo.url}/") or faults.append(request.url))
    # A request that the content security policy stops shows only here.
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.request.get(f"{demo.url}/?lang={language}")
    page = context.new_page()
    page.goto(f"{demo.url}/staff/settings/")
    paths = {link.get_attribute("href") for link in page.locator(links).all()}
    assert {"/staff/inbox/", "/staff/reports/"} < paths

    for path in [*sorted(paths), *DETAIL_PAGES]:
        assert page.goto(demo.url + path).ok, path
        assert serious_faults(page) == [], path
        assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth"), path
        expect(page.locator(".sidebar .links [aria-current]")).to_be_in_viewport()
    context.close()
    assert faults == []
