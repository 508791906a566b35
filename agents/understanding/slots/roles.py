"""Whether a named product is what the request is about, is left out of it, or only points to the order."""

import re
from collections.abc import Sequence
from enum import StrEnum

from .text import NOT, SENTENCE_END, Span, before


class Role(StrEnum):
    TARGET = "target"
    KEPT = "kept"
    LANDMARK = "landmark"


_ARTICLE = (
    r"(?: (?:the|my|a|an|that|this|those|these|both|two|one)(?: (?!and |but |return|refund|cancel)[\w-]+){0,2})? $"
)
_HAN_ARTICLE = r"(?:[那这]?一?[个件双台把只条盏]|\w{1,2}色的?)? ?$"
_KEPT_BEFORE = re.compile(
    r"\b(?:keep(?:ing)?|kept|except(?: for)?|excluding|(?:apart|aside) from|other than|besides|minus|leave|not"
    r"|(?:all|everything|it all|order|items|things)(?: (?:in|from|on|of)\b[\w #]{0,24})? +but"
    r"|(?:hold|hang)(?:ing)? on ?to|still (?:want|need)"
    rf"|(?:don'?t|do not) (?:want to )?(?:cancel|return|refund|change|touch)){_ARTICLE}"
    rf"|(?:除了?|保留|留下|留着|只留|不包括|不含|不是|[不别]要?(?:退|取消)){_HAN_ARTICLE}"
)
# "Everything is great except the lamp" and "keep it all but the lamp" single the lamp out.
_ALL_BUT_ONE = re.compile(
    r"\b(?:good|great|fine|ok|okay|perfect|love|happy|keep(?:ing)? (?:everything|it all|all))\b"
    r"(?:(?!return|refund|cancel|back|exchange)[^.])*\b(?:except|apart from|aside from|other than|but the)\b"
)
_NOT_KEPT = re.compile(
    rf"(?:{NOT}|no point)(?: (?!but|and)\w+){{0,3}} keep(?:ing)?\b[^,.]*$|不想?(?:保留|留)\w{{0,4}}$"
)
_ONLY_WANTED = re.compile(rf"\b(?:only|just) (?:want|need|send|ship){_ARTICLE}|只[要发]{_HAN_ARTICLE}")
_REST_GOES = re.compile(
    r".{0,30}?(?:(?:cancel|return|refund) (?:the rest|everything else)|(?:其[他它余]|剩下|别的)\w{0,4}(?:退|取消|不要))"
)
_KEPT_AFTER = re.compile(
    r",? (?:can stay|stays|i(?:'ll| will|'m| am|'d like to| want to)? keep(?:ing)?(?! (?:the|my|getting|having)\b))\b"
    r"|子?我?[要就还先想]{0,2}(?:留着|留下|保留|不用?退|不用?换|别退|不要退|不用?取消|别取消|除外|以外|之外)"
)
_PRAISED = re.compile(
    r"(?: (?:is|are|was|were|works?|fits?)|(?<='s)) (?:fine|ok|okay|good|great|perfect)"
    r"|子?(?:没问题|[很挺]好|不错|还要(?![退换]))"
)
_ALL_PRAISED = re.compile(r" and (?:[\w-]+ ){1,3}(?:are|were) (?:both )?(?:fine|ok|okay|good|great|perfect)")
_OPENS_CLAUSE = re.compile(r"(?:^|[.,!?] |\bbut )(?:the |my )?$")
_LIKED = re.compile(rf"\b(?:i (?:love|like)|(?<!not )happy with){_ARTICLE}")
_LANDMARK_BEFORE = re.compile(
    r"\b(?:(?:order|package|parcel|shipment|delivery|box)(?: (?:that|which))? "
    r"(?:with|has|had|containing|contains|includes"
    r"|including|for|of|as|where i (?:got|bought|ordered))|the one (?:with|that has)"
    r"|(?:came|come|arrived|delivered|ordered|bought|shipped|purchased|got)(?: it)?(?: in| along| together)? "
    r"(?:with|alongside)"
    rf"|same time as){_ARTICLE}"
)
_LANDMARK_AFTER = re.compile(
    r" order\b(?! ?(?:#|number|no\b|[a-z]?\d))| (?:came|was|is) in(?= *(?:[.,]|and\b|$))"
    r"|子?(?:的|所在的)?[那这]一?[个笔]?订?单|子?的订单"
    r"|子?(?:一起|一块|同一单)(?:买|下单|到|寄|送|发)?来?的"
)
_LIST_GAP = re.compile(r"子?(?:[ ,、&]|\b(?:and|or|the|my|a|an|both|two)\b|[和跟与及]|还有)*")
_NEW_STATEMENT = re.compile(r" (?:is|are|was|needs?|should|has|can|i)\b|子?我?[要想]?[退换取]")
_AS_WELL = re.compile(r"[^。.!?]{0,10}?(?:还要|还想|也)")
_BREAK = re.compile(SENTENCE_END)


