from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tickets.models.conversation import Conversation


class Trace(models.Model):
    """How the assistant dealt with one of the customer's messages."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="traces", db_index=False)
    seq = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    intent = models.CharField(max_length=40, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    mood = models.CharField(max_length=10, blank=True)
    # In order: {"node", "ms", "tools": [...]}.
    steps = models.JSONField(default=list)
    ms = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["conversation", "seq"], name="one_trace_per_message")]

    def __str__(self) -> str:
        return f"#{self.conversation_id}/{self.seq}"


class Correction(models.Model):
    """What a message really asked for, as staff said. The shop's classifier learns from these."""

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, null=True, editable=False, related_name="corrections"
    )
    text = models.TextField(_("message"))
    intent = models.CharField(_("intent"), max_length=40)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    class Meta:
        verbose_name = _("learned example")
        verbose_name_plural = _("learned examples")

    def __str__(self) -> str:
        return self.text[:80]
