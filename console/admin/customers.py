from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from console.admin import privacy
from console.admin.base import RecordAdmin
from tickets.lookup import customers_matching
from tickets.models import Role, Staff
from tickets.shop.models import Customer
from tickets.shop.orders import NEWEST_FIRST

LATEST = 10


@admin.register(Customer)
class CustomerAdmin(RecordAdmin[Customer]):
    position = 2
    list_display = ["email", "name", "phone"]
    ordering = ["-pk"]
    sortable_by = ["email"]
    search_fields = ["email"]
    search_help_text = _("Name or email")

    def get_readonly_fields(self, request: HttpRequest, obj: Customer | None = None) -> list[str]:
        """Whoever has the email can see the customer's orders, and ask for their money."""
        return ["email"] if obj and not cast(Staff, request.user).ranks(Role.OWNER) else []

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:customer_id>/export/", privacy.export, name="shop_customer_export"),
            path("<int:customer_id>/erase/", privacy.erase, name="shop_customer_erase"),
            *super().get_urls(),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Customer | None = None) -> bool:
        """Erasing is the one way to remove a customer. A plain delete would leave their name in the admin's log."""
        return False

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Customer], search_term: str) -> Any:
        return queryset & customers_matching(search_term) if search_term.strip() else queryset, False

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if customer := kwargs.get("obj"):
            context |= {
                "orders": customer.orders.order_by(*NEWEST_FIRST)[:LATEST],
                "requests": customer.approvals.select_related("order").order_by("-pk")[:LATEST],
                "conversations": customer.conversations.filter(customer_seq__gt=0)
                .select_related("ticket")
                .order_by("-updated_at")[:LATEST],
            }
        page: HttpResponse = super().render_change_form(request, context, *args, **kwargs)
        return page