def read_roles(folded: str, spans: Sequence[Span], others_meant: bool) -> list[Role]:
    leading = [_role_from_left(folded, span) for span in spans]
    trailing = [_role_from_right(folded, span) for span in spans]
    gaps = [folded[spans[i - 1][1] : spans[i][0]] if i else "." for i in range(len(spans))]
    listed = [len(gap) < 24 and bool(_LIST_GAP.fullmatch(gap)) for gap in gaps]
    # A cue covers a whole list: "except the hose and the lamp", 台灯和杯子留着.
    for i in range(1, len(spans)):
        if listed[i] and not leading[i] and not (_NEW_STATEMENT.match(folded, spans[i][1]) and "," in gaps[i]):
            leading[i] = leading[i - 1]
    for i in range(len(spans) - 1, 0, -1):
        if listed[i] and "," not in gaps[i] and not folded.startswith("的", spans[i - 1][0] - 1):
            trailing[i - 1] = trailing[i - 1] or trailing[i]
    roles = [left or right or Role.TARGET for left, right in zip(leading, trailing, strict=True)]
    # Praise sets a product aside only when something else is left to act on.
    praised = [_is_praised(folded, span) for span in spans]
    if others_meant or any(role is Role.TARGET and not liked for role, liked in zip(roles, praised, strict=True)):
        return [Role.KEPT if liked else role for role, liked in zip(roles, praised, strict=True)]
    return roles


def _is_praised(folded: str, span: Span) -> bool:
    left = before(folded, span[0])
    # "The lamp and the mug are fine" covers the lamp, unlike "return the lamp and the mugs are fine".
    with_others = _ALL_PRAISED.match(folded, span[1]) and _OPENS_CLAUSE.search(left)
    return bool(with_others or _PRAISED.match(folded, span[1]) or _LIKED.search(left))


def _role_from_left(folded: str, span: Span) -> Role | None:
    left = _BREAK.split(before(folded, span[0], 64))[-1]
    if _ONLY_WANTED.search(left) and _REST_GOES.match(folded, span[1]):
        return Role.KEPT
    if kept := _KEPT_BEFORE.search(left):
        besides = kept[0].startswith("除") and _AS_WELL.match(folded, span[1])
        complaint = re.search(r"(?:\bis|\bwas|'s|\bits|这|根本) ?$", left[: kept.start()])
        odd_one_out = _ALL_BUT_ONE.search(left)
        return None if odd_one_out or besides or complaint or _NOT_KEPT.search(left) else Role.KEPT
    return Role.LANDMARK if _LANDMARK_BEFORE.search(left) else None


def _role_from_right(folded: str, span: Span) -> Role | None:
    if _KEPT_AFTER.match(folded, span[1]):
        return None if "除了" in before(folded, span[0], 8) and _AS_WELL.match(folded, span[1]) else Role.KEPT
    landmark = _LANDMARK_AFTER.match(folded, span[1])
    if landmark and landmark[0].endswith(" in") and "order" not in before(folded, span[0], 24):
        return None
    return Role.LANDMARK if landmark else None
