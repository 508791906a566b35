import uuid
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tickets.models.conversation import Message


class Attachment(models.Model):
    """A photo or PDF from a customer. Link to `get_absolute_url`, which checks who is asking, never to the file."""

    key = models.UUIDField(unique=True, default=uuid.uuid4)
    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    file = models.FileField(upload_to="attachments/%Y/%m")
    name = models.CharField(max_length=255)
    content_type = models.CharField(max_length=40)
    size = models.PositiveIntegerField()
    # Empty for a PDF.
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        verbose_name = _("attachment")
        verbose_name_plural = _("attachments")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("chat:attachment", args=[self.key])

    @property
    def is_image(self) -> bool:
        return self.content_type.startswith("image/")

    def as_json(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("name", "content_type", "size", "width", "height")}
        return facts | {"url": self.get_absolute_url()}


class DiscardedFile(models.Model):
    """An attachment's file that has yet to be deleted from storage."""

    name = models.CharField(max_length=255)

    def __str__(self) -> str:
        return self.name
