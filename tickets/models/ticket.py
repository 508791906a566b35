from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tickets.models.conversation import Conversation
from tickets.models.staff import Role, Staff


class Ticket(models.Model):
    """A conversation that needs a person."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("ticket", "Open")
        WAITING = "waiting", pgettext_lazy("ticket", "Waiting for the customer")
        SNOOZED = "snoozed", pgettext_lazy("ticket", "Snoozed")
        CLOSED = "closed", pgettext_lazy("ticket", "Closed")

    class Reason(models.TextChoices):
        ASKED = "asked", _("Asked for a person")
        ANGRY = "angry", _("Angry customer")
        NOT_UNDERSTOOD = "not_understood", _("Not understood")
        NO_ANSWER = "no_answer", _("No answer known")
        FAULT = "fault", _("Assistant failed or timed out")
        ASSISTANT_OFF = "assistant_off", _("Assistant is off")
        TAKEN_OVER = "taken_over", _("Taken over by staff")
        REQUEST_EXPIRED = "request_expired", _("Request expired")
        REQUEST_FAILED = "request_failed", _("Request failed")
        REFUND_FAILED = "refund_failed", _("Refund failed")
        INSTRUCTIONS = "instructions", _("Needs return or payment instructions")

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True, related_name="ticket")
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OPEN)
    reason = models.CharField(_("reason"), max_length=20, choices=Reason)
    summary = models.TextField(_("summary"), blank=True)
    assignee = models.ForeignKey(Staff, models.SET_NULL, null=True, blank=True, related_name="tickets")
    opened_at = models.DateTimeField(_("opened"), default=timezone.now)

    class Meta:
        verbose_name = _("ticket")
        verbose_name_plural = _("tickets")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Alert(models.Model):
    """A call for staff's attention."""

    class Kind(models.TextChoices):
        APPROVAL = "approval", _("A request is waiting")
        REMINDER = "reminder", _("A request is still waiting")
        ESCALATION = "escalation", _("A request has waited too long")
        HANDOFF = "handoff", _("A customer needs a person")

    kind = models.CharField(max_length=20, choices=Kind)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="alerts")
    approval = models.ForeignKey("tickets.Approval", models.CASCADE, null=True, blank=True, related_name="alerts")
    # It is for one person if one is named, and otherwise for everyone of this role or higher.
    staff = models.ForeignKey(Staff, models.CASCADE, null=True, blank=True, related_name="alerts")
    role = models.CharField(max_length=10, choices=Role, default=Role.AGENT)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.get_kind_display()
