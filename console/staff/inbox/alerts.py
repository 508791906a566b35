from django.http import HttpResponse
from django.shortcuts import render

from console.staff.access import StaffRequest, staff_page
from console.staff.inbox.forms import number
from tickets.alerts import mark_alerts_seen, unseen_alerts


@staff_page()
def unseen(request: StaffRequest) -> HttpResponse:
    """What is under the bell. Posting to it first clears the alerts up to `until`."""
    if request.method == "POST":
        mark_alerts_seen(request.user, number(request.POST, "until"))
    return render(request, "staff/alerts/list.html", {"alerts": unseen_alerts(request.user)})
