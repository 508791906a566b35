"""Sums of money in a message."""

import re
from decimal import Decimal

from .text import HAN_DIGITS, NUMBER_WORDS, before, fold, read_number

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


_ASKED_BEFORE = re.compile(
    r"(?:\b(?:refund|reimburse|credit|compensate|give|knock)(?: (?:me|of|for|back|just|only|about))*"
    r"|partial refund\w*\W+(?:\w+ )?"
    r"|(?:退|补偿?|赔偿?|返)(?:款|还|差价|给?我|个)* ?) ?$"
)
_ASKED_AFTER = re.compile(r" ?(?:back|off|(?:partial )?refund(?:ed)?|credit|compensation)\b|钱?的?(?:退款|补偿|差价)")
_AN_ANSWER = re.compile(r"\W*(?:(?:no|just|only|actually|make it|how about|只要?|改成)\W*)*")


def find_refund_amount(text: str, answering: bool = False) -> Decimal | None:
    """The sum that is asked for, unlike the price in "return the $40 lamp". When `answering`, a sum alone will do."""
    folded = fold(text)
    for match in _AMOUNT.finditer(folded):
        left = before(folded, match.start())
        alone = answering and _AN_ANSWER.fullmatch(folded[: match.start()])
        if alone or _ASKED_BEFORE.search(left) or _ASKED_AFTER.match(folded, match.end()):
            return next(iter(find_amounts(match[0])), None)
    return None
