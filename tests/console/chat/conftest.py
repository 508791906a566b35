import uuid

import pytest
from django.test import Client

from tests.support.shop import make_shop
from tickets.identity.shop_tokens import customer_token


class Browser:
    """Calls the desk as the chat's page does."""

    def __init__(self, address="127.0.0.1", language="en"):
        self.client = Client(enforce_csrf_checks=True, REMOTE_ADDR=address, headers={"Accept-Language": language})
        self.secret = ""

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.secret}"}

    def get(self, path):
        return self.client.get(f"/chat/api{path}", headers=self.headers)

    def post(self, path, **body):
        response = self.client.post(f"/chat/api{path}", body, "application/json", headers=self.headers)
        if path.startswith("/session") and response.status_code == 200:
            self.secret = (response.json() or {}).get("secret") or self.secret
        return response

    def sign_in(self, customer):
        return self.post("/session/token", value=customer_token(customer))

    def begin(self):
        if not self.secret:
            self.post("/session")
        self.id = self.post("/conversations").json()["id"]
        self.path = f"/conversations/{self.id}"
        return self

    def say(self, text="", **body):
        return self.post(f"{self.path}/messages", client_id=uuid.uuid4().hex, text=text, **body)

    def upload(self, file, client_id=None):
        body = {"client_id": client_id or uuid.uuid4().hex, "file": file}
        return self.client.post(f"/chat/api{self.path}/attachments", body, headers=self.headers)


@pytest.fixture
def shop(transactional_db):
    """Committed, because some of the chat's calls read on other threads."""
    return make_shop()


@pytest.fixture
def new_browser(shop):
    return Browser


@pytest.fixture
def visitor(shop):
    return Browser().begin()


@pytest.fixture
def alice(shop):
    browser = Browser()
    browser.sign_in(shop.alice)
    return browser.begin()
