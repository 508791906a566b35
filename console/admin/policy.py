"""Who may approve what, and what needs no approval."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from console.admin.audited import SettingAdmin, SingletonAdmin
from console.admin.base import PricedForm
from console.staff.access import StaffRequest, staff_page
from tickets.approvals.rules import replay_rule
from tickets.models import Approval, AutoRule, Limit, Policy, Threshold
from tickets.shop.actions import action_kinds
from tickets.shop.money import format_money

LINKED = 20
REPLAYED = ["kind", "currency", "amount", "daily_cap", "allow_undated"]


class AmountForm(PricedForm[Any]):
    money = ("amount",)


@admin.register(Policy)
class PolicyAdmin(SingletonAdmin[Policy]):
    position = 3
    purpose = _("When a request is flagged, and what happens when nobody decides it.")


@admin.register(Limit)
class LimitAdmin(SettingAdmin[Limit]):
    position = 4
    purpose = _(
        "A role with no limit may approve any amount. Once it has one, it approves no refund in other currencies."
    )
    form = AmountForm


@admin.register(Threshold)
class ThresholdAdmin(SettingAdmin[Threshold]):
    position = 5
    purpose = _("Larger refunds need two people. Once there is a threshold, so do all refunds in other currencies.")
    form = AmountForm


class RuleForm(AmountForm):
    kind = forms.ChoiceField(
        label=_("Kind of request"), choices=lambda: [(kind, action.label) for kind, action in action_kinds().items()]
    )


@admin.register(AutoRule)
class AutoRuleAdmin(SettingAdmin[AutoRule]):
    position = 6
    purpose = _("Approve small, unflagged requests without staff. A new rule is off until you switch it on.")
    form = RuleForm
    list_display = ["name", "request_kind", "up_to", "daily_cap", "enabled"]

    @admin.display(description=_("kind of request"))
    def request_kind(self, rule: AutoRule) -> str:
        return Approval(kind=rule.kind).label

    @admin.display(description=_("up to"))
    def up_to(self, rule: AutoRule) -> str:
        return format_money(rule.amount, rule.currency)

    def has_delete_permission(self, request: HttpRequest, obj: AutoRule | None = None) -> bool:
        """Without its rule, a request would look as if staff had approved it."""
        return super().has_delete_permission(request, obj) and not (obj and obj.approvals.exists())

    def get_fields(self, request: HttpRequest, obj: AutoRule | None = None) -> list[Any]:
        return ["name", *REPLAYED, *(["enabled"] if obj else [])]

    def get_urls(self) -> list[URLPattern]:
        return [path("replay/", replay, name="tickets_autorule_replay"), *super().get_urls()]


@staff_page()
def replay(request: StaffRequest) -> HttpResponse:
    """What the rule as typed would have done. Nothing is saved."""
    if not request.user.has_perm("tickets.view_autorule"):
        raise PermissionDenied
    form = forms.modelform_factory(AutoRule, RuleForm, REPLAYED)(request.POST)
    context = {}
    if form.is_valid():
        result = replay_rule(form.instance)
        latest = Approval.objects.select_related("order").order_by("-pk")
        context = {
            "rule": form.instance,
            "replay": result,
            "rejected": latest.filter(pk__in=result.rejected[-LINKED:]),
            "edited": latest.filter(pk__in=result.edited[-LINKED:]),
        }
    return render(request, "admin/tickets/autorule/replay.html", context)
