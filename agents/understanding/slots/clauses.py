"""Cut a message into clauses that may be separate requests."""

import re

from .addresses import address_spans
from .text import HAN, blank, fold

_VERBS = "cancel|return|refund|exchange|swap|change|update|send|ship|track|check|tell|show|add|switch|redirect|let me"
_OPENS_REQUEST = (
    r"(?:(?:where|when|what|why|how)(?:'?s)?|(?:can|could|would|will|do|did) (?:i|you|u|we)"
    r"|(?:is|are|has|does|did) (?:my|the|there|it)"
    rf"|i(?:'d|d| would)? (?:also |still )?(?:want|need|like|wanna)|please|pls|{_VERBS})\b"
)
_OPENS_HAN_REQUEST = (
    r"我?(?:[还也再]?[想要][问退换改查取买]|还想|再帮)|帮我|请问|你们|把|取消|查一?[下查]|退[掉货款]"
    r"|[^,。!?\n]{0,14}(?:到哪|什么时候|多久|怎么|有没有|多少钱|吗|取消|退[了掉货]|换成|改[成到])"
)
_CUT = re.compile(
    r"(?P<stop>[!?。]+|\.{1,6}(?=\s)|[;\n])\s*"
    rf"|(?:,? (?:and also|and then|and|but|also|plus|then|oh and|btw|by the way),? |, ?)(?={_OPENS_REQUEST})"
    rf"|,(?: and)? also,? (?=the |my )| [+&] (?={_OPENS_REQUEST})"
    r"|,? (?:btw|by the way),? |[, ]?(?:另外(?![一那的])|顺便|对了,|还有就是|此外),?"
    rf"|[, ](?!\w{{0,12}}都)(?:(?:还有|然后|而且|并且|同时),?)?(?=[{HAN}])(?={_OPENS_HAN_REQUEST})|还有,"
)
_ABBREVIATION = re.compile(r"\b(?:mr|mrs|ms|dr|st|no|apt|ste|e\.g|i\.e|vs|approx)$")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)、]) ?")
_REQUEST = re.compile(rf"{_OPENS_REQUEST}|{_OPENS_HAN_REQUEST}")
_CONDITION = re.compile(r"(?:what )?if\b|如果|要是|假如|万一|除了")
_FILLER = re.compile(
    r"(?:hi|hello|hey|thanks|thank you|please|pls|ok|also|and|oh|你好|您好|谢谢|请问|可以吗|行吗|好吗|[\W\d_])*"
)
_JOINER = re.compile(
    r"^(?:(?:oh )?and|also|plus|btw)\b,? *|^(?:另外(?![一那的])|还有(?![货没])|顺便)[,，]?", re.IGNORECASE
)


def split_clauses(text: str) -> list[str]:
    """The clauses in order, in the customer's own words. An address, a list or an "if" stays with its request."""
    folded = blank(fold(text), address_spans(text), "_")
    clauses: list[tuple[int, int]] = []
    start = 0
    for cut in _CUT.finditer(folded):
        if not _holds_together(folded, start, cut):
            clauses.append((start, cut.end("stop") if cut["stop"] else cut.start()))
            start = cut.end()
    clauses.append((start, len(text)))
    if len(clauses) > 1 and _FILLER.fullmatch(folded[start:].replace("_", "x")):
        clauses[-2:] = [(clauses[-2][0], len(text))]
    return [clause for start, end in clauses if (clause := _JOINER.sub("", text[start:end].strip(" \r\n\t,，;；")))]


def _holds_together(folded: str, start: int, cut: re.Match[str]) -> bool:
    head, following = folded[max(start, cut.start() - 200) : cut.start()], folded[cut.end() : cut.end() + 60]
    if head.rstrip().endswith(":") or following.startswith("_") or _FILLER.fullmatch(head.replace("_", "x")):
        return True
    if not cut["stop"]:
        return bool(_CONDITION.match(head)) and "," not in head
    if cut["stop"] == ".":
        return bool(_ABBREVIATION.search(head[-8:]) or re.search(r"\n\d$", head[-2:]))
    item = _LIST_ITEM.match(following)
    return (
        cut["stop"] in "\n;"
        and not _REQUEST.match(following, item.end() if item else 0)
        and (bool(item) or len(following.split("\n")[0].split()) < 4)
    )
