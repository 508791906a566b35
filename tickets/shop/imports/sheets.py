"""The cells of a CSV or xlsx file, as text, in rows numbered as a spreadsheet shows them."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

import chardet
from django.utils.translation import gettext as _
from openpyxl import load_workbook

from tickets.shop.errors import Refusal

MB = 2**20
MAX_FILE = 500 * MB
MAX_UNPACKED = 1000 * MB
MAX_PART = 100 * MB  # Every part of a workbook but its sheets is held in memory.
MAX_PACKING = 100  # Real workbooks unpack to 10 or 20 times their size.
MAX_SHEETS = 50
MAX_ROWS = 2_000_000
MAX_CELL = 1_000_000
MAX_LINE = 4 * MB
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]

Cells = Iterator[tuple[int, list[str]]]
Sheet = Callable[[], Cells]

csv.field_size_limit(MAX_CELL)
warnings.filterwarnings("ignore", module="openpyxl")  # It warns about styles and extensions, which are not read.


class BadFile(Refusal):
    def __init__(self, name: str, why: str, row: int | None = None) -> None:
        place = _("%(file)s, row %(row)s") % {"file": name, "row": row} if row else name
        super().__init__(f"{place}: {why}")


def require_size(name: str, size: int) -> None:
    if size > MAX_FILE:
        raise BadFile(name, _("The file is larger than %(limit)s MB. Split it.") % {"limit": MAX_FILE // MB})


def sheets_in(path: Path, name: str) -> dict[str, list[Sheet]]:
    """The ways to read each sheet, by its name. A CSV file is one sheet, with a reading for each separator."""
    if not path.is_file():
        raise BadFile(name, _("There is no such file."))
    require_size(name, path.stat().st_size)
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise BadFile(name, str(error.strerror)) from None
    if start == b"\xd0\xcf\x11\xe0":
        raise BadFile(name, _("This is an old or password-protected Excel file. Save it as xlsx or CSV."))
    if start == b"PK\x03\x04":
        titles = _sheet_titles(path, name)
        labels = [f"{name} [{title}]" for title in titles] if len(titles) > 1 else [name] * len(titles)
        return {label: [partial(_xlsx_rows, path, label, title)] for label, title in zip(labels, titles, strict=True)}
    encoding = _encoding(path, name)
    return {name: [partial(_csv_rows, path, name, encoding, separator) for separator in ",;\t|"]}


def _encoding(path: Path, name: str) -> str:
    encoding = chardet.detect(_telling_bytes(path), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise BadFile(name, _("This is not a CSV or xlsx file that can be read. Save it as “CSV UTF-8”."))
    return encoding


def _telling_bytes(path: Path) -> bytes:
    """Distinct cells that are not plain ASCII: a few Chinese names would drown among SKUs and prices."""
    cells: dict[bytes, None] = {}
    with path.open("rb") as file:
        if b"\0" in (start := file.read(4096)):
            return start  # UTF-16 cannot be cut at single bytes.
        file.seek(0)
        lines = (line for line in iter(partial(file.readline, MAX_LINE), b"") if not line.isascii())
        for line in islice(lines, 1000):
            cells |= dict.fromkeys(cell for cell in re.split(rb'[,;"\t\r\n]', line) if not cell.isascii())
    return b" ".join(cells)


def _lines(file: IO[str]) -> Iterator[str]:
    for line in iter(partial(file.readline, MAX_LINE), ""):
        if len(line) == MAX_LINE:
            raise csv.Error("line larger than limit")
        yield line.replace("\0", "").lstrip("\ufeff")


def _csv_rows(path: Path, name: str, encoding: str, separator: str) -> Cells:
    number = 0
    with path.open(encoding=encoding, newline="") as file:
        try:
            rows = csv.reader(_lines(file), delimiter=separator, skipinitialspace=True, strict=True)
            for number, cells in enumerate(rows, 1):
                yield number, cells
        except csv.Error as error:
            unclosed = _("A quotation mark is not closed, or has text after it.")
            raise too_long(name, number + 1) if "limit" in str(error) else BadFile(name, unclosed, number + 1) from None
        except UnicodeError:
            raise BadFile(name, _("The file mixes text encodings. Save it as “CSV UTF-8”.")) from None


def too_long(name: str, row: int) -> BadFile:
    why = _("A cell holds more than %(limit)s characters. Is a quotation mark left open?")
    return BadFile(name, why % {"limit": f"{MAX_CELL:,}"}, row)


def _damaged(name: str) -> BadFile:
    return BadFile(name, _("This is not an xlsx workbook, or it is damaged. If it is a zip archive, unpack it first."))


def _sheet_titles(path: Path, name: str) -> list[str]:
    try:
        _require_modest_packing(path, name)
        with path.open("rb") as file, closing(load_workbook(file, read_only=True, keep_links=False)) as book:
            return [sheet.title for sheet in islice(book.worksheets, MAX_SHEETS) if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # A damaged workbook fails with any error of the zip, XML and workbook readers.
        raise _damaged(name) from error


def _require_modest_packing(path: Path, name: str) -> None:
    with ZipFile(path) as archive:
        parts = archive.infolist()
    allowed = min(MAX_UNPACKED, max(10 * MB, MAX_PACKING * path.stat().st_size))
    held = sum(part.file_size for part in parts if "worksheets/" not in part.filename and "media/" not in part.filename)
    if sum(part.file_size for part in parts) > allowed or held > MAX_PART:
        raise BadFile(name, _("The workbook unpacks to more than can be read. Save it as CSV."))
    if sum(part.filename.startswith("xl/worksheets/sheet") for part in parts) > MAX_SHEETS:
        raise BadFile(name, _("The workbook has more than %(limit)s sheets.") % {"limit": MAX_SHEETS})


def _xlsx_rows(path: Path, name: str, title: str) -> Cells:
    try:
        with path.open("rb") as file, closing(load_workbook(file, True, data_only=True, keep_links=False)) as book:
            sheet: Any = book[title]
            sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
            for number, row in enumerate(sheet.iter_rows(), 1):
                cells = [_cell_text(cell) for cell in row]
                if max(map(len, cells), default=0) > MAX_CELL:
                    raise too_long(name, number)
                yield number, cells
    except Refusal:
        raise
    except Exception as error:
        raise _damaged(name) from error


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "")
    if type(value) not in (int, float):
        return str(value)
    if "%" in cell.number_format:
        return f"{value * 100:.15G}%"  # A discount of 10% must not pass for ten cents.
    # Excel keeps 15 digits. Beyond them lies noise or, in a long number, loss, which then shows as 1.2E+15.
    digits = f"{value:.15G}"
    return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
