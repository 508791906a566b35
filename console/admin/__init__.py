"""The Django admin: the shop's records and the owner's settings."""
