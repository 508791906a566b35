"""Checking what a customer picked against what they were asked, and putting it in words for the transcript."""

from typing import Any

from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError

from tickets.shop.actions import Line
from tickets.shop.actions.base import Lines
from tickets.shop.address import Address
from tickets.shop.errors import Refusal, malformed
from tickets.shop.text import storable

LINES = TypeAdapter(Lines)

# Only the likeliest are offered for these, so another value is passed on to the assistant to look up.
OPEN_SLOTS = ("intent", "order", "variant")
# The answer to a `sign_in` question. Only the server gives it.
SIGNED_IN = "signed_in"


def read_choice(ask: dict[str, Any], choice: Any) -> tuple[Any, str]:
    """The choice as it is stored, and as it reads."""
    labels = {offered["value"]: offered["label"] for offered in ask["choices"]}
    if ask["slot"] == "sign_in" and choice == SIGNED_IN:
        raise Refusal(_("Please sign in first."))
    try:
        if ask["slot"] == "lines":
            return _read_lines(LINES.validate_python(choice), labels)
        if ask["slot"] == "address":
            address = Address.model_validate(choice)
            address.require_deliverable()
            return address.model_dump(), str(address)
    except ValidationError as error:
        raise malformed(error) from error
    if isinstance(choice, str) and (choice in labels or (ask["slot"] in OPEN_SLOTS and 0 < len(choice) <= 255)):
        return storable(choice), labels.get(choice, choice)
    raise Refusal(_("That is not one of the choices: %(choices)s.") % {"choices": ", ".join(labels)})


def _read_lines(lines: tuple[Line, ...], labels: dict[str, str]) -> tuple[Any, str]:
    if not lines or not all(line.sku for line in lines):
        raise Refusal(_("Choose at least one item, each with a sku."))
    words = ", ".join(f"{line.quantity} × {labels.get(line.sku, line.sku)}" for line in lines)
    return [{"sku": line.sku, "quantity": line.quantity} for line in lines], words
