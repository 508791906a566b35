"""What the inbox's addresses and buttons send, checked."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from tickets.handoff import close_ticket
from tickets.inbox import triage
from tickets.inbox.assignment import assign_in_turn, assign_ticket
from tickets.models import Staff, Ticket
from tickets.shop.errors import Refusal, name_faults

MORNING = time(9)


def checked(field: forms.Field, data: QueryDict, name: str) -> Any:
    try:
        return field.clean(field.widget.value_from_datadict(data, {}, name))
    except forms.ValidationError as error:
        raise Refusal(name_faults(([name], why) for why in error.messages)) from error


def number(data: QueryDict, name: str, default: int | None = None) -> int:
    found: int | None = checked(
        forms.IntegerField(min_value=0, max_value=2**31 - 1, required=default is None), data, name
    )
    return (default or 0) if found is None else found


def chosen_tickets(data: QueryDict) -> list[int]:
    return [number(QueryDict.fromkeys(["ticket"], typed), "ticket") for typed in dict.fromkeys(data.getlist("ticket"))]


def triage_action(data: QueryDict, staff: Staff) -> Callable[[int], None]:
    """What to do to each chosen ticket. The button that was pressed says, by its name."""
    if "status" in data:
        moves: dict[str, Callable[[int], None]] = {
            Ticket.Status.OPEN: partial(triage.reopen_ticket, staff=staff),
            Ticket.Status.WAITING: triage.wait_for_customer,
            Ticket.Status.CLOSED: partial(close_ticket, staff=staff),
        }
        return moves[checked(forms.ChoiceField(choices=[(move, move) for move in moves]), data, "status")]
    if data.get("assignee") == "next":
        return partial(assign_in_turn, by=staff)
    if "assignee" in data:
        assignee = checked(forms.ModelChoiceField(Staff.objects.all(), required=False), data, "assignee")
        return partial(assign_ticket, assignee=assignee, by=staff)
    if "priority" in data:
        priority = checked(forms.TypedChoiceField(choices=Ticket.Priority, coerce=int), data, "priority")
        return partial(triage.set_priority, priority=priority)
    if "until" in data:
        until = _snooze_presets().get(str(data["until"])) or checked(forms.DateTimeField(), data, "until")
        return partial(triage.snooze_ticket, until=until, staff=staff)
    if "tag" in data:
        return partial(triage.tag_ticket, name=str(data["tag"]))
    if "untag" in data:
        return partial(triage.untag_ticket, name=checked(forms.CharField(), data, "untag"))
    raise Refusal(_("Choose what to do with the tickets."))


def _snooze_presets() -> dict[str, datetime]:
    morning = datetime.combine(timezone.localdate(), MORNING, timezone.get_current_timezone())
    return {
        "hour": timezone.now() + timedelta(hours=1),
        "tomorrow": morning + timedelta(days=1),
        "monday": morning + timedelta(days=7 - morning.weekday()),
    }
