from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tickets.models.staff import Role, Staff


class Invitation(models.Model):
    """An account that someone may claim with a link, of which only the digest is stored."""

    email = models.EmailField(_("email"), unique=True)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.AGENT)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["email"]

    def __str__(self) -> str:
        return self.email

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()
