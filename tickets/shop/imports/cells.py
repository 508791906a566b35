"""Typed values from a table's cells. A value that cannot be read is refused with its row, column and fix."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, cached_property, lru_cache, partial
from typing import TypeVar

from babel import Locale
from babel.numbers import is_currency
from django.utils.translation import gettext as _

from tickets.shop.address import COUNTRIES
from tickets.shop.customers import tidy_email
from tickets.shop.errors import Refusal
from tickets.shop.imports.amounts import decimal_mark, parse_amount, parse_count
from tickets.shop.imports.dates import day_comes_first, parse_moment
from tickets.shop.imports.summary import Note, Summary
from tickets.shop.imports.tables import Row, Table, plain
from tickets.shop.models import Shop
from tickets.shop.money import exponent, to_minor

T = TypeVar("T")

AMOUNTS = ("price", "sale price", "refunded", "tax", "shipping", "discount", "subtotal", "total", "paid")
DATES = ("placed at", "shipped at", "delivered at", "expected on", "refunded at", "sale starts", "sale ends")
ROUNDED_BY_EXCEL = re.compile(r"(\d(?:[.,]\d+)?)E\+(\d{1,2})", re.IGNORECASE)
SPREADSHEET_ERRORS = frozenset({"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"})


def one_line(text: str) -> str:
    return text if text.isascii() and text.isprintable() else " ".join(unicodedata.normalize("NFC", text).split())


def keywords(meanings: Mapping[T, str]) -> dict[str, T]:
    """Look meanings up by any of their comma-separated words."""
    return {plain(word): meaning for meaning, words in meanings.items() for word in words.split(",")}


YES_OR_NO = keywords({True: "yes,y,true,1,是,wahr,vrai,verdadero", False: "no,n,false,0,否,falsch,faux,falso"})


class Cells:
    """Reads one table, whose other rows settle what a single value leaves open."""

    def __init__(self, table: Table, shop: Shop, summary: Summary, rows: Callable[[], Iterable[Row]]) -> None:
        self.table, self.shop, self.summary, self.rows = table, shop, summary, rows
        self._parse_amount = lru_cache(50_000)(partial(parse_amount, file_mark=lambda: self._decimal_mark))

    def text(self, row: Row, field: str, limit: int = 255, *, required: bool = False) -> str:
        """One line of text, in the one form that its accents and spaces can be compared in."""
        value = one_line(row[field])
        if len(value) > limit:
            raise row.fault(_("That is longer than %(limit)s characters.") % {"limit": limit}, field)
        if required and not value:
            raise row.fault(_("Every row needs one."), field)
        if value in SPREADSHEET_ERRORS:
            raise row.fault(_("That is a formula's error. Correct it in the spreadsheet."), field)
        return value

    def code(self, row: Row, field: str, limit: int = 255, *, required: bool = False, vital: bool = True) -> str:
        """An identifier, without the wrapping that keeps Excel from reading it as a number."""
        value = self.text(row, field, limit, required=required)
        value = value[2:-1] if value.startswith('="') and value.endswith('"') else value.removeprefix("'")
        if "+" in value and (rounded := ROUNDED_BY_EXCEL.fullmatch(value)):
            digits = re.sub(r"\D", "", rounded[1])
            if len(digits) == int(rounded[2]) + 1:
                return str(int(Decimal(value.replace(",", "."))))
            if vital:
                why = _("Excel has rounded this number. Export the file again, and format the column as text.")
                raise row.fault(why, field)
            self.note(Note.ROUNDED, row)
            return ""
        if required and not value:
            raise row.fault(_("Every row needs one."), field)
        return value

    def amount(self, row: Row, field: str, currency: str, *, signed: bool = False) -> int:
        """Zero if the cell is blank."""
        if field not in row:
            return 0
        amount = self._read(row, field, lambda text: self._minor_units(row, text, currency)) or 0
        if amount < 0 and not signed:
            raise row.fault(_("It cannot be negative."), field)
        return amount

    def _minor_units(self, row: Row, text: str, currency: str) -> int:
        """A shop's own export may be finer than it charges, as WooCommerce's prices before tax are."""
        amount = self._parse_amount(text, currency)
        if self.table.layout.foreign:
            charged = amount.scaleb(exponent(currency)).to_integral_value(ROUND_HALF_UP).scaleb(-exponent(currency))
            if charged != amount:
                self.note(Note.FRACTION, row)
                amount = charged
        return to_minor(amount, currency)

    def count(self, row: Row, field: str) -> int | None:
        if len(row[field]) < 10 and row[field].isdecimal():
            return int(row[field])
        return self._read(row, field, lambda text: parse_count(text, lambda: self._decimal_mark))

    def moment(self, row: Row, field: str) -> datetime | None:
        return self._read(row, field, lambda text: parse_moment(text, self.shop.zone, lambda: self._day_first))

    def email(self, row: Row, field: str) -> str:
        return self._read(row, field, tidy_email) or ""

    def currency(self, row: Row) -> str:
        code = _currency_code(row["currency"][:20]) if "currency" in row else self.shop.currency
        if not code:
            raise row.fault(_("Write a currency code such as USD or CNY."), "currency")
        return code

    def keyword(self, row: Row, field: str, meanings: Mapping[str, T]) -> T | None:
        if not (word := row[field]):
            return None
        word = word.removesuffix(".0")
        if word not in meanings and (word := plain(word)) not in meanings:
            usual = {meaning: word for word, meaning in reversed(list(meanings.items()))}
            raise row.fault(_("Write one of: %(words)s.") % {"words": ", ".join(reversed(usual.values()))}, field)
        return meanings[word]

    def country(self, row: Row, field: str) -> str:
        name = self.text(row, field)
        return name if name in COUNTRIES else _country_codes().get(plain(name), name)

    def note(self, note: Note, row: Row) -> None:
        self.summary.note(note, f"{self.table.name}:{row.number}")

    def _read(self, row: Row, field: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(row[field].removeprefix("'")) if field in row else None
        except Refusal as refusal:
            raise refusal if type(refusal) is not Refusal else row.fault(str(refusal), field) from None

    def _agreed(self, fields: tuple[str, ...], proof: Callable[[str], T | None]) -> T | None:
        proven = {proof(row[field]) for row in self.rows() for field in fields if field in row} - {None}
        return proven.pop() if len(proven) == 1 else None

    @cached_property
    def _decimal_mark(self) -> str | None:
        return self._agreed(AMOUNTS, decimal_mark)

    @cached_property
    def _day_first(self) -> bool | None:
        return self._agreed(DATES, day_comes_first)


@lru_cache(100)
def _currency_code(written: str) -> str:
    code = plain(written).upper()
    return "CNY" if code in ("RMB", "人民币") else code if is_currency(code) else ""


@cache
def _country_codes() -> dict[str, str]:
    names = {name: code for language in ("en", "zh") for code, name in Locale(language).territories.items()}
    names |= {"USA": "US", "U.S.": "US", "United States of America": "US", "UK": "GB", "Great Britain": "GB"}
    return {plain(name): code for name, code in names.items() if code in COUNTRIES}
