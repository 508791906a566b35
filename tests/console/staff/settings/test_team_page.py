from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.support.shop import PASSWORD, make_staff
from tests.support.work import run_jobs
from tickets.actors import SYSTEM
from tickets.conversations.transcript import start_conversation
from tickets.models import AuditEntry, Invitation, Staff, Ticket
from tickets.shop.errors import Refusal
from tickets.team import members


@pytest.fixture
def owner(client, shop):
    client.force_login(shop.owner)
    return client


def invite(owner, email="New@example.com", role="supervisor"):
    return owner.post(reverse("staff:team"), {"email": email, "role": role}).context["invited"]["link"]


def join(link, **more):
    return Client().post(link, {"name": "Noor", "password": PASSWORD} | more).status_code


def test_invitation_fixes_address_and_role_and_works_once(owner):
    link = invite(owner)
    assert link not in owner.get(reverse("staff:team")).text
    assert join(link, email="other@example.com", role="owner") == 302
    assert join(link) == 404
    assert Staff.objects.values_list("email", "role").get(name="Noor") == ("new@example.com", "supervisor")
    assert [entry.facts["change"] for entry in AuditEntry.objects.all()] == ["invited", "joined"]


def test_invitation_is_emailed_when_it_can_be(owner, mail_server):
    link = invite(owner)
    run_jobs()
    assert mail_server.recipients == ["new@example.com"]
    assert link in mail_server.letters[0].get_content()


def test_replaced_withdrawn_and_expired_invitations_are_dead(owner):
    replaced, withdrawn = invite(owner), invite(owner)
    assert join(replaced) == 404
    owner.post(reverse("staff:withdraw_invitation", args=[Invitation.objects.get().pk]))
    assert join(withdrawn) == 404
    expired = invite(owner)
    Invitation.objects.update(expires_at=timezone.now())
    assert join(expired) == 404


def test_member_cannot_be_invited_over_their_account(owner):
    page = owner.post(reverse("staff:team"), {"email": "AGENT@example.com", "role": "owner"})
    assert "already has an account" in page.text
    assert not Invitation.objects.exists()


def test_owner_who_steps_down_cannot_return_by_their_own_invitation(owner, shop):
    link = invite(owner, role="owner")
    make_staff("owner", "second")
    owner.post(reverse("staff:change_role", args=[shop.owner.pk]), {"role": "agent"})
    assert owner.get(reverse("staff:team")).status_code == 403
    assert join(link) == 404


def test_disabling_ends_sessions_for_good_and_frees_tickets(owner, shop):
    agent, page = Client(), reverse("staff:account")
    agent.force_login(shop.agent)
    Ticket.objects.create(conversation=start_conversation(shop.alice), reason="asked", assignee=shop.agent)
    owner.post(reverse("staff:disable_staff", args=[shop.agent.pk]))
    owner.post(reverse("staff:enable_staff", args=[shop.agent.pk]))
    assert agent.get(page).status_code == 302
    assert Ticket.objects.get().assignee is None
    agent.post(reverse("account_login"), {"login": shop.agent.email, "password": PASSWORD})
    assert agent.get(page).status_code == 200
    assert [entry.facts["change"] for entry in AuditEntry.objects.all()] == ["disabled", "enabled"]


def test_disabled_member_cannot_sign_in(client, shop):
    members.disable(shop.agent.pk, SYSTEM)
    client.post(reverse("account_login"), {"login": shop.agent.email, "password": PASSWORD})
    assert client.get(reverse("staff:account")).status_code == 302


@pytest.mark.parametrize(("route", "role"), [("disable_staff", ""), ("change_role", "agent"), ("change_role", "king")])
def test_last_owner_stays(owner, shop, route, role):
    owner.post(reverse(f"staff:{route}", args=[shop.owner.pk]), {"role": role})
    assert Staff.objects.filter(role="owner", is_active=True).count() == 1
    assert not AuditEntry.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_owners_disabled_at_once_leave_one():
    def disable(staff):
        with suppress(Refusal):
            members.disable(staff.pk, SYSTEM)
        connection.close()

    owners = [make_staff("owner", f"owner{number}") for number in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(disable, owners))
    assert Staff.objects.filter(is_active=True).count() == 1
