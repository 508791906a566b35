"""How many of a product a message asks for."""

import re

from .glossary import STOP_WORDS, UNITS
from .products import Mention
from .text import HAN_DIGITS, NUMBER_WORDS, before, fold, read_number, singular

_COUNT = rf"(?<![\w$€£¥#.-])(\d{{1,3}}|{'|'.join(NUMBER_WORDS)}|both|a pair|a couple|a dozen|a single)"
_PIECES = r"(?: ?x| (?:more|pairs?|pcs|units?|copies|sets?|packs?|boxes))?"
_HAN_COUNT = (
    rf"(?<![第\d.另{HAN_DIGITS}])(\d{{1,3}}|[{HAN_DIGITS}]{{1,3}}) ?[件个只双台把条盏套本瓶盒罐袋包张支副顶份袋箱罐]"
    r"(?!月|星期|小时|订单|[码号套])"
)
_ONE_OF = re.compile(rf"{_COUNT}(?: pairs?)? (?:out )?of (?:the |my |those |these )?(?:[\w-]+ ){{0,3}}$")
_LEADING = re.compile(rf"{_COUNT}{_PIECES}(?: of)? (?=((?:[\w-]+ ){{0,3}})$)")
_HAN_LEADING = re.compile(rf"{_HAN_COUNT}[^\W退换要和跟]{{0,5}}$")
_TRAILING = re.compile(
    r"子? ?\(?(?:[x*]|qty:?|quantity:?) ?(\d{1,3})(?![\d.]\d|[a-z])"
    rf"|子?(?:[退要来买只就我想帮给再有 ]|取消|[坏碎破少裂]了){{0,4}}{_HAN_COUNT}"
)
_PART = re.compile(
    r"(?:\b(?:just|only|return|refund|cancel|exchange|swap|change|back|take|buy|order|qty"
    rf"|quantity):? ){_COUNT}{_PIECES}"
    rf"(?= *(?:[.,!?]|$)| (?:of (?:them|those|these)|please|to|for|is|was|back|and)\b)|{_COUNT} of (?:them|those|these)"
    rf"|(?:\band|\bbut|,) {_COUNT} (?:is|are|was|were|arrived|came|has|have|broke|doesn'?t)\b"
    rf"|(?:其中的?|只要?退?|退掉?|取消|有){_HAN_COUNT}(?=$|\W|[就是坏碎破有吧])"
)
_ALONE = re.compile(rf"{_COUNT}{_PIECES}(?: please)?\W*$|(?<![a-z\d])[x*] ?(\d{{1,3}})\b|{_HAN_COUNT}")
_ASKS_FOR = re.compile(
    r"(?:^|[,.!] ?|\b(?:no|wait|actually|sorry|want|need|like|it|them|all|get|add) |[^a-z这那哪 ]) *$"
)
_PHRASES = {"both": 2, "a pair": 1, "a couple": 2, "a dozen": 12, "a single": 1}
_MEASURES = set(UNITS) | {"day", "week", "month", "year", "time", "size", "l", "gb", "tb", "inch", "k", "star"}
_LABEL = re.compile(r"\b(?:size|the|this|that|which|an?|number|order|model|blue|red|black|white|other|new|wrong) $")


def find_quantity(text: str, mention: Mention | None = None, alone: bool = False) -> int | None:
    """The number of the mentioned product, or with no mention the number in a short answer. "A pair" is one item.

    Where the product is `alone` in the message, a later part overrides what was bought: "got two mugs, return one".
    """
    folded = fold(text)
    if (alone or not mention) and (part := _PART.search(folded)):
        return _count(part)
    if not mention:
        short = _ALONE.search(folded)
        return _count(short) if short and _ASKS_FOR.search(before(folded, short.start())) else None
    start, end = mention.span
    if trailing := _TRAILING.match(folded, end):
        return _count(trailing)
    left = before(folded, start)
    if one_of := _ONE_OF.search(left):
        return _count(one_of)
    for leading in reversed(list(_LEADING.finditer(left))):
        between = [singular(word) for word in leading[2].split()]
        describes = any(
            word in _MEASURES or (word in STOP_WORDS and word not in ("the", "my", "new")) for word in between
        )
        label = _LABEL.search(left[: leading.start()])
        if not describes and (not label or label[0] in ("the ", "order ")):
            return _count(leading)
    chinese = _HAN_LEADING.search(left)
    return _count(chinese) if chinese else None


def _count(match: re.Match[str]) -> int | None:
    written = next(group for group in match.groups() if group)
    return _PHRASES.get(written) or int(read_number(written) or 0) or None
