from django.test import Client, RequestFactory
from django.urls import reverse
from django.utils import translation
from django.views.defaults import server_error


def test_missing_page_is_explained_in_the_visitors_language(client, db):
    answer = client.get("/nowhere", headers={"Accept-Language": "zh-CN"})
    assert answer.status_code == 404
    assert "没有这个页面" in answer.text


def test_forbidden_page_says_who_can_help(client, shop):
    client.force_login(shop.agent)
    assert "owner can change that" in client.get(reverse("staff:settings")).text


def test_stale_form_says_what_to_do(db):
    answer = Client(enforce_csrf_checks=True).post(reverse("account_login"))
    assert answer.status_code == 403
    assert "reload the page" in answer.text


def test_unknown_host_names_the_setting(client, db):
    assert "HANDOFF_URL" in client.get("/", headers={"Host": "other.example"}).text


def test_fault_page_needs_no_database():
    with translation.override("en"):
        assert "Something went wrong" in server_error(RequestFactory().get("/")).text
