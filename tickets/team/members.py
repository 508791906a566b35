from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from tickets import events
from tickets.actors import Actor
from tickets.audit import record_setting
from tickets.models import Invitation, Role, Staff, Ticket
from tickets.shop.errors import NotFound, Refusal
from tickets.shop.models import Shop


@contextmanager
def locked_team() -> Iterator[Shop]:
    """Changes to the team take turns on the shop's row, so that two at once cannot leave no owner, or two firsts."""
    with transaction.atomic():
        yield Shop.objects.select_for_update().get_or_create(pk=1)[0]


def has_owner() -> bool:
    return Staff.objects.filter(role=Role.OWNER, is_active=True).exists()


def add_member(email: str, name: str, role: str, password: str) -> Staff:
    staff = Staff(email=email, name=name, role=role)
    staff.clean()
    if Staff.objects.filter(email=staff.email).exists():
        raise already_a_member(staff.email)
    staff.set_password(password)
    staff.save()
    record_setting(Actor.of(staff), "staff", staff=staff.email, change="joined", role=role)
    return staff


def already_a_member(email: str) -> Refusal:
    return Refusal(_("%(email)s already has an account.") % {"email": email})


@transaction.atomic
def rename(staff: Staff, name: str) -> None:
    if staff.name != name:
        record_setting(Actor.of(staff), "staff", staff=staff.email, name=f"{staff.name} → {name}")
        staff.name = name
        staff.save(update_fields=["name"])


def change_role(staff_id: int, role: str, actor: Actor) -> Staff:
    if role not in Role.values:
        raise Refusal(_("There is no such role."))
    with _changing(staff_id) as staff:
        if staff.role != role:
            record_setting(actor, "staff", staff=staff.email, role=f"{staff.role} → {role}")
            staff.role = role
    return staff


def disable(staff_id: int, actor: Actor) -> Staff:
    """End their sessions for good, and put their tickets back where the others see them."""
    with _changing(staff_id) as staff:
        if staff.is_active:
            record_setting(actor, "staff", staff=staff.email, change="disabled")
            staff.is_active = False
            staff.sign_outs += 1
            Ticket.objects.filter(assignee=staff).exclude(status=Ticket.Status.CLOSED).update(assignee=None)
    return staff


def enable(staff_id: int, actor: Actor) -> Staff:
    with _changing(staff_id) as staff:
        if not staff.is_active:
            record_setting(actor, "staff", staff=staff.email, change="enabled")
            staff.is_active = True
    return staff


@contextmanager
def _changing(staff_id: int) -> Iterator[Staff]:
    with locked_team():
        staff = Staff.objects.filter(pk=staff_id).first()
        if staff is None:
            raise NotFound(_("There is no such member of staff."))
        yield staff
        staff.save(update_fields=["role", "is_active", "sign_outs"])
        if not has_owner():
            raise Refusal(_("The shop needs an owner. Make someone else an owner first."))
        if not (staff.is_active and staff.role == Role.OWNER):
            Invitation.objects.filter(invited_by=staff).delete()  # They may have kept the links.
        events.publish(events.STAFF, {"type": "team"})  # Each socket checks its session before it passes this on.
