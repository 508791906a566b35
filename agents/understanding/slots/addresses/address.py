import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from ..text import Span
from .places import ABBREVIATIONS


@dataclass(frozen=True)
class Address:
    """What the customer gave. A part that they left out is empty."""

    line1: str = ""
    line2: str = ""
    city: str = ""
    region: str = ""
    postcode: str = ""
    country: str = ""
    name: str = ""
    phone: str = ""

    @property
    def missing(self) -> tuple[str, ...]:
        """The parts that a parcel still needs."""
        needed = ["line1", "city"]
        needed += ["region"] if self.country in ("US", "CA", "AU") else []
        needed += ["postcode"] if self.country not in ("CN", "IE") else []
        return tuple(part for part in needed if not getattr(self, part))

    @property
    def contact_only(self) -> bool:
        """Whether only the recipient or the phone is given, so that the rest stays as it is."""
        return not (self.line1 or self.line2 or self.city or self.region or self.postcode)

    def given(self) -> dict[str, str]:
        return {part: value for part, value in asdict(self).items() if value}

    def updated(self, later: "Address") -> "Address":
        return replace(self, **later.given())

    def as_on_file(self, known: Iterable["Address"]) -> "Address":
        """Take the spelling of an address of the customer's that differs only by case or "Ave" for "Avenue"."""
        for other in known:
            if other._place() == self._place():
                return replace(self, line1=other.line1, line2=other.line2, city=other.city)
        return self

    @property
    def place(self) -> "Address":
        return replace(self, name="", phone="")

    def is_part_of(self, other: "Address") -> bool:
        """Whether this gives the street and number of a fuller address, and nothing that disagrees with it."""
        given = self.place.given()
        return "line1" in given and all(_words(value) == _words(getattr(other, part)) for part, value in given.items())

    def _place(self) -> list[str]:
        return _words(f"{self.line1} {self.line2} {self.city} {self.postcode}")


def _words(text: str) -> list[str]:
    return [ABBREVIATIONS.get(word, word) for word in re.findall(r"\w+", text.lower())]


Located = tuple[Span, Address]
