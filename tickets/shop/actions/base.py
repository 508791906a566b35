import hashlib
import json
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar
from uuid import UUID

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from tickets.shop.actions.changes import change_order
from tickets.shop.errors import Refusal
from tickets.shop.models import Customer, Order
from tickets.shop.preview import Preview
from tickets.shop.text import Text

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Name = Annotated[Text, Field(max_length=255)]


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    sku: Name = ""
    quantity: int = Field(default=1, ge=1, le=10_000, strict=True)
    new_sku: Name = ""

    def as_request(self) -> dict[str, Any]:
        return {name: value for name, value in self if value}


Lines = Annotated[tuple[Line, ...], Field(max_length=250)]


class Action(BaseModel, ABC):
    """A typed request. Nothing here decides whether it is allowed to happen: that takes an approval."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ClassVar[str]
    label: ClassVar["StrOrPromise"]

    reason: Annotated[Text, Field(max_length=2000)] = ""

    @abstractmethod
    def plan(self, customer: Customer | None, order: Order | None) -> Preview:
        """Work out the change without making it, or raise a Refusal that says why it cannot be made."""

    @abstractmethod
    def carry_out(self, customer: Customer | None, order: Order | None, preview: Preview, key: UUID) -> Order | None:
        """Make the previewed change, inside the approval's transaction. Returns the order concerned."""

    def as_request(self) -> dict[str, Any]:
        request = {"kind": self.kind} | self.model_dump(mode="json", exclude_defaults=True)
        if lines := getattr(self, "lines", ()):
            request["lines"] = [line.as_request() for line in lines]
        return request

    @property
    def fingerprint(self) -> str:
        """The same for two requests that ask for the same thing, whatever reason they give."""
        request = self.as_request() | {"reason": ""}
        request["lines"] = sorted(json.dumps(line) for line in request.get("lines", ()))
        return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


class OrderAction(Action):
    """A change to an order that exists. A new kind writes `preview` and, if it needs them, `check` and `apply`."""

    order: Name

    def check(self, order: Order) -> None:
        """Raise a Refusal if the order is in no state for this kind of change."""
        if order.status == Order.Status.CANCELLED:
            raise Refusal(_("Order %(order)s is already cancelled.") % {"order": order})

    @abstractmethod
    def preview(self, order: Order) -> Preview: ...

    def apply(self, order: Order, preview: Preview, key: UUID) -> None:
        change_order(order, preview, key)

    def plan(self, customer: Customer | None, order: Order | None) -> Preview:
        assert order is not None
        self.check(order)
        return self.preview(order)

    def carry_out(self, customer: Customer | None, order: Order | None, preview: Preview, key: UUID) -> Order:
        assert order is not None
        self.apply(order, preview, key)
        return order
