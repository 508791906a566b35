from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.urls import reverse

from tickets.actors import SYSTEM
from tickets.audit import record_setting
from tickets.links import full_link
from tickets.models import Staff
from tickets.shop.errors import NotFound, Refusal


def reset_link(staff: Staff) -> str:
    parts = {"uidb36": user_pk_to_url_str(staff), "key": default_token_generator.make_token(staff)}
    return full_link(reverse("account_reset_password_from_key", kwargs=parts))


@transaction.atomic
def rescue_account(email: str, *, drop_two_factor: bool) -> str:
    """For an operator, who needs no mail server to let someone back in."""
    try:
        staff = Staff.objects.get_by_natural_key(email)
    except Staff.DoesNotExist:
        raise NotFound(f"No member of staff has the address {email}.") from None
    if not staff.is_active:
        raise Refusal(f"{staff.email} is disabled. An owner can enable the account on the team page.")
    if drop_two_factor and Authenticator.objects.filter(user=staff).delete()[0]:
        record_setting(SYSTEM, "staff", staff=staff.email, change="totp deactivated")
    record_setting(SYSTEM, "staff", staff=staff.email, change="reset link printed")
    return reset_link(staff)
