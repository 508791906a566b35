"""Which order a message is about: by number, however typed, or by reference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from .text import Span, before, blank, either, fold, narrow


@dataclass(frozen=True)
class OrderNumbers:
    known: tuple[str, ...]
    """The customer's own orders that the text names, as the shop writes them."""
    unknown: tuple[str, ...]
    """What reads as an order number but is none of theirs, as typed."""
    spans: tuple[Span, ...]


class Reference(StrEnum):
    LATEST = "latest"
    PREVIOUS = "previous"  # The one before the latest.
    EARLIEST = "earliest"
    OTHER = "other"
    ALL = "all"


_PIECE = re.compile(r"[a-z]+|\d+")
_CODE = re.compile(r"(?<![a-z\d])(?:# ?)?(?:[a-z]{1,5}-?)?\d[a-z\d]{2,30}(?:-\d{1,12}){0,3}(?![a-z\d])")
_ORDER_CUE = re.compile(
    r"(?:\b(?:order|oder|ordr)s?(?: (?:number|num|no\.?|nr|id))?(?: is)?|订单|单号|编号)[号是为:# ]*$"
)
_OTHER_CUE = re.compile(
    r"(?:(?:\b(?:zip|code|postcode|phone|tel|mobile|cell|call|sku|item|model|size|apt|apartment|suite|ste|unit|box"
    r"|room|flat|floor|tracking|ticket|request|card|st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd)"
    r"\.?,?(?: (?:number|no\.?|me at|me on))?(?: is| to)?|电话|手机号?|邮编|货号|型号|(?:快递|物流|运)单号|工单"
    r"|申请)[是为:# ]*"
    r"|[$€£¥] ?|\d[.,]|\+)$"
)
_MEASURE = re.compile(
    r"[.,]\d{1,2}(?!\d)|@|%| ?(?:元|块|室|号楼|件|个|年|片|毫)"
    r"| ?(?:dollars?|bucks|usd|euros?|pieces?|pcs|ml|mah|gb|units)\b"
    r"| (?:(?!to |at |on |the |is |in )[a-z]+ ){1,2}(?:st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd|court)\b"
)
_ENDING = re.compile(
    r"(?:\bend(?:s|ing|ed)?(?: in| with)?|last \w{1,5} digits(?: are)?|尾号|后[三四五]位)[是为: ]*(\d{3,8})(?!\d)"
    r"|(?<!\d)(\d{3,8}) ?结尾"
)
_NOT_AN_ORDERS_ENDING = re.compile(r"card|visa|amex|account|phone|卡|手机|电话")
_REFERENCES = {
    Reference.PREVIOUS: either(
        r"(?:one|order) before (?:that|last|the last)|second[- ](?:to[- ])?last", "上上一?[单个次]|倒数第二"
    ),
    Reference.OTHER: either(
        r"(?:the|my) other(?: one| order|(?= *(?:[.,!?]|$)))|(?:a different|wrong) order"
        r"|not (?:that|this) (?:one|order)",
        "另外?一[个单笔件]|另外那|别的订单|其他订单|不是[这那]一?[个单笔]",
    ),
    Reference.ALL: either(
        r"(?:all|both)(?: of)?(?: my| the)? orders|every order", "(?:所有|全部)的?订单|两[个笔]?订?单都"
    ),
    Reference.LATEST: either(
        r"(?<!\ba )(?:last|latest|newest|newer|recent|previous) (?:order|purchase)|(?:latest|newest|newer|recent) one"
        r"|most recent|the latest|just (?:placed|ordered|bought|made an order)",
        "上一?[单笔]|上一?个订单|上一?次[买的下]|最[近新]的?[那这一]{0,2}[个笔]?订?单|最[近新]的?那?一?[个笔]"
        "|最后一[单笔]|刚[刚才]?[下买拍]",
    ),
    Reference.EARLIEST: either(r"my first order|(?:oldest|earliest|older|earlier) (?:one|order)", "最早"),
}


