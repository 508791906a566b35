from django.db import models
from django.utils import timezone

from tickets.shop.models import Customer


class ChatSession(models.Model):
    """One browser's right to a customer's conversations, or to those that it began as a visitor."""

    digest = models.CharField(max_length=64, unique=True)
    customer = models.ForeignKey(Customer, models.CASCADE, null=True, blank=True, related_name="chat_sessions")
    # Whether the shop's site said who this is, rather than a code sent by email.
    vouched = models.BooleanField(default=False)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"chat session {self.pk}"


class SignInCode(models.Model):
    """The code that a visitor has yet to type. One is kept for an unknown address too, but never sent."""

    session = models.OneToOneField(ChatSession, models.CASCADE, primary_key=True, related_name="code")
    customer = models.ForeignKey(Customer, models.CASCADE, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64)
    tries_left = models.PositiveSmallIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"code for chat session {self.pk}"


class Allowance(models.Model):
    """How much of a rate limit someone has used, where every process can see it."""

    key = models.CharField(max_length=64, primary_key=True)
    # When the allowance is full again.
    rested_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
