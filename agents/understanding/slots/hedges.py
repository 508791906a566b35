"""Cues that a message names a change without asking for it."""

import re
from enum import StrEnum

from .text import SENTENCE_END, before, either, fold


class Hedge(StrEnum):
    NEGATED = "negated"  # "Don't cancel it."
    HYPOTHETICAL = "hypothetical"  # "What if I return it?"
    INQUIRY = "inquiry"  # "Why hasn't it shipped?", "was it cancelled?"


_WRITE = either(
    r"cancel\w*|cancle|return\w*|refund\w*|exchang\w+|swap\w*|chang(?:e|ed|ing)(?! my mind)|switch|replace"
    r"|redirect|money back"
    r"|(?:send|take|give) (?:\w+ ){1,2}back|(?:don'?t|do not) (?:ship|send|deliver)"
    r"|(?:don'?t|do not|no longer) (?:want|need) (?:it|them|this)"
    r"(?! (?:to be )?[a-z]+ed\b)",
    "取消|退[货款钱掉]?|换货?|修?改|别发|不[要用]发|不想?要了",
)
_NEGATED = re.compile(
    r"(?:\b(?:don'?t|do not|(?<!if )not|never|no need|won'?t|no longer|didn'?t|did not|rather than|instead of|without)"
    r"(?: (?:want|wanna|need|wish|to|a|an|any|the|you|be|for|asking|ask|trying|looking|going|mean|really|actually"
    r"|please|it|my order))*"
    r"|\bno) $|(?:别|(?<!能)(?<!可)(?<!要)不(?:要|用|想|需要|必|是要|是想|打算)?|无需|没有?[想说要]要?)"
    r"(?:[给帮]我|再|申请|把\w{1,8})?$"
)
_SUPPOSED = re.compile(
    r"\b(?:what (?:happens |would happen )?if|if i (?!can\b|could\b|may\b)|in case i|suppose|supposing"
    r"|hypothetically|were i to|should i\b"
    r"|(?:i|we) (?:might|may)\b|thinking (?:about|of)|before i\b)[^,]*$"
    r"|(?:如果|假如|要是|万一|假设|若)(?!可以|能|方便)[^,就]*$"
)
_SUPPOSED_AFTER = re.compile(r"\w{0,6}(?:的话|会怎)")
_ASKED = re.compile(
    r"\b(?:(?:never|n'?t|not) (?:got|gotten|received|seen)|waiting (?:for|on)) (?:my|the) $|"
    r"\b(?:why(?! not| don'?t you)|when (?:will|do|does|is)|where(?:'?s| is)|how long|status of|did (?:you|my|the|it)"
    r"|(?:^|(?<=, ))(?:has|have|was|is) (?:my|the|it|you)\b(?!(?: still)? (?:possible|too late|ok)))[^,]*$"
    r"|(?:为什么|为啥|怎么还)[^,]*$"
)
_ASKED_AFTER = re.compile(
    r" (?:policy|window|period|status|fee)|\w{0,3}(?:政策|规则|进度|到哪|到账|多久|什么时候|了吗|了没)"
)
_RETRACTS = either("actually|wait|on second thoughts?", "算了|等等|还是")
_THOUGHT_BETTER = re.compile(
    r"\b(?:was (?:going|about) to|wanted to|almost|should)\b[^.]{1,60}\bbut "
    r"(?:never ?mind|forget it|i(?:'ll| will) keep (?:it|them)"
    r"|i(?:'ve)? (?:decided (?:not to|against it|to keep it)|changed my mind|(?:like|love) (?:it|them)))\W*$"
    r"|(?:本来|原本).{1,30}(?:算了|不[退换]了)吧?\W*$"
)
_WHY_WAITING = re.compile(r"\bwhy (?:has|have|is|did|was)|为什么|为啥|怎么还[没不]")
_BREAK = re.compile(rf"{SENTENCE_END}|\b(?:but|so|just)\b")


def is_denied(left: str) -> bool:
    """Whether folded words that lead up to a verb deny it."""
    return bool(_NEGATED.search(left))


def thought_better(text: str) -> bool:
    """As in "I was going to cancel, but never mind"."""
    return bool(_THOUGHT_BETTER.search(fold(text[-120:])))


def find_hedge(text: str) -> Hedge | None:
    """Why no change should be proposed. None if any part asks for one, as "don't swap it, just refund me" does."""
    if thought_better(text):
        return Hedge.NEGATED
    folded = fold(text)
    hedges: list[Hedge] = []
    asked: set[str] = set()
    for write in _WRITE.finditer(folded):
        left = _BREAK.split(before(folded, write.start(), 70))[-1].lstrip()
        if _NEGATED.search(left):
            hedges.append(Hedge.NEGATED)
            if _RETRACTS.search(before(folded, write.start(), 40)):
                asked.discard(write[0])
        elif _SUPPOSED.search(left) or _SUPPOSED_AFTER.match(folded, write.end()):
            hedges.append(Hedge.HYPOTHETICAL)
        elif _ASKED.search(left) or _ASKED_AFTER.match(folded, write.end()):
            hedges.append(Hedge.INQUIRY)
        elif not _continues(hedges, left):
            asked.add(write[0])
    if asked:
        return None
    if hedges:
        return hedges[0]
    return Hedge.INQUIRY if _WHY_WAITING.search(folded) else None


def _continues(hedges: list[Hedge], left: str) -> bool:
    """Whether a verb shares the hedge before it: "don't cancel or refund", "if I return it, do I get a refund?"."""
    if not hedges:
        return False
    if hedges[-1] is Hedge.HYPOTHETICAL:
        return bool(re.search(r"\b(?:if|would|will|do i)\b|如果|假如|要是|的话", left))
    return bool(re.search(r"\bn?or $|或者?$|[退换取][货款消]$", left))
