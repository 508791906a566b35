from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console.staff.access import StaffRequest, staff_page
from tickets.mail import send_mail_later
from tickets.mail.outbox import failed_letters
from tickets.models import Letter, Role


@staff_page(Role.OWNER)
def mail(request: StaffRequest) -> HttpResponse:
    context = {
        "server": f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}",
        "sender": settings.DEFAULT_FROM_EMAIL,
        "public_url": settings.PUBLIC_URL,
        "sent": Letter.objects.filter(status=Letter.Status.SENT).count(),
        # A waiting letter's words can hold someone's code or link, so they are not even read.
        "unsent": Letter.objects.exclude(status=Letter.Status.SENT).defer("subject", "body").order_by("-pk")[:100],
    }
    return render(request, "staff/settings/mail.html", context)


@staff_page(Role.OWNER)
@require_POST
def send_test(request: StaffRequest) -> HttpResponse:
    if send_mail_later(request.user.email, _("A test from Handoff"), _("Your mail server works.")):
        messages.success(request, _("A test to %(email)s is in the outbox.") % {"email": request.user.email})
    return redirect("staff:mail")


@staff_page(Role.OWNER)
@require_POST
def clear_failures(request: StaffRequest) -> HttpResponse:
    failed_letters().delete()
    return redirect("staff:mail")
