"""The token by which the shop's own site says who is signed in there: a JWT, signed with HS256."""

import secrets
from datetime import timedelta

import jwt
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tickets.identity.sessions import end_sessions, renew, sign_in
from tickets.models import ChatSession, Desk
from tickets.shop.customers import customer_for
from tickets.shop.errors import Forbidden
from tickets.shop.models import Customer
from tickets.shop.text import storable

# An expiry written in milliseconds would otherwise make a token that lasts for ever.
LONGEST_LIFE = timedelta(days=30)


def signing_secret() -> str:
    if not Desk.objects.get_or_create(pk=1)[0].signing_secret:
        Desk.objects.filter(signing_secret="").update(signing_secret=secrets.token_hex(32))
    return Desk.load().signing_secret


def rotate_signing_secret() -> None:
    """Whoever held the old secret could have signed in as anyone, so the sessions that it opened end too."""
    with transaction.atomic():
        Desk.objects.update(signing_secret=secrets.token_hex(32))
        end_sessions(ChatSession.objects.filter(vouched=True))


def customer_token(customer: Customer, lifetime: timedelta = timedelta(hours=1)) -> str:
    return jwt.encode({"email": customer.email, "exp": timezone.now() + lifetime}, signing_secret(), "HS256")


def sign_in_with_token(token: str, earlier: ChatSession | None) -> tuple[ChatSession, str | None]:
    """The session, and its secret if it is new. The same customer keeps theirs, so their other tabs carry on."""
    customer = _vouched_customer(token)
    if earlier and earlier.customer_id == customer.pk:
        renew(earlier)
        return earlier, None
    return sign_in(customer, earlier, vouched=True)


def _vouched_customer(token: str) -> Customer:
    try:
        # `iat` is not checked, because the shop's clock may be ahead of this one.
        claims = jwt.decode(token, signing_secret(), ["HS256"], {"require": ["exp", "email"], "verify_iat": False})
    except jwt.ExpiredSignatureError:
        raise Forbidden(_("Your sign-in has expired. Reload the shop's page to sign in again.")) from None
    except jwt.InvalidTokenError as error:
        raise _not_accepted(str(error)) from None
    if int(claims["exp"]) > (timezone.now() + LONGEST_LIFE).timestamp():
        raise _not_accepted("exp must be in seconds, and at most 30 days ahead")
    customer, name = customer_for(str(claims["email"])), claims.get("name")
    if isinstance(name, str) and not customer.name:
        customer.name = storable(name)[:255]
        customer.save(update_fields=["name"])
    return customer


def _not_accepted(why: str) -> Forbidden:
    return Forbidden(_("The shop's sign-in could not be accepted (%(why)s).") % {"why": why})
