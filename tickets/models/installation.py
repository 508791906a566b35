from django.db import models


class Installation(models.Model):
    """The one row of what every host of a desk has to agree on."""

    key_digest = models.CharField(max_length=64, blank=True)
    # A file that the first process put in its storage, and that the others should find in theirs.
    storage_marker = models.CharField(max_length=100, blank=True)
    # Where links point without HANDOFF_URL.
    port = models.PositiveIntegerField(default=8000)

    def __str__(self) -> str:
        return "installation"
