"""Figures for Prometheus. They are read from the database, so any web process gives those of the whole desk."""

import shutil
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from agents.sweeper import lane_is_running
from console.chat.pages import bearer
from tickets.jobs import failing_jobs
from tickets.mail.outbox import failed_letters
from tickets.models import Approval, Job, Ticket, Trace
from tickets.models.job import Lane
from tickets.models.token import Scope
from tickets.shop.models import Refund
from tickets.tokens import find_token

RECENT = timedelta(minutes=5)
MOST_TURNS = 5000


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = find_token(bearer(request))
    if token is None or Scope.READ not in token.scopes:
        detail = "Send a token with the scope “read” as “Authorization: Bearer TOKEN”."
        return JsonResponse({"detail": detail}, status=403 if token else 401)
    return HttpResponse(generate_latest(DeskFigures()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class DeskFigures:
    def collect(self) -> Iterator[Metric]:
        for figures in (_jobs, _turns, _requests, _tickets):
            yield from figures()
        yield _gauge("letters_failed", "Emails that could not be sent.", failed_letters().count())
        yield _gauge("disk_free_bytes", "Room in this host's data folder.", shutil.disk_usage(settings.DATA_DIR).free)


def _jobs() -> Iterator[Metric]:
    # A failing job waits on purpose, and would otherwise hide how far behind the workers are.
    sound = Job.objects.exclude(pk__in=failing_jobs())
    queues = {lane: sound.filter(lane=lane).aggregate(count=Count("pk"), oldest=Min("created_at")) for lane in Lane}
    counts, ages = {lane: queues[lane]["count"] for lane in Lane}, {lane: _age(queues[lane]["oldest"]) for lane in Lane}
    yield _gauges("worker_up", "Whether a worker is running.", "lane", {lane: lane_is_running(lane) for lane in Lane})
    yield _gauges("queue_jobs", "Jobs waiting or running.", "lane", counts)
    yield _gauges("queue_age_seconds", "Age of the oldest of those jobs.", "lane", ages)
    yield _gauge("jobs_failing", "Jobs that have failed and will be tried again.", failing_jobs().count())


def _turns() -> Iterator[Metric]:
    recent = Trace.objects.filter(created_at__gt=timezone.now() - RECENT)
    times = sorted(recent.order_by("-created_at").values_list("ms", flat=True)[:MOST_TURNS])
    quantiles = {q: times[int(q * len(times))] / 1000 if times else float("nan") for q in (0.5, 0.95, 0.99)}
    yield _gauge("recent_turns", "Turns in the last five minutes.", recent.count())
    yield _gauges("turn_seconds", "How long those turns took.", "quantile", quantiles)


def _requests() -> Iterator[Metric]:
    waiting = Approval.objects.filter(status=Approval.Status.PENDING).aggregate(n=Count("pk"), at=Min("created_at"))
    approved = Approval.objects.filter(status=Approval.Status.APPROVED).aggregate(at=Min("decided_at"))
    yield _gauge("approvals_waiting", "Requests that wait for a decision.", waiting["n"])
    yield _gauge("oldest_approval_seconds", "Age of the oldest of those requests.", _age(waiting["at"]))
    yield _gauge("oldest_unapplied_seconds", "Longest wait of an approved request to be applied.", _age(approved["at"]))
    for status, about in {
        Refund.Status.RESERVED: "Refunds that are approved and not yet sent.",
        Refund.Status.SUBMITTED: "Refunds that the provider has taken and not yet settled.",
        Refund.Status.UNKNOWN: "Refunds that may or may not have been paid.",
    }.items():
        yield _gauge(f"refunds_{status}", about, Refund.objects.filter(status=status).count())


def _tickets() -> Iterator[Metric]:
    waiting = Ticket.objects.filter(status=Ticket.Status.OPEN)
    yield _gauge("tickets_open", "Tickets that wait for staff.", waiting.count())
    yield _gauge("tickets_overdue", "Those past their time.", waiting.filter(reply_due_at__lt=timezone.now()).count())


def _age(moment: datetime | None) -> float:
    return round((timezone.now() - moment).total_seconds(), 3) if moment else 0


def _gauge(name: str, about: str, value: float) -> Metric:
    return GaugeMetricFamily(f"handoff_{name}", about, value)


def _gauges(name: str, about: str, label: str, values: Mapping[Lane, float] | Mapping[float, float]) -> Metric:
    family = GaugeMetricFamily(f"handoff_{name}", about, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
