"""What our admin pages share: lists that stay quick however long they are, and money typed as people write it."""

from functools import cached_property
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_noop

from console.forms import minor_units
from tickets.shop.models import Shop
from tickets.shop.money import to_major

M = TypeVar("M", bound=Model)

COUNTED = 1000
# Django's Chinese for these has a stray space. Naming them here gives them a place in our catalogue.
REWORDED = (gettext_noop("Add %s"), gettext_noop("Add %(name)s"))


class NearSightedPaginator(Paginator[Any]):
    """Counts no further than `horizon`, since counting is what makes a long list slow."""

    horizon: int

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return self.object_list.order_by().values("pk")[: self.horizon + 1].count()


class RecordAdmin(admin.ModelAdmin[M]):
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = None

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["adminform"].form.label_suffix = ""  # As on the console's other forms.
        return super().render_change_form(request, context, *args, **kwargs)

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any) -> Any:
        paginator, page = NearSightedPaginator(queryset, per_page), request.GET.get("p", "")
        paginator.horizon = max(COUNTED, int(page) * per_page if page.isdecimal() and len(page) < 9 else 0)
        return paginator


class PricedForm(forms.ModelForm[M]):
    """For a model with a `currency`: each field named in `money` is typed in that currency's major unit."""

    money: tuple[str, ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["currency"] = currency = self.initial.get("currency") or Shop.load().currency
        for name in set(self.money) & set(self.fields):
            stored: Any = self.instance._meta.get_field(name)
            self.fields[name] = forms.DecimalField(
                label=capfirst(stored.verbose_name), help_text=stored.help_text, min_value=0
            )
            if isinstance(self.initial.get(name), int):
                self.initial[name] = to_major(self.initial[name], currency)

    def clean_currency(self) -> str:
        return str(self.cleaned_data["currency"]).upper()

    def clean(self) -> dict[str, Any] | None:
        for name in set(self.money) & set(self.cleaned_data):
            try:
                self.cleaned_data[name] = minor_units(self.cleaned_data[name], self.cleaned_data.get("currency", ""))
            except forms.ValidationError as error:
                self.add_error(name, error)
        return super().clean()
