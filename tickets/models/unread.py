from django.db import models

from tickets.models.conversation import Message


class Unread(models.Model):
    """A message that goes to the customer by email unless they have seen it by `due_at`."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"unread message {self.pk}"
