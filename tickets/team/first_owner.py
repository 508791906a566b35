"""A new desk has no accounts. Whoever can read what it prints at its start may make the first."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse
from django.utils.translation import gettext as _

from tickets.actors import Actor
from tickets.audit import record_setting
from tickets.links import full_link
from tickets.models import Role, Staff
from tickets.shop.errors import NotFound
from tickets.team.members import add_member, has_owner, locked_team

VALID_FOR = timedelta(days=1)


def owner_link() -> str:
    return full_link(reverse("first_owner", args=[signing.dumps("owner", salt=__name__)]))


def check_owner_link(secret: str) -> None:
    """A desk never loses its last owner, so every such link dies with the first use of any."""
    if has_owner():
        raise NotFound(_("This desk already has an owner, so the link no longer works."))
    try:
        signing.loads(secret, salt=__name__, max_age=VALID_FOR)
    except signing.BadSignature:
        raise NotFound(_("This link is incomplete or has expired. Start Handoff again for a new one.")) from None


def create_owner(secret: str, email: str, name: str, password: str, shop_settings: dict[str, str]) -> Staff:
    with locked_team() as shop:
        check_owner_link(secret)
        owner = add_member(email, name, Role.OWNER, password)
        for field, value in shop_settings.items():
            setattr(shop, field, value)
        shop.save()
        record_setting(Actor.of(owner), "shop settings", **shop_settings)
    return owner
