"""What every part of the API shares: who is calling, and how bodies and lists look."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.parser import Parser
from ninja.security import HttpBearer
from pydantic import BaseModel
from pydantic_core import from_json

from tickets.actors import Actor
from tickets.models.token import Scope
from tickets.shop.errors import Forbidden, Refusal, name_json_fault
from tickets.tokens import find_token

T = TypeVar("T")
M = TypeVar("M", bound=Model)


class TokenAuth(HttpBearer):
    """Admits a token with any of these scopes. With none named, a GET needs `read` and anything else `write`."""

    def __init__(self, *scopes: Scope) -> None:
        super().__init__()
        self.scopes = scopes

    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        found = find_token(token)
        if found is None:
            return None
        enough = self.scopes or (Scope.READ if request.method == "GET" else Scope.WRITE,)
        if set(enough).isdisjoint(found.scopes):
            raise Forbidden(f"This call needs a token with the scope “{enough[0]}”.")
        return Actor.of(found)


class TextParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        """Unlike the standard library's, this parser limits nesting, and takes neither NaN nor broken Unicode."""
        try:
            body = from_json(request.body, allow_inf_nan=False)
        except ValueError as error:
            raise Refusal(f"The body is not valid JSON: {name_json_fault(str(error))}.") from error
        if not isinstance(body, dict):
            raise Refusal("The body must be a JSON object.")
        return body


def caller(request: HttpRequest) -> Actor:
    actor: Actor = request.auth  # type: ignore[attr-defined]
    return actor


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)


class Page(BaseModel, Generic[T]):
    items: list[T]
    count: int


def page_of(rows: QuerySet[M], paging: Paging, show: Callable[[M], T]) -> dict[str, Any]:
    return {"items": [show(row) for row in rows[paging.offset : paging.offset + paging.limit]], "count": rows.count()}
