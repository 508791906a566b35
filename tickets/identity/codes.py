"""Signing in with a six-digit code sent by email. Nothing here tells a known address from an unknown one."""

import secrets
import unicodedata
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from tickets.allowances import Rate
from tickets.identity.sessions import sign_in
from tickets.mail import mail_is_set_up, send_mail_later
from tickets.models import ChatSession, SignInCode
from tickets.shop.customers import tidy_email
from tickets.shop.errors import Forbidden, Refusal, TooFast
from tickets.shop.models import Customer, Shop

LIFETIME = timedelta(minutes=10)
TRIES = 3
CODES_TO_AN_ADDRESS = Rate("codes to an address", burst=5, pace=timedelta(minutes=20))
CODES_FOR_A_SESSION = Rate("codes for a session", burst=10, pace=timedelta(minutes=5))
CODES_FOR_A_CLIENT = Rate("codes for a client", burst=200, pace=timedelta(seconds=10))


def send_code(session: ChatSession, typed_email: str, client: str) -> None:
    """The code works only in the session that asked for it, and replaces any earlier one."""
    if not mail_is_set_up():
        raise Refusal(_("Signing in by email is not available here."))
    email, code = tidy_email(typed_email), f"{secrets.randbelow(10**6):06}"
    with transaction.atomic():
        shares = {CODES_FOR_A_SESSION: session.digest, CODES_FOR_A_CLIENT: client, CODES_TO_AN_ADDRESS: email}
        if not all(rate.allows(who) for rate, who in shares.items()):
            raise TooFast(_("Too many codes have been asked for. Please try again later."))
        customer, (subject, body) = Customer.objects.filter(email=email).first(), _letter(code)
        fresh = {"digest": _digest(session, code), "tries_left": TRIES, "expires_at": timezone.now() + LIFETIME}
        SignInCode.objects.update_or_create(session=session, defaults=fresh | {"customer": customer})
        if customer:
            send_mail_later(email, subject, body, within=LIFETIME)


def sign_in_with_code(session: ChatSession, typed_code: str) -> tuple[ChatSession, str]:
    current = SignInCode.objects.filter(session=session, expires_at__gt=timezone.now())
    # The try is spent before the code is looked at, so guesses sent together get no more than three.
    if not current.filter(tries_left__gt=0).update(tries_left=F("tries_left") - 1):
        raise Forbidden(_("That code can no longer be used. Please ask for a new one."))
    digits = "".join(unicodedata.normalize("NFKC", typed_code).split())  # Chinese keyboards type full-width digits.
    right = current.filter(digest=_digest(session, digits)).select_related("customer").first()
    if not (right and right.customer):
        raise Forbidden(_("That code is not right. Please check it and try again."))
    return sign_in(right.customer, session, vouched=False)


def _digest(session: ChatSession, code: str) -> str:
    return salted_hmac("sign-in code", f"{session.digest}:{code}", algorithm="sha256").hexdigest()


def _letter(code: str) -> tuple[str, str]:
    about = {"code": code, "shop": Shop.load().name or _("our shop")}
    return (
        _("Your code for the chat with %(shop)s") % about,
        _(
            "Your sign-in code is %(code)s.\n\nType it in the chat within 10 minutes, and share it with nobody. "
            "If you did not ask for it, you can ignore this email."
        )
        % about,
    )
