"""The owner's pages for a customer who asks for their data, or to be forgotten."""

from tempfile import TemporaryFile

from django.contrib import admin, messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console.staff.access import StaffRequest, staff_page
from tickets.models import Approval, Role, Upload
from tickets.privacy.erasure import erase_customer, obstacles, requests_of
from tickets.privacy.export import export_customer
from tickets.shop.errors import Refusal
from tickets.shop.models import Customer


@staff_page(Role.OWNER)
@require_POST
def export(request: StaffRequest, customer_id: int) -> FileResponse:
    archive = TemporaryFile()  # noqa: SIM115  The response closes it.
    export_customer(get_object_or_404(Customer, pk=customer_id), request.actor, archive)
    archive.seek(0)
    return FileResponse(archive, as_attachment=True, filename=f"customer-{customer_id}.zip")


@staff_page(Role.OWNER)
def erase(request: StaffRequest, customer_id: int) -> HttpResponse:
    customer = get_object_or_404(Customer, pk=customer_id)
    if request.method == "POST":
        if request.POST.get("email", "").strip().lower() != customer.email:
            raise Refusal(_("That is not this customer's email address. Nothing was erased."))
        erase_customer(customer, request.actor)
        messages.success(request, _("The customer has been erased."))
        return redirect("admin:shop_customer_changelist")
    context = {
        "title": _("Erase this customer"),
        "opts": Customer._meta,
        "customer": customer,
        "obstacles": list(obstacles(customer)),
        "waiting": requests_of(customer).filter(status=Approval.Status.PENDING).select_related("order"),
        "uploads": Upload.objects.filter(status=Upload.Status.READY),
    }
    return render(request, "admin/shop/customer/erase.html", admin.site.each_context(request) | context)
