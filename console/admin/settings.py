from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from agents.understanding.intents import Intent
from console.admin.audited import SettingAdmin, SingletonAdmin
from console.admin.base import PricedForm
from console.staff.embed import ChatForm
from tickets.models import Correction, Desk
from tickets.shop.models import Shop


class ShopForm(PricedForm[Shop]):
    money = ("shipping_fee",)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(name, name) for name in sorted(available_timezones())]
    )


@admin.register(Shop)
class ShopAdmin(SingletonAdmin[Shop]):
    position = 1
    form = ShopForm


@admin.register(Desk)
class DeskAdmin(SingletonAdmin[Desk]):
    position = 2

    def get_exclude(self, request: HttpRequest, obj: Desk | None = None) -> list[str]:
        return [*super().get_exclude(request, obj), *ChatForm.Meta.fields]  # The chat has a page of its own.


class CorrectionForm(forms.ModelForm[Any]):
    intent = forms.ChoiceField(label=_("intent"), choices=[(intent.value, intent.value) for intent in Intent])


@admin.register(Correction)
class CorrectionAdmin(SettingAdmin[Correction]):
    purpose = _("What messages really asked for, as staff said. The assistant learns from these.")
    form = CorrectionForm
    list_display = ["__str__", "intent", "updated_at"]
    search_fields = ["text"]
    unlogged = ("text",)
