"""The Django admin: the shop's records and the owner's settings."""

from console.admin import inbox  # noqa: F401
