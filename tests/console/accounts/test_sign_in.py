import re
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from tests.support.authenticator import app_code
from tests.support.shop import PASSWORD
from tests.support.work import run_jobs
from tickets.models import AuditEntry

pytestmark = pytest.mark.usefixtures("shop")
NEW = "walnut harbour lantern"
AGENT = "agent@example.com"


def signed_in(client):
    return client.get(reverse("staff:account")).status_code == 200


def sign_in(email=AGENT, password=PASSWORD, **meta):
    client = Client(**meta)
    client.post(reverse("account_login"), {"login": email, "password": password})
    return client


def choose_password(link, password):
    client = Client()
    form = client.get(link, follow=True)
    return client.post(form.request["PATH_INFO"], {"password1": password, "password2": password})


def printed_link(*arguments):
    call_command("reset_password", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue().strip()


def turn_on_two_factor():
    client = sign_in()
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    key = client.get(reverse("mfa_activate_totp")).context["form"].secret
    codes = client.post(reverse("mfa_activate_totp"), {"code": app_code(key)}, follow=True).context["unused_codes"]
    return key, codes


def passes_with(code):
    client = sign_in()
    assert not signed_in(client)
    client.post(reverse("mfa_authenticate"), {"code": code})
    return signed_in(client)


def test_staff_sign_in_by_email_in_any_case_and_out_by_post():
    client = sign_in(" Agent@Example.com ")
    client.get(reverse("account_logout"))
    assert signed_in(client)
    client.post(reverse("account_logout"))
    assert not signed_in(client)


@pytest.mark.parametrize(("email", "password"), [(AGENT, "wrong"), ("alice@example.com", PASSWORD), ("a\0@b.c", "\0")])
def test_wrong_details_open_nothing(email, password):
    assert not signed_in(sign_in(email, password))


def test_sign_in_never_leads_to_another_site(client):
    form = {"login": AGENT, "password": PASSWORD, "next": "https://elsewhere.example/"}
    assert client.post(reverse("account_login"), form).url == "/"


def test_admin_has_no_sign_in_of_its_own(client):
    answer = client.post("/admin/login/?next=/admin/", {"username": AGENT, "password": PASSWORD})
    assert answer.url == reverse("account_login") + "?next=/admin/"
    assert not signed_in(client)


@pytest.mark.parametrize("path", ["/staff/account/signup/", "/staff/account/email/", "/admin/mfa/authenticator/"])
def test_library_pages_that_handoff_has_no_use_for_are_gone(path):
    assert sign_in("owner@example.com").get(path).status_code == 404


def test_five_wrong_passwords_lock_an_account_from_any_address():
    for number in range(5):
        sign_in(AGENT.upper() if number % 2 else AGENT, "wrong", REMOTE_ADDR=f"10.0.0.{number}")
    assert not signed_in(sign_in(REMOTE_ADDR="10.0.0.9"))
    assert signed_in(sign_in("owner@example.com", REMOTE_ADDR="10.0.0.9"))


def test_forwarded_header_means_nothing_without_a_proxy():
    for number in range(10):
        sign_in(f"guess{number}@example.com", HTTP_X_FORWARDED_FOR=f"203.0.113.{number}")
    assert not signed_in(sign_in(HTTP_X_FORWARDED_FOR="203.0.113.99"))


def test_behind_a_proxy_a_client_can_neither_hide_nor_blame_another(settings):
    settings.PROXIES = 1
    for number in range(10):
        sign_in(f"guess{number}@example.com", HTTP_X_FORWARDED_FOR="203.0.113.1, 198.51.100.6")
    assert not signed_in(sign_in(HTTP_X_FORWARDED_FOR="203.0.113.2, 198.51.100.6"))
    assert signed_in(sign_in(HTTP_X_FORWARDED_FOR="203.0.113.1"))


def test_changing_a_password_ends_other_sessions_and_tells_its_holder(mail_server):
    here, there = sign_in(), sign_in()
    here.post(reverse("account_change_password"), {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW})
    run_jobs()
    assert signed_in(here)
    assert not signed_in(there)
    assert signed_in(sign_in(password=NEW))
    assert mail_server.recipients == [AGENT]
    assert AuditEntry.objects.get().facts["change"] == "password changed"


@pytest.mark.parametrize("weak", ["short one", "password1234", "839201748392", "agent@example.com"])
def test_weak_passwords_are_refused(weak):
    assert choose_password(printed_link(AGENT), weak).context["form"].errors
    assert signed_in(sign_in())


def test_emailed_link_ignores_the_requests_host_and_works_once(client, mail_server, settings):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "http://desk.example", ["*"]
    client.post(reverse("account_reset_password"), {"email": AGENT}, headers={"Host": "elsewhere.example"})
    run_jobs()
    [link] = re.findall(r"http\S+", mail_server.letters[0].get_content())
    assert link.startswith("http://desk.example/")
    choose_password(link, NEW)
    assert client.get(link, follow=True).context["token_fail"]
    assert signed_in(sign_in(password=NEW))


def test_reset_does_not_tell_who_has_an_account_and_cannot_flood_them(client, mail_server):
    answers = [client.post(reverse("account_reset_password"), {"email": to}) for to in ["no@example.com", *[AGENT] * 4]]
    run_jobs()
    assert [answer.status_code for answer in answers] == [302, 302, 302, 302, 429]
    assert answers[0].url == answers[1].url
    assert mail_server.recipients == [AGENT] * 3


def test_reset_page_promises_no_email_without_a_server(client):
    page = client.get(reverse("account_reset_password")).text
    assert "handoff reset_password" in page
    assert "<form" not in page


def test_operators_link_lets_a_locked_out_person_back_in():
    for _try in range(5):
        sign_in(password="wrong")
    choose_password(printed_link(AGENT), NEW)
    assert signed_in(sign_in(password=NEW))
    with pytest.raises(CommandError, match="No member of staff"):
        printed_link("nobody@example.com")


def test_second_factor_is_needed_and_each_code_works_once():
    key, recovery = turn_on_two_factor()
    for code in (app_code(key, 1), recovery[0]):
        assert passes_with(code)
        assert not passes_with(code)


def test_guessing_codes_is_throttled():
    key, _recovery = turn_on_two_factor()
    for _try in range(5):
        assert not passes_with(app_code(key, 100))
    assert not passes_with(app_code(key, 1))


def test_password_reset_keeps_the_second_factor_unless_the_operator_drops_it():
    turn_on_two_factor()
    choose_password(printed_link(AGENT), NEW)
    assert not signed_in(sign_in(password=NEW))
    printed_link(AGENT, "--drop-two-factor")
    assert signed_in(sign_in(password=NEW))


def test_old_session_gives_its_password_again_before_changing_the_second_factor(client, shop):
    turn_on_two_factor()
    client.force_login(shop.agent)
    asked = client.post(reverse("mfa_deactivate_totp"))
    assert Authenticator.objects.exists()
    assert client.get(asked.url).status_code == client.get(reverse("mfa_reauthenticate")).status_code == 200
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    assert "Recovery codes left: 10" in client.get(reverse("mfa_index")).text
    client.post(reverse("mfa_deactivate_totp"))
    assert not Authenticator.objects.exists()
    assert "Turn on" in client.get(reverse("mfa_index")).text
