"""Staff's inbox in a real browser."""

import json
import uuid

from playwright.sync_api import expect

expect.set_options(timeout=20_000)

SIGN_IN_EVERYONE = """
import json
from django.test import Client
clients = {staff: Client() for staff in Staff.objects.all()}
for staff, client in clients.items():
    client.force_login(staff)
print(json.dumps({staff.name: client.session.session_key for staff, client in clients.items()}))
"""


def staff_sessions(desk):
    """A session for each member of staff, by name."""
    return json.loads(desk.python(SIGN_IN_EVERYONE).splitlines()[-1])


def write_in(chat, text):
    """The customer writes, and waits for no answer."""
    chat.seen = chat.desk.post(chat.path, client_id=uuid.uuid4().hex, text=text)["seq"]


def handed_over(desk, customer="alice@example.com"):
    chat = desk.chat(customer)
    chat.say("I want to talk to a person")
    return chat


def texts(chat, author):
    return [message["text"] for message in chat.desk.get(chat.path)["items"] if message["author"] == author]


class InboxPage:
    def __init__(self, browser, desk, session, **options):
        self.desk, self.context = desk, browser.new_context(**{"viewport": {"width": 1440, "height": 800}} | options)
        self.context.add_cookies([{"name": "handoff_session", "value": session, "url": desk.url}])
        self.page = page = self.context.new_page()
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        self.log = page.get_by_role("log", name="Conversation")
        self.reply = page.get_by_role("textbox", name="Reply")
        self.note = page.get_by_role("textbox", name="Private note")

    def visit(self, path):
        self.page.goto(f"{self.desk.url}/staff/{path}")
        self.page.wait_for_selector("body[data-live]")
        return self

    def open(self, chat):
        return self.visit(f"inbox/{chat.id}")

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def send(self, text):
        self.reply.fill(text)
        self.reply.press("Enter")
        self.shows(text)

    def shows(self, text):
        expect(self.log).to_contain_text(text)