def find_orders(text: str, numbers: Sequence[str]) -> OrderNumbers:
    """Match the text against the customer's own order numbers. An ending that several share names them all."""
    folded = fold(text)
    found = list(_written_out(folded, numbers))
    unknown: list[tuple[Span, str]] = []
    for match in _ENDING.finditer(folded):
        if not _NOT_AN_ORDERS_ENDING.search(before(folded, match.start(), 16)):
            digits = match[1] or match[2]
            owners = [(match.span(), number) for number in numbers if _digits(number).endswith(digits)]
            found += owners
            unknown += [] if owners else [(match.span(), digits)]
    rest = blank(folded, (span for span, _ in found + unknown))
    shapes = {_shape(number) for number in numbers}
    typed = narrow(text)
    unknown += [
        (match.span(), typed[match.start() : match.end()])
        for match in _CODE.finditer(rest)
        if _reads_as_order(match, shapes)
    ]
    return OrderNumbers(
        known=tuple(dict.fromkeys(number for _, number in sorted(found))),
        unknown=tuple(dict.fromkeys(code for _, code in sorted(unknown))),
        spans=tuple(sorted({span for span, _ in found + unknown})),
    )


def find_reference(text: str) -> Reference | None:
    """Read "my last order" or 另一个. "The second one" picks from an offered list: see `answers.pick_choice`."""
    folded = fold(text)
    return next((reference for reference, pattern in _REFERENCES.items() if pattern.search(folded)), None)


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def _plain(number: str) -> str:
    return "".join(_PIECE.findall(fold(number)))


def _shape(number: str) -> str:
    return re.sub(r"\d", "0", _plain(number))


def _written_out(folded: str, numbers: Sequence[str]) -> Iterator[tuple[Span, str]]:
    """Join neighbouring letters and digits, so that "W 237 8156" and "#w2378156" read alike."""
    pieces = list(_PIECE.finditer(folded)) if re.search(r"\d", folded) else []
    spellings: dict[str, list[str]] = {}
    for number in numbers if pieces else ():
        for spelling in {_plain(number), re.sub(r"^[a-z]+", "", _plain(number))}:
            spellings.setdefault(spelling, []).append(number)
    taken = 0
    for index, first in enumerate(pieces):
        joined, end = "", first.start()
        for piece in pieces[index : index + 8] if first.start() >= taken else ():
            if folded[end : piece.start()] not in ("", " ", "-", "#", "_", "/"):
                break
            joined, end = joined + piece[0], piece.end()
            if joined in spellings and (not joined.isdigit() or _stands_for_order(folded, first.start(), end)):
                taken = end
                yield from (((first.start(), end), number) for number in spellings[joined])
                break


def _stands_for_order(folded: str, start: int, end: int) -> bool:
    """Whether bare digits that equal an order's are not a price, a postcode or part of another code."""
    left, right = before(folded, start, 30), folded[end : end + 40]
    if _ORDER_CUE.search(left):
        return True
    if re.search(r"(?:(?<![a-z])[a-z]{1,2}|\d-)$", left) or re.match(r"-\d|[a-z]{1,2}\b", right):
        return False
    if end - start >= 7:
        return True
    if _OTHER_CUE.search(left) or _MEASURE.match(right) or re.search(r"\d{3}\)? $", left):
        return False
    after_state = end - start == 5 and re.search(r"\b(?!on|to|is|of|my)[a-z]{2},? $", left)
    return left.endswith("#") or (end - start >= 4 and not after_state)


def _reads_as_order(match: re.Match[str], shapes: set[str]) -> bool:
    code, left = match[0], before(match.string, match.start(), 30)
    digits = len(_digits(code))
    if digits < 3 or _OTHER_CUE.search(left) or _MEASURE.match(match.string, match.end()):
        return False
    if re.fullmatch(r"\d+[a-z]{1,6}|\d{4}-\d\d?-\d\d?", code):
        return False
    if code.startswith("#") or (_ORDER_CUE.search(left) and digits >= 4):
        return True
    shape = _shape(code)
    if shape[0] != "0":
        return shape in shapes or (digits >= 5 and any(own.rstrip("0") == shape.rstrip("0") for own in shapes))
    # Five digits are a postcode, ten and eleven a phone number.
    return code.isdigit() and digits in (6, 7, 8, 9) and any(own.count("0") == digits for own in shapes)
