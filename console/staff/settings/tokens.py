from django import forms
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from console.staff.access import StaffRequest, staff_page
from tickets.models import ApiToken, Role
from tickets.models.token import Scope
from tickets.tokens import issue_token, revoke_token


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What uses it"), max_length=100, help_text=_("The audit log shows this name."))
    scopes = forms.MultipleChoiceField(
        choices=Scope.choices,
        initial=[Scope.READ],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one.")},
    )


@staff_page(Role.OWNER)
def tokens(request: StaffRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        secret, form = issue_token(form.cleaned_data["name"], form.cleaned_data["scopes"], request.actor), TokenForm()
    listed = ApiToken.objects.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return render(request, "staff/settings/tokens.html", {"form": form, "secret": secret, "tokens": listed})


@staff_page(Role.OWNER)
@require_POST
def revoke(request: StaffRequest, token_id: int) -> HttpResponse:
    revoke_token(token_id, request.actor)
    return redirect("staff:tokens")
