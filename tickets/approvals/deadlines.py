"""When nobody decides: a reminder, an escalation, then expiry with a ticket. Silence never approves."""

from datetime import timedelta

from django.utils import timezone

from tickets.actors import SYSTEM
from tickets.alerts import alert_staff
from tickets.approvals.policy import next_chase
from tickets.approvals.states import Status, locked_approval, move
from tickets.audit import Event
from tickets.handoff import open_ticket
from tickets.models import Alert, Approval, Policy, Role, Ticket

# After downtime several steps can be due at once. Staff still get this long to act on each.
GRACE = timedelta(hours=1)

STEPS = (
    (Event.REMINDED, Alert.Kind.REMINDER, Role.AGENT),
    (Event.ESCALATED, Alert.Kind.ESCALATION, Role.SUPERVISOR),
)


def chase_requests() -> None:
    overdue = Approval.objects.filter(status=Status.PENDING, due_at__lte=timezone.now())
    for approval_id in overdue.values_list("pk", flat=True)[:100]:
        with locked_approval(approval_id) as approval:
            if overdue.filter(pk=approval_id).exists():
                _chase(approval)


def _chase(approval: Approval) -> None:
    if approval.restored:  # Expiry would tell the customer that nothing has changed, which nobody knows.
        Approval.objects.filter(pk=approval.pk).update(due_at=None)
        return
    if approval.chased >= len(STEPS):
        move(approval, Status.EXPIRED, Event.EXPIRED, SYSTEM)
        open_ticket(approval.conversation, Ticket.Reason.REQUEST_EXPIRED, str(approval))
        return
    event, kind, role = STEPS[approval.chased]
    due_at = max(next_chase(approval.created_at, approval.chased + 1, Policy.load()), timezone.now() + GRACE)
    move(approval, Status.PENDING, event, SYSTEM, chased=approval.chased + 1, due_at=due_at)
    alert_staff(kind, approval.conversation, approval=approval, role=role)
