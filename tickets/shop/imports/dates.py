"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser
from django.utils.translation import gettext as _

from tickets.shop.errors import Refusal

YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
EXCEL_DAY = re.compile(r"[2-6]\d{4}([.,]\d+)?")
EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
# Whatever a date leaves out is taken from a default, so one that comes out the same with both is complete.
DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02")


def day_comes_first(text: str) -> bool | None:
    """The order that this date proves its file to use, if it does."""
    if not (found := YEAR_LAST.search(text[:60])):
        return None
    if int(found[3]) > 12:
        return False
    return True if int(found[1]) > 12 or found[2] == "." else None


def parse_moment(text: str, zone: tzinfo, file_order: Callable[[], bool | None]) -> datetime:
    """`file_order` is asked only about a date such as 01/02/2026, which reads two ways."""
    with suppress(ValueError, OverflowError):
        moment = _parse(text[:60], file_order)
        if 1970 <= moment.year < 2200:
            return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    raise Refusal(_("Write a date such as 2026-03-31 or 2026-03-31 14:05."))


def _parse(text: str, file_order: Callable[[], bool | None]) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if EXCEL_DAY.fullmatch(text):
        return EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    text = _without_chinese(unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?:GMT|UTC)(?=[+-])", " ", text)  # dateutil would read GMT+8 as eight hours behind.
    day_first = day_comes_first(text)
    if day_first is None and (found := YEAR_LAST.search(text)) and int(found[1]) != int(found[3]):
        day_first = file_order()
        if day_first is None:
            raise Refusal(_("The day or the month could come first. Write dates year first, like 2026-03-31."))
    one, other = (parser.parse(text, default=day, dayfirst=bool(day_first), tzinfos=_zone) for day in DEFAULTS)
    if one != other:
        raise ValueError(text)
    return one


def _without_chinese(text: str) -> str:
    text = re.sub(r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*[日号]?", r"\1-\2-\3 ", text)
    text = re.sub(r"(\d+)[时点](\d+)分(?:(\d+)秒)?", lambda time: f"{time[1]}:{time[2]}:{time[3] or 0}", text)
    text = re.sub(r"(上午|下午)\s*([\d:]+)", lambda time: f"{time[2]} {'AM' if time[1] == '上午' else 'PM'}", text)
    return re.sub(r"(星期|周).", "", text)


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:  # CST is both Chicago and Shanghai.
        raise Refusal(_("Write the time zone as an offset, such as +08:00."))
    return offset
