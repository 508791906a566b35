from tickets import events
from tickets.models import Alert, Approval, Conversation, Role, Staff


def alert_staff(
    kind: Alert.Kind,
    conversation: Conversation,
    *,
    approval: Approval | None = None,
    staff: Staff | None = None,
    role: str = Role.AGENT,
) -> None:
    alert = Alert.objects.create(kind=kind, conversation=conversation, approval=approval, staff=staff, role=role)
    events.publish(
        events.STAFF,
        {
            "type": "alert",
            "id": alert.pk,
            "kind": str(kind),
            "conversation": conversation.pk,
            "approval": alert.approval_id,
            "staff": alert.staff_id,
            "role": str(role),
        },
    )
