import re

import pytest
from django.contrib import admin
from django.urls import reverse

from tests.support.admin_forms import form_on
from tests.support.work import approve, propose
from tickets.actors import Actor
from tickets.approvals.decide import reject_request
from tickets.models import AuditEntry, AutoRule, Correction, Desk, Limit, Policy
from tickets.shop.models import Shop


@pytest.fixture(autouse=True)
def signed_in(client, shop):
    client.force_login(shop.owner)


def url_of(model, page="changelist", *ids):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=ids)


def save(client, model, *page, **typed):
    url = url_of(model, *page)
    return client.post(url, form_on(client.get(url), f"{model._meta.model_name}_form") | typed)


def logged():
    return [entry.facts["changes"] for entry in AuditEntry.objects.filter(event="setting_changed")]


OURS = [model for model, page in admin.site._registry.items() if type(page).__module__.startswith("console.")]


@pytest.mark.parametrize("model", OURS, ids=lambda model: model.__name__)
def test_every_page_opens_with_nothing_that_the_security_policy_forbids(client, model):
    for page in (client.get(url_of(model), follow=True), client.get(url_of(model, "add"), follow=True)):
        assert page.status_code in ((200, 403) if page.request["PATH_INFO"].endswith("/add/") else (200,))
        assert not re.search(r"<style|\sstyle=|\son[a-z]+=|<script>", page.text)


def test_the_sign_in_page_shows_nothing_of_the_desk(client):
    client.logout()
    assert "count-requests" not in client.get("/admin/", follow=True).text


@pytest.mark.parametrize("model", [Shop, Desk, Policy, Limit, AutoRule, Correction])
def test_settings_are_the_owners_alone(client, shop, model):
    client.force_login(shop.supervisor)
    assert client.get(url_of(model)).status_code == client.post(url_of(model)).status_code == 403
    assert client.post(url_of(AutoRule, "replay")).status_code == 403


def test_a_change_is_audited_with_its_old_and_new_value(client):
    save(client, Shop, shipping_fee="4.95", tax_rate="0")
    save(client, Policy, return_days=14)
    save(client, Policy)
    assert (Shop.load().shipping_fee, Policy.load().return_days) == (495, 14)
    assert logged() == [{"shipping_fee": ["0.00 USD", "4.95 USD"]}, {"return_days": ["30", "14"]}]
    assert AuditEntry.objects.last().details == "Approval policy; Return window in days: 30 → 14"


def test_adding_and_removing_a_limit_is_audited_and_a_second_one_refused(client):
    save(client, Limit, "add", role="agent", currency="JPY", amount="5000")
    assert "already exists" in save(client, Limit, "add", role="agent", currency="jpy", amount="1").text
    limit = Limit.objects.get(amount=5000)
    client.post(url_of(Limit, "delete", limit.pk), {"post": "yes"})
    assert [changes["amount"] for changes in logged()] == [["", "5000 JPY"], ["5000 JPY", ""]]


def test_secrets_are_neither_shown_nor_lost(client):
    Desk(signing_secret="hush-hush", greeting="Hello").save()
    assert "hush-hush" not in client.get(url_of(Desk)).text
    save(client, Desk, reply_minutes=30)
    assert (Desk.load().greeting, Desk.load().signing_secret) == ("Hello", "hush-hush")
    assert logged() == [{"reply_minutes": ["60", "30"]}]


def test_a_customers_words_stay_out_of_the_audit_log(client):
    save(client, Correction, "add", text="I am Alice of Alder Row", intent="human")
    assert logged() == [{"text": ["", "…"], "intent": ["", "human"]}]


def test_a_new_rule_starts_off(client):
    save(client, AutoRule, "add", name="Small", kind="refund", amount="10", enabled="on")
    rule = AutoRule.objects.get(enabled=False, amount=1000)
    save(client, AutoRule, "change", rule.pk, enabled="on")
    assert logged()[-1] == {"enabled": ["False", "True"]}


def test_a_rule_is_replayed_as_typed_without_being_saved(client, shop):
    rejected = propose(shop.alice, "refund", shop.delivered, amount=300)
    reject_request(rejected.pk, 1, Actor.of(shop.agent), "Used")
    approve(propose(shop.alice, "refund", shop.delivered, amount=500), shop.agent)
    approve(propose(shop.bob, "refund", shop.bobs, amount=2000), shop.agent)

    def replay(amount):
        form = form_on(client.get(url_of(AutoRule, "add")), "autorule_form")
        return client.post(url_of(AutoRule, "replay"), form | {"kind": "refund", "amount": amount}).text

    assert "Would have approved 2, of which staff rejected 1." in replay("10")
    assert reverse("staff:request", args=[rejected.pk]) in replay("10")
    assert "Would have approved 3," in replay("20")
    assert "Fill in the rule" in replay("")
    assert not AutoRule.objects.exists()


def test_a_rule_that_has_approved_something_is_kept(client, shop):
    rule = AutoRule.objects.create(name="Small", kind="refund", currency="USD", amount=500, enabled=True)
    propose(shop.alice, "refund", shop.delivered, amount=300)
    assert client.post(url_of(AutoRule, "delete", rule.pk), {"post": "yes"}).status_code == 403
