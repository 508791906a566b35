"""How a message edits an order: all of it or some, more or fewer, and what is added or swapped in."""

import re

from .cues import speaks_of_part
from .text import HAN_DIGITS, NUMBER_WORDS, SENTENCE_END, Span, fold, read_number

_ORDER = (
    r"(?:(?:the|my|this|that|an?|whole|entire|last|latest|other|recent) )*"
    r"(?:orders?\b(?! ?\S* ?(?:'s|item))|purchase|#?[a-z]{0,3}\d{4,})"
)
_WHOLE_ORDER = re.compile(
    rf"\b(?:cancel\w*|cancle|stop|call off|return(?:ing)?|send back|refund|scrap) {_ORDER}"
    r"|\b(?:cancel\w*|stop) (?:the|my) [\w -]{1,30}(?<! my)(?<! the)(?<! from)(?<! in)(?<! on) order\b"
    r"|\b(?:call|send) (?:the|my|this|that) order (?:off|back)|\border (?:\w+ ){0,2}(?:cancell?ed|called off)"
    r"|(?:取消|退掉?)(?:一下)?(?:我的?|这个?|那个?)?订?单(?! *[里中的])"
    r"|订?单[ 都也]*(?:帮我|给我)?(?:取消|退了|退掉|不要了)(?![\w ]{0,2}[^\W了吧掉谢])"
)
_NUMBER = rf"\d{{1,3}}|{'|'.join(NUMBER_WORDS)}"
_ITEM_COUNT = re.compile(
    rf"\b({_NUMBER}|both|couple(?: of)?|few|several) (?:different )?(?:things|items|products)\b"
    r"|([两二三四五几])[件样](?:东西|商品)"
)
_NEW_QUANTITY = re.compile(
    r"(?:\b(?:quantity|qty|increase|reduce|up it)\b[^.,]{0,40}?\bto|\bmake (?:it|that)|\b(?:only|just) (?:want"
    r"|need)|\b(?:want|need)(?= \w+ \w+ (?:not|instead of) ))"
    rf" ({_NUMBER})\b(?! ?(?:inch|gb|tb|ft|bar|ml|oz|l\b|-|in\b|with|that))"
    rf"|(?:数量\w{{0,3}}?[改成为到]|[改换]成|只要)(\d{{1,3}}|[{HAN_DIGITS}]{{1,2}})(?:[个件只双台盏]|$)(?!\w*[色码号])"
)
_ADDED = re.compile(
    r"(?:\b(?:add|throw in|include)\b|再加|加上|加购|追加|添加|加(?=[一两二三\d个]))(.*?)(?=\b(?:to|into|onto) (?:my"
    rf"|the|this|that|order|it|#)|\b(?:remove|swap|change|take|cancel)\b|去掉|把|{SENTENCE_END}|$)"
)
_PIVOT = (
    rf"\b(?:exchange|swap|switch|change|trade|replace)\b(?:(?!{SENTENCE_END}).){{0,80}}?"
    r" (?:for|to|with|into) (?!my |your )|\b(?:and|to) (?:get|have) (?=[\w -]{1,40} instead)|[换改][成为]"
    r"|\band (?:send|ship|give|get)(?: me)? (?=(?:the|an?) (?:[\w.-]+ ){1,4}(?:ones?|version|model|instead)\b)"
)
_REPLACEMENT = re.compile(rf"(?:{_PIVOT})((?:(?!{SENTENCE_END}|,| and (?:the|my) ).)+)")
_EACH_UNIT = re.compile(r"(?:(?<=[,:] )|(?<=and )|(?<=for )|^)(?:one|the other(?: one)?) |另?一[个件只]")
_LEAD = re.compile(r"(?:[\w-]+ ){0,3}|\w{0,6}")


def names_whole_order(text: str) -> bool:
    """Whether it is the order itself that is to be cancelled or returned, and not something in it."""
    return bool(_WHOLE_ORDER.search(fold(text))) and not speaks_of_part(text)


def counts_items(text: str) -> int:
    """How many items "two things" or "a few items" announces; 0 if the words give no count."""
    match = _ITEM_COUNT.search(fold(text))
    return int(_counted(match[1] or match[2]) or 2) if match else 0


def new_quantity(text: str) -> int | None:
    """The number of units that "make it three" asks to end up with."""
    match = _NEW_QUANTITY.search(fold(text))
    return _counted(match[1] or match[2]) if match else None


def _counted(written: str) -> int | None:
    exact = written.isdigit() or written in NUMBER_WORDS or written[0] in HAN_DIGITS
    return int(read_number(written) or 0) or None if exact else None


def complains_of(text: str, option: str) -> bool:
    """Whether the words say that an option is wrong, such as its size."""
    name = re.escape(fold(option)).replace("color", "colou?r")
    sized = r"|too (?:small|big|large|tight|loose)|a tent" if "size" in name else ""
    return bool(
        re.search(
            rf"(?:wrong|different|another|other|bigger|smaller) {name}|{name} is (?:wrong|off){sized}", fold(text)
        )
    )


def added_spans(text: str) -> list[Span]:
    """Where the words stand for what is to be added to an order."""
    return [match.span() for match in _ADDED.finditer(fold(text))]


def replacement_words(text: str) -> str:
    """What follows "swap it for"."""
    match = _REPLACEMENT.search(fold(text))
    return text[slice(*match.span(1))] if match else ""


def leads(words: str, position: int) -> bool:
    """Whether only an article and adjectives stand before a position: "a black mug", but not "one for the desk"."""
    head = fold(words[:position])
    return bool(_LEAD.fullmatch(head)) and not re.search(r"\b(?:one|for|with|that|my)\b", head)


def words_for_each(text: str) -> list[str]:
    """Turn "in large, one blue and one red" into the words for each unit. Empty unless units are told apart."""
    shared, *units = _EACH_UNIT.split(fold(text))
    return [f"{shared}, for {unit}" for unit in units] if len(units) > 1 else []
