"""Sums of money in a message."""

import re
from decimal import Decimal

from .text import HAN_DIGITS, NUMBER_WORDS, fold, read_number

_FIGURE = r"\d{1,9}(?:,\d{3}){0,3}(?:[.,]\d{1,2}(?!\d)|\.\d{3}(?!\d))?"
_AMOUNT = re.compile(
    rf"(?:[$€£¥]|\b(?:usd|eur|gbp|rmb|cny) ?) ?({_FIGURE})(?!\d)"
    rf"|(?<![\d.,a-z#])({_FIGURE}|{'|'.join(NUMBER_WORDS)}) ?"
    r"(?:[$€£](?!\d)|(?:dollars?|bucks?|usd|euros?|eur|gbp|quid|yuan|rmb|yen)\b)"
    rf"|(?<![\d.{HAN_DIGITS}])({_FIGURE}|[{HAN_DIGITS}]{{1,8}}) ?(?:美元|美金|欧元|英镑|元|(?<!一)块|块(?=钱))"
    r"(?:([1-9一二两三四五六七八九])(?:[毛角]|(?!\w)))?"
)


def find_amounts(text: str) -> list[Decimal]:
    """Each sum that is marked as money by a sign or a word, in major units."""
    amounts = []
    for match in _AMOUNT.finditer(fold(text)):
        amount = read_number(match[1] or match[2] or match[3])
        if amount is not None:
            amounts.append(amount + (read_number(match[4]) or Decimal(0)) / 10 if match[4] else amount)
    return amounts
