"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_symbol
from django.utils.translation import gettext as _

from tickets.shop.errors import Refusal
from tickets.shop.money import exponent

WRITTEN = re.compile(r"(-?)([^\d.,-]*|[^\d.,-]+\.(?=\d+[.,]))(-?)([\d.,]*\d)(?:[.,]-?)?([^\d.,-]*)\.?")
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3})?(?:([.,])\d{2,3})*[.,]\d{3}")
EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
WORDS = {"CNY": {"元", "RMB"}, "JPY": {"円"}}


def decimal_mark(text: str) -> str | None:
    """The decimal mark that this number proves its file to use, if it does."""
    digits = re.sub(r"[^\d.,]", "", text).strip(".,")
    marks = re.findall(r"[.,]", digits)
    if not marks or EITHER_WAY.fullmatch(digits):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")


def parse_amount(text: str, currency: str, file_mark: Callable[[], str | None]) -> Decimal:
    """Major units. `file_mark` is asked only about a number such as 1.234, which reads two ways."""
    number, sign = _parse(text, file_mark, exponent(currency))
    if sign and sign.upper() not in _signs(currency):
        why = _("That is not an amount of %(currency)s. Check the currency column, or the shop's currency.")
        raise Refusal(why % {"currency": currency})
    return number


def parse_count(text: str, file_mark: Callable[[], str | None]) -> int:
    number, sign = _parse(text, file_mark, 0)
    if sign or number != number.to_integral_value() or abs(number) > 10**9:
        raise Refusal(_("Write a whole number, up to one billion."))
    return int(number)


def _parse(text: str, file_mark: Callable[[], str | None], decimals: int) -> tuple[Decimal, str]:
    if len(text) > 40:
        raise _not_a_number()
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", text)).replace("−", "-")
    text = re.sub(r"^\((.*)\)$", r"-\1", text)
    if re.fullmatch(r"\D*-\D*", text):  # Excel's accounting format shows zero as a dash.
        return Decimal(0), ""
    if re.fullmatch(r"-?\d([.,]\d+)?[eE][+-]\d\d", text):
        return Decimal(text.replace(",", ".")), ""
    if not (written := WRITTEN.fullmatch(text)) or (written[2] and written[5]):
        raise _not_a_number()
    digits = written[4]
    if either := EITHER_WAY.fullmatch(digits):
        mark = file_mark() or _likely_mark(either[1], decimals)
    else:
        mark = decimal_mark(f"0{digits}" if digits[0] in ".," else digits) or "."
    whole, _mark, fraction = digits.partition(mark)
    if not re.fullmatch(r"\d*", fraction) or not (re.fullmatch(r"\d*", whole) or GROUPED.fullmatch(whole)):
        raise _not_a_number()
    number = Decimal(f"0{re.sub('[.,]', '', whole)}.{fraction}")
    return -number if written[1] or written[3] else number, (written[2] or written[5]).rstrip(".")


def _likely_mark(separator: str, decimals: int) -> str:
    """With nothing else to go by, 1.234 dinars and 1,234 dollars are plain enough. The other two are not."""
    if (separator == ".") != (decimals >= 3):
        raise Refusal(_("The mark could separate thousands or decimals. Write it like 1234 or 1234.50."))
    return "."


def _not_a_number() -> Refusal:
    return Refusal(_("Write a number such as 12 or 1234.50."))


@cache
def _signs(currency: str) -> set[str]:
    locales = [Locale("en"), Locale("zh")]
    with suppress(UnknownLocaleError, ValueError):
        locales.append(Locale.parse(f"und_{currency[:2]}"))  # The currency's home, where CA$ is just $.
    symbols = {unicodedata.normalize("NFKC", get_currency_symbol(currency, locale)) for locale in locales}
    return {currency, *WORDS.get(currency, ()), *(symbol.upper().rstrip(".") for symbol in symbols)}
