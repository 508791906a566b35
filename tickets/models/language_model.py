from django.db import models

from tickets.models.conversation import Conversation


class ModelUsage(models.Model):
    """What the language model was used for in one of the shop's days, in turns and outside them."""

    day = models.DateField(primary_key=True)
    calls = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.day)


class Recap(models.Model):
    """The early part of a long conversation, as the model summarised it. Only prompts use it."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True, related_name="recap")
    through_seq = models.PositiveIntegerField()
    text = models.TextField()

    def __str__(self) -> str:
        return f"#{self.pk}/{self.through_seq}"
