"""Find the table in a file by its header, and read its rows by field name."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from tickets.shop.imports.sheets import MAX_ROWS, BadFile, Sheet, sheets_in

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

HEADER_ROWS = 30
MAX_COLUMNS = 2000


def plain(heading: str) -> str:
    """A heading or keyword without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading[:200]).casefold())


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of table. `columns` gives each field's other headings, separated by commas."""

    label: "StrOrPromise"
    columns: Mapping[str, str]
    required: tuple[str, ...]
    # Another program's export has only its own headings: the fields' names are not among them.
    foreign: bool = False

    def headings(self, field: str) -> list[str]:
        others = [heading for heading in self.columns[field].split(",") if heading]
        return others if self.foreign else [field, *others]

    @cached_property
    def fields(self) -> dict[str, tuple[int, str]]:
        """The field that each heading names, and the heading's rank among those for that field."""
        return {
            plain(heading): (rank, field) for field in self.columns for rank, heading in enumerate(self.headings(field))
        }

    def positions(self, header: list[str]) -> dict[str, int]:
        known = [(*self.fields[name], at) for at, name in enumerate(map(plain, header)) if name in self.fields]
        return {field: at for _rank, field, at in sorted(known, reverse=True)}


class Row(dict[str, str]):
    """A row's cells by field. One that is blank, or has no column, reads as an empty string."""

    __slots__ = ("number", "table")
    number: int
    table: "Table"

    def __missing__(self, field: str) -> str:
        return ""

    def fault(self, why: str, field: str = "") -> BadFile:
        if field:
            about = {"column": self.table.heading(field), "value": self[field][:60], "why": why}
            why = (
                _("%(column)s is “%(value)s”. %(why)s") if self[field] else _("%(column)s is empty. %(why)s")
            ) % about
        return BadFile(self.table.name, why.strip(), self.number)


@dataclass(frozen=True)
class Table:
    name: str
    layout: Layout
    sheet: Sheet
    header_row: int
    header: list[str]
    positions: dict[str, int]

    def has(self, field: str) -> bool:
        return field in self.positions

    def heading(self, field: str) -> str:
        return self.header[self.positions[field]].strip() if self.has(field) else field

    @property
    def missing(self) -> list[str]:
        return [self.layout.headings(field)[0] for field in self.layout.required if not self.has(field)]

    @property
    def ignored(self) -> list[str]:
        used = set(self.positions.values())
        return [heading.strip()[:60] for at, heading in enumerate(self.header) if heading.strip() and at not in used]

    def row(self, number: int, cells: Mapping[str, str]) -> Row:
        row = Row(cells)
        row.number, row.table = number, self
        return row

    def rows(self) -> Iterator[Row]:
        """Read the file afresh, leaving out blank rows and repeats of the header."""
        width = len(self.header)
        for number, cells in islice(self.sheet(), self.header_row, None):
            if number > MAX_ROWS:
                raise BadFile(self.name, _("The file has more than %(limit)s rows.") % {"limit": f"{MAX_ROWS:,}"})
            if not any(cells) or cells == self.header:
                continue
            if "".join(cells[width:]).strip():
                why = _("This row has more cells than the header. Put quotation marks around values that hold commas.")
                raise BadFile(self.name, why, number)
            cells += [""] * (width - len(cells))
            if found := {field: value for field, at in self.positions.items() if (value := cells[at].strip())}:
                yield self.row(number, found)


def read_tables(path: Path, layouts: Sequence[Layout], name: str = "") -> list[Table]:
    """The table of a CSV file, or of each sheet of a workbook that has one. `name` is what messages call the file."""
    name = name or path.name
    nearest = [
        table
        for label, readings in sheets_in(path, name).items()
        if (table := max(_candidates(label, readings, layouts), key=_fit, default=None))
    ]
    if tables := [table for table in nearest if not table.missing]:
        # A sheet of notes is passed over, but not one that is a column short of being a table.
        for table in nearest:
            if not table.missing or len(table.positions) > len(table.layout.required):
                _require_sound_header(table)
        return tables
    if nearest and len((best := max(nearest, key=_fit)).positions) > 1:
        _require_sound_header(best)
    needs = "; ".join(f"{one.label}: {', '.join(one.headings(field)[0] for field in one.required)}" for one in layouts)
    raise BadFile(name, _("No header row was recognised. These columns are needed. %(needs)s.") % {"needs": needs})


def _candidates(name: str, readings: list[Sheet], layouts: Sequence[Layout]) -> Iterator[Table]:
    for sheet in readings:
        # The wrong separator trips over quotation marks. Faults of the right one are met again when rows are read.
        with suppress(BadFile):
            for number, cells in islice(sheet(), HEADER_ROWS):
                if len(cells) <= MAX_COLUMNS:
                    yield from (
                        Table(name, layout, sheet, number, cells, layout.positions(cells)) for layout in layouts
                    )


def _fit(table: Table) -> tuple[int, int]:
    # Most recognised columns first: orders that lack their number must not pass for a list of products.
    return len(table.positions) - len(table.missing), -len(table.missing)


def _require_sound_header(table: Table) -> None:
    if table.missing:
        about = {"layout": table.layout.label, "columns": ", ".join(table.missing)}
        why = _("This looks like “%(layout)s”, but these columns are missing: %(columns)s.") % about
        raise BadFile(table.name, why, table.header_row)
    headings = [plain(heading) for heading in table.header]
    for field, at in table.positions.items():
        if headings.count(headings[at]) > 1:
            why = _("Two columns are headed “%(column)s”. Remove one.") % {"column": table.heading(field)}
            raise BadFile(table.name, why, table.header_row)
