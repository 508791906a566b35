import re

import pytest
from django.utils import timezone

from tickets.identity import codes
from tickets.models import Conversation, Letter, SignInCode


@pytest.fixture(autouse=True)
def mail_is_on(settings):
    settings.EMAIL_URL = "smtp://127.0.0.1:1"  # Letters stay in the outbox, since no worker runs here.


def ask_for_code(browser, email="Alice@example.com"):
    assert browser.post("/session/email", value=email).status_code == 200
    return re.search(r"\d{6}", Letter.objects.latest("pk").body)[0]


def other_than(code):
    return f"{(int(code) + 1) % 10**6:06}"


def test_code_signs_the_visitor_in_on_their_third_try(visitor, shop):
    code = ask_for_code(visitor)
    assert [visitor.post("/session/code", value=other_than(code)).status_code for _ in range(2)] == [403, 403]
    assert Conversation.objects.get().customer is None
    full_width = "".join(chr(ord(digit) + 0xFEE0) for digit in code)
    assert visitor.post("/session/code", value=f" {full_width} ").json()["email"] == "alice@example.com"
    assert Conversation.objects.get().customer == shop.alice
    assert visitor.post("/session/code", value=code).status_code == 403


def test_fourth_try_is_too_late(visitor):
    code = ask_for_code(visitor)
    for _ in range(3):
        visitor.post("/session/code", value=other_than(code))
    assert "ask for a new one" in visitor.post("/session/code", value=code).json()["detail"]


def test_code_lasts_ten_minutes(visitor):
    code = ask_for_code(visitor)
    assert 590 < (SignInCode.objects.get().expires_at - timezone.now()).total_seconds() <= 600
    SignInCode.objects.update(expires_at=timezone.now())
    assert visitor.post("/session/code", value=code).status_code == 403


def test_code_works_only_in_the_browser_that_asked(visitor, new_browser):
    assert new_browser().begin().post("/session/code", value=ask_for_code(visitor)).status_code == 403


def test_unknown_address_gets_the_same_replies_and_no_letter(new_browser):
    def replies(email, address):
        browser = new_browser(address).begin()
        seen = [browser.post("/session/email", value=email) for _ in range(codes.CODES_TO_AN_ADDRESS.burst + 1)]
        seen += [browser.post("/session/code", value="wrong") for _ in range(4)]
        return [(response.status_code, response.content) for response in seen]

    assert replies("alice@example.com", "192.0.2.1") == replies("nobody@example.com", "192.0.2.2")
    assert set(Letter.objects.values_list("to", flat=True)) == {"alice@example.com"}


def test_codes_to_one_address_are_limited_whoever_asks(new_browser):
    asking = [new_browser(f"192.0.2.{number}").begin() for number in range(6)]
    assert [b.post("/session/email", value="bob@example.com").status_code for b in asking] == [200] * 5 + [429]


def test_codes_for_one_client_are_limited_whatever_the_address(visitor):
    statuses = [visitor.post("/session/email", value=f"{number}@example.com").status_code for number in range(11)]
    assert statuses == [200] * 10 + [429]


def test_without_a_mail_server_no_code_is_offered(visitor, settings, client):
    assert "Email me a code" in client.get("/chat/").text
    settings.EMAIL_URL = ""
    assert "Email me a code" not in client.get("/chat/").text
    assert visitor.post("/session/email", value="alice@example.com").status_code == 422
