"""The customer's chat in a real browser, by the names that a screen reader would use."""

import time

import jwt
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def shop_token(secret, email, seconds=600, **claims):
    """What a shop's own site would make."""
    return jwt.encode({"email": email, "exp": int(time.time()) + seconds} | claims, secret, "HS256")


def signing_secret_of(desk):
    return desk.python("from tickets.identity.shop_tokens import signing_secret; print(signing_secret())").split()[-1]


class ChatPage:
    """`within` is a page, or the frame of the widget or the demo."""

    def __init__(self, within):
        self.within = within
        self.box = within.get_by_role("textbox", name="Message", exact=True)
        self.log = within.get_by_role("log", name="Messages")

    def button(self, name):
        return self.within.get_by_role("button", name=name, exact=True).last

    def say(self, text):
        self.box.fill(text)
        self.box.press("Enter")
        self.shows(text)

    def shows(self, text):
        expect(self.log).to_contain_text(text)

    def own_words(self):
        return self.log.locator(".customer .bubble")


def serious_faults(page):
    """What axe finds, of the kinds that keep someone from using a page."""
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]
