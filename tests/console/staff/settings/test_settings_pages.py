import pytest
from django.urls import reverse
from django.utils import timezone

from console.staff.settings.checklist import unfinished_checklist
from console.staff.settings.hub import SECTIONS
from console.staff.settings.urls import urlpatterns
from tests.support.shop import PASSWORD, make_staff
from tests.support.work import run_jobs
from tickets import jobs
from tickets.models import Desk, Job, Pulse


@pytest.fixture
def owner(client, shop):
    client.force_login(shop.owner)
    return client


@pytest.mark.parametrize("route", urlpatterns, ids=lambda route: route.name)
def test_settings_are_the_owners_alone(client, shop, route):
    path = reverse(f"staff:{route.name}", args=[1] * len(route.pattern.converters))
    assert client.post(path).url.startswith(reverse("account_login"))
    client.force_login(shop.supervisor)
    assert client.get(path).status_code == client.post(path).status_code == 403


def test_new_desk_has_nothing_ticked(db):
    assert unfinished_checklist(make_staff("owner")).done == 0


def test_records_tick_the_checklist(shop, mail_server):
    Desk(allowed_origins="https://shop.example").save()
    left = [step.page for step in unfinished_checklist(shop.owner).steps if not step.done]
    assert left == ["admin:knowledge_article_changelist"]


def test_owner_signs_in_to_the_checklist_until_they_hide_it(client, shop):
    form = {"login": shop.owner.email, "password": PASSWORD}
    assert "Get your desk ready" in client.post(reverse("account_login"), form, follow=True).text
    assert "Get your desk ready" not in client.post(reverse("staff:hide_checklist"), follow=True).text
    client.logout()
    assert client.post(reverse("account_login"), form).url == "/"


def test_console_says_when_there_is_no_mail_server(owner):
    assert "No mail server is set" in owner.get(reverse("staff:settings")).text


def test_owner_is_shown_mail_that_failed_until_they_clear_it(owner, mail_server):
    mail_server.refusal = "550 <b>Mailbox</b> closed"
    owner.post(reverse("staff:send_test_mail"))
    run_jobs()
    assert "could not be sent" in owner.get(reverse("staff:audit")).text
    assert "550 &lt;b&gt;Mailbox&lt;/b&gt; closed" in owner.get(reverse("staff:mail")).text
    assert "could not be sent" not in owner.post(reverse("staff:clear_failed_mail"), follow=True).text


def test_status_is_what_the_workers_report(owner):
    assert owner.get(reverse("staff:status")).text.count("No worker") == 2
    Pulse.objects.create(lane="quick", seen_at=timezone.now(), encoder_problem="The disk is full", model="small-1")
    page = owner.get(reverse("staff:status")).text
    assert page.count("No worker") == 1
    assert "The disk is full" in page
    assert "small-1" in page


def test_failing_job_is_listed_and_can_be_tried_at_once(owner):
    jobs.enqueue("payout", 7)
    assert "payout 7" not in owner.get(reverse("staff:status")).text
    jobs.run("payout", 7, "quick", lambda job: 1 / 0)
    assert "payout 7" in owner.get(reverse("staff:status")).text
    owner.post(reverse("staff:retry_job", args=[Job.objects.get().pk]))
    assert Job.objects.get().due_at <= timezone.now()


def test_every_tile_and_step_leads_to_a_page(owner, shop):
    routes = {page.route for pages in SECTIONS.values() for page in pages}
    routes |= {step.page for step in unfinished_checklist(shop.owner).steps}
    assert {route: owner.get(reverse(route), follow=True).status_code for route in routes} == dict.fromkeys(routes, 200)
