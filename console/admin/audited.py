"""Admin pages for the owner's settings. Every change goes to the audit log, with its old and new value."""

import re
from decimal import Decimal
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from console.admin.base import M, RecordAdmin
from tickets.actors import Actor
from tickets.audit import Event, record
from tickets.models import Staff
from tickets.shop.models import Singleton
from tickets.shop.money import to_major

S = TypeVar("S", bound=Singleton)

SECRET = re.compile(r"(secret|password|key|token)$")


class SettingAdmin(RecordAdmin[M]):
    section = "tickets"
    # Fields that can hold a customer's words, which the audit log must never keep.
    unlogged: tuple[str, ...] = ()

    def get_exclude(self, request: HttpRequest, obj: M | None = None) -> list[str]:
        return [field.name for field in self.opts.fields if SECRET.search(field.name)]

    def save_model(self, request: HttpRequest, obj: M, form: Any, change: bool) -> None:
        stored = self.model._default_manager.select_for_update().filter(pk=obj.pk).first()
        before = self._values(stored or self.model()) if change else {}
        obj.save()
        self._record(request, obj, before, self._values(obj))

    def delete_model(self, request: HttpRequest, obj: M) -> None:
        self._record(request, obj, self._values(obj), {})
        obj.delete()

    def _values(self, setting: M) -> dict[str, str]:
        shown = (field for field in self.opts.fields if field.editable and not field.primary_key)
        values = {field.name: field.value_from_object(setting) for field in shown if not SECRET.search(field.name)}
        for name in getattr(self.form, "money", ()):
            values[name] = f"{to_major(values[name], values['currency'])} {values['currency']}"
        return {name: _plain(value) for name, value in values.items()}

    def _record(self, request: HttpRequest, setting: M, before: dict[str, str], after: dict[str, str]) -> None:
        pairs = {name: [before.get(name, ""), after.get(name, "")] for name in before | after}
        changes = {
            name: [value and "…" for value in pair] if name in self.unlogged else pair
            for name, pair in pairs.items()
            if pair[0] != pair[1]
        }
        if changes:
            name = self.opts.object_name if isinstance(setting, Singleton) else f"{self.opts.object_name} {setting.pk}"
            record(Event.SETTING_CHANGED, Actor.of(cast(Staff, request.user)), setting=name, changes=changes)


def _plain(value: object) -> str:
    """A stored decimal has trailing zeros that a typed one lacks, and that is no change."""
    return f"{value.normalize():f}" if isinstance(value, Decimal) else "" if value is None else str(value)


class SingletonAdmin(SettingAdmin[S]):
    """Opens straight on the one row's form."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: S | None = None) -> bool:
        return False

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> S:
        # The whole row is written back, so nobody may set one of its hidden fields, such as a secret, meanwhile.
        rows = self.model._default_manager.all()
        return (rows.select_for_update() if request.method == "POST" else rows).first() or self.model(pk=1)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return self.change_view(request, "1", extra_context={"show_save_and_continue": False})

    def response_change(self, request: HttpRequest, obj: S) -> HttpResponse:
        messages.success(request, _("Saved."))
        return HttpResponseRedirect(request.path)
