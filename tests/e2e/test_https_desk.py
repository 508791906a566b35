"""A desk with an https address, as its proxy and its health check see it."""

import re

import httpx
import pytest

from tests.support.desk import LiveDesk
from tests.support.shop import PASSWORD

URL = "https://help.shop.example"
PROXIED = {"Host": "help.shop.example", "X-Forwarded-Proto": "https", "Origin": URL}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = LiveDesk(tmp_path_factory.mktemp("desk"), HANDOFF_URL=URL, HANDOFF_ENCODER="off")
    desk.python("make_shop()")
    with desk:
        yield desk


def sign_in(desk, password):
    page = httpx.get(f"{desk.url}/staff/account/login/", headers=PROXIED)
    form = {"login": "agent@example.com", "password": password}
    form["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page.text)[1]
    return httpx.post(page.url, data=form, headers=PROXIED | {"Cookie": f"csrftoken={page.cookies['csrftoken']}"})


def test_deployment_check_is_clean(desk):
    assert "no issues" in desk.manage("check", "--deploy", "--fail-level", "WARNING")


def test_plain_http_is_sent_to_the_public_address_except_for_health(desk):
    assert httpx.get(f"{desk.url}/healthz").status_code == 200
    assert httpx.get(f"{desk.url}/chat/").headers["Location"] == f"{URL}/chat/"
    assert "max-age=31536000" in httpx.get(f"{desk.url}/chat/", headers=PROXIED).headers["Strict-Transport-Security"]


def test_wrong_passwords_are_counted_where_other_processes_see_them(desk):
    assert "Secure" in sign_in(desk, PASSWORD).headers["Set-Cookie"]
    form = {"login": "agent@example.com", "password": "wrong"}
    desk.python(
        "from django.test import Client\n"
        f"for _ in range(5): Client(headers={PROXIED}).post('/staff/account/login/', {form})"
    )
    assert "Too many failed" in sign_in(desk, PASSWORD).text
