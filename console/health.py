from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from agents.sweeper import lane_is_running
from tickets.models.job import Lane


def healthz(request: HttpRequest) -> JsonResponse:
    """200 once a turn can be answered."""
    try:
        fault = "" if lane_is_running(Lane.QUICK) else "No worker is running."
    except DatabaseError:
        fault = "The database cannot be reached."
    response = JsonResponse({"detail": fault or "ok"}, status=503 if fault else 200)
    response._has_been_logged = True  # type: ignore[attr-defined]  # Django would log an error for each probe at start.
    return response
