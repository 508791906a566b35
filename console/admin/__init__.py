"""The Django admin: the shop's records and the owner's settings."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin

from console.admin import customers, inbox, knowledge, orders, policy, products, settings

__all__ = ["customers", "inbox", "knowledge", "orders", "policy", "products", "settings"]

admin.site.unregister(auth_admin.Group)  # type: ignore[attr-defined]  # Rights come from roles.
admin.site.site_title = admin.site.site_header = "Handoff"
admin.site.empty_value_display = "—"
