"""API tokens. Only their digests are stored."""

import hashlib
import secrets

from tickets.models import ApiToken


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(name: str) -> str:
    secret = f"hf_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(name=name, digest=digest(secret))
    return secret


def find_token(secret: str) -> ApiToken | None:
    return ApiToken.objects.filter(digest=digest(secret), revoked_at=None).first()
