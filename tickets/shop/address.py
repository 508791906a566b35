from typing import Annotated, Any

from babel import Locale
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, field_validator, model_serializer

from tickets.shop.errors import Refusal
from tickets.shop.text import Text

COUNTRIES = frozenset(code for code in map(str, Locale("en").territories) if code.isalpha())

Part = Annotated[Text, Field(max_length=255)]


class Address(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    line1: Part = ""
    line2: Part = ""
    city: Part = ""
    region: Part = ""
    postcode: Part = ""
    country: Part = ""
    name: Part = ""
    phone: Part = ""

    @field_validator("country")
    @classmethod
    def _upper_case(cls, country: str) -> str:
        return country.upper()

    @model_serializer(mode="wrap")
    def _whole_place(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """The six parts of the place are always there; the recipient only when known."""
        return {part: value for part, value in self if value or part not in ("name", "phone")}

    def require_deliverable(self) -> None:
        if not self.line1 or not self.city:
            raise Refusal(_("The address needs a street and a city."))
        if self.country not in COUNTRIES:
            raise Refusal(_("The address needs a two-letter country code, such as US or CN."))

    def __str__(self) -> str:
        if self.country == "CN" and not self.line1.isascii():
            region = "" if self.region == self.city else self.region
            place = [f"{region}{self.city}{self.line1}{self.line2}", self.postcode]
            return " ".join(filter(None, [*place, self.name, self.phone]))
        place = [self.line1, self.line2, self.city, f"{self.region} {self.postcode}".strip(), self.country]
        return ", ".join(filter(None, [self.name, *place, self.phone]))
