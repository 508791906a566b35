from django.conf import settings
from django.db import connection
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agents.sweeper import lane_is_running
from console.staff.access import StaffRequest, staff_page
from tickets import jobs
from tickets.models import Job, Pulse, Role
from tickets.models.job import Lane


@staff_page(Role.OWNER)
def status(request: StaffRequest) -> HttpResponse:
    context = {
        "embedded": settings.EMBEDDED,
        "database": connection.display_name,
        "public_url": settings.PUBLIC_URL,
        "lanes": [_lane(lane) for lane in Lane],
        "pulse": Pulse.objects.filter(lane=Lane.QUICK).first(),  # That lane's workers read customers' messages.
        "failing": jobs.failing_jobs().order_by("created_at")[:50],
    }
    return render(request, "staff/settings/status.html", context)


def _lane(lane: Lane) -> dict[str, object]:
    queue = Job.objects.filter(lane=lane).aggregate(waiting=Count("pk"), oldest=Min("created_at"))
    return {"name": lane, "running": lane_is_running(lane), "pulse": Pulse.objects.filter(lane=lane).first()} | queue


@staff_page(Role.OWNER)
@require_POST
def retry(request: StaffRequest, job_id: int) -> HttpResponse:
    jobs.retry_now(job_id)
    return redirect("staff:status")
