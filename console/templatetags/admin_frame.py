from typing import Any

from django import template
from django.contrib import admin
from django.db.models.options import Options
from django.http import HttpRequest
from django.urls import reverse

register = template.Library()


@register.simple_tag
def admin_section(request: HttpRequest, opts: Options[Any] | None) -> dict[str, Any]:
    """A model's neighbours, as tabs. A model admin's `section` is its app's label unless it names another."""
    pages = {
        model._meta: (getattr(page, "section", model._meta.app_label), getattr(page, "position", 100))
        for model, page in admin.site._registry.items()
        if page.has_module_permission(request) and page.has_view_or_change_permission(request)
    }
    if opts is None or opts not in pages:
        return {}
    name = pages[opts][0]
    tabs = [
        (meta.verbose_name_plural, reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist"), meta is opts)
        for meta in sorted(pages, key=pages.__getitem__)
        if pages[meta][0] == name
    ]
    return {"name": name, "tabs": tabs}
