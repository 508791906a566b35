import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tickets.models.staff import Staff
from tickets.shop.imports.summary import Summary


class Upload(models.Model):
    """Files of products and orders that an owner has sent, on their way from preview to import."""

    class Status(models.TextChoices):
        CHECKING = "checking", pgettext_lazy("upload", "Checking")
        READY = "ready", pgettext_lazy("upload", "Ready to import")
        IMPORTING = "importing", pgettext_lazy("upload", "Importing")
        DONE = "done", pgettext_lazy("upload", "Imported")
        REFUSED = "refused", pgettext_lazy("upload", "Refused")
        FAILED = "failed", pgettext_lazy("upload", "Stopped")
        DISCARDED = "discarded", pgettext_lazy("upload", "Discarded")

    key = models.UUIDField(unique=True, default=uuid.uuid4)
    staff = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    language = models.CharField(max_length=10)
    names = models.JSONField(default=list)
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING)
    # Batches dealt with, stored in the same transaction as the last of them, so that a new worker can go on from there.
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    facts = models.JSONField(default=dict)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return ", ".join(self.names)

    @property
    def stored_names(self) -> list[str]:
        """Where its files are in storage, which the worker that reads them may reach from another host."""
        return [f"imports/{self.key.hex}-{position}" for position in range(len(self.names))]

    @property
    def summary(self) -> Summary:
        return Summary.model_validate(self.facts)

    @property
    def is_running(self) -> bool:
        return self.status in (self.Status.CHECKING, self.Status.IMPORTING)
