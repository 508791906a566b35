from datetime import timedelta

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.support.work import approve, propose
from tickets import jobs
from tickets.models import Approval, Job, Trace
from tickets.shop.models import Refund
from tickets.tokens import issue_token


def scrape(client):
    text = client.get("/metrics", headers={"Authorization": f"Bearer {issue_token('scraper', ['read'])}"}).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([s.name.removeprefix("handoff_"), *s.labels.values()]): s.value for s in samples}


def test_metrics_say_what_is_waiting_and_for_how_long(shop, client):
    approve(propose(shop.alice, "refund", shop.delivered, amount=500), shop.owner)
    Refund.objects.update(status="unknown")
    waiting = propose(shop.bob, "cancel_order", shop.bobs)
    Approval.objects.filter(pk=waiting.pk).update(created_at=timezone.now() - timedelta(hours=2))
    Trace.objects.bulk_create(Trace(conversation=waiting.conversation, seq=n, ms=10 * n) for n in range(100))
    Job.objects.all().delete()
    for subject, minutes in ((1, 1), (2, 600)):
        jobs.enqueue("chore", subject)
        Job.objects.filter(subject=subject).update(created_at=timezone.now() - timedelta(minutes=minutes))
    jobs.run("chore", 2, "quick", lambda job: 1 / 0)

    figures = scrape(client)

    assert 7200 <= figures["oldest_approval_seconds"] < 7300
    assert 60 <= figures["queue_age_seconds quick"] < 160
    assert (figures["turn_seconds 0.5"], figures["turn_seconds 0.95"]) == (0.5, 0.95)
    assert [figures[name] for name in ("refunds_unknown", "approvals_waiting", "jobs_failing")] == [1, 1, 1]
    assert [figures[name] for name in ("queue_jobs quick", "queue_jobs slow", "worker_up quick")] == [1, 0, 0]


def test_the_status_page_names_a_failed_jobs_error_and_retries_it(shop, client):
    jobs.enqueue("chore", 1)
    jobs.run("chore", 1, "quick", lambda job: 1 / 0)
    client.force_login(shop.owner)
    assert "ZeroDivisionError" in client.get("/staff/settings/status/").text
    client.post(f"/staff/settings/jobs/{Job.objects.get().pk}/retry")
    assert Job.objects.get().due_at <= timezone.now()
