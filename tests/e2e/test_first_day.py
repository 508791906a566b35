"""A new desk's first day, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.authenticator import app_code
from tests.support.chat_page import serious_faults
from tests.support.desk import LiveDesk
from tests.support.programs import eventually
from tests.support.shop import PASSWORD


@pytest.fixture
def desk(tmp_path):
    with LiveDesk(tmp_path, HANDOFF_ENCODER="off") as desk:
        yield desk


def submit(page, button, **fields):
    assert serious_faults(page) == []
    for name, value in fields.items():
        page.fill(f"#id_{name}", value)
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def test_owner_sets_up_secures_their_account_and_manages_the_team(desk, browser):
    owner, blocked = browser.new_page(timezone_id="Europe/Lisbon"), []
    owner.on("console", lambda note: "Content Security Policy" in note.text and blocked.append(note.text))
    owner.on("dialog", lambda question: question.accept())
    link = eventually(lambda: re.search(r"owner's account at (\S+)", desk.log.read_text()))[1]
    owner.goto(link)
    expect(owner.get_by_label("Time zone")).to_have_value("Europe/Lisbon")
    submit(owner, "Create the account", name="Ana", email="ana@example.com", password=PASSWORD, shop_name="Fern")
    expect(owner.get_by_text("0 of 6 done")).to_be_visible()
    assert serious_faults(owner) == []

    owner.goto(f"{desk.url}/staff/account/")
    owner.get_by_role("link", name="Turn on").click()
    submit(owner, "Confirm", password=PASSWORD)
    assert owner.get_by_alt_text("QR code").evaluate("image => image.decode().then(() => image.naturalWidth)")
    key = owner.inner_text("#key")
    submit(owner, "Turn on", code=app_code(key))
    assert len(owner.inner_text("#codes").split()) == 10
    owner.get_by_label("Your account").click()
    submit(owner, "Sign out")
    submit(owner, "Sign in", login="ana@example.com", password=PASSWORD)
    submit(owner, "Sign In", code=app_code(key, 1))

    owner.get_by_role("link", name="Invite your team").click()
    submit(owner, "Make a link", email="rui@example.com")
    agent, invitation = browser.new_page(), owner.inner_text("#secret")
    owner.reload()  # This must not send the form again, which would replace the link.
    agent.goto(invitation)
    submit(agent, "Create the account", name="Rui", password=PASSWORD)
    agent.wait_for_selector("body[data-live]")
    owner.reload()
    owner.locator("li", has_text="rui@example.com").get_by_role("button", name="Disable").click()
    expect(agent.get_by_role("heading", name="Sign in")).to_be_visible()

    owner.goto(f"{desk.url}/staff/settings/status/")
    expect(owner.get_by_text("Running", exact=True)).to_have_count(2)
    expect(owner.get_by_text("Not loaded")).to_be_visible()
    assert serious_faults(owner) == []
    assert owner.goto(link).status == 404
    assert blocked == []
