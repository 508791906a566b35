"""Turns a message into the words and runs of letters that the classifier weighs."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import combinations, pairwise

from agents.understanding.concepts import concepts
from agents.understanding.language import HAN, simplified

# People say what they want at the start or the end, so the middle of a long message is left out.
HEAD, TAIL = 300, 200
# How many tokens away a word still bears on another.
REACH = 6

_LINK = re.compile(r"https?://[!-~]+|www\.[!-~]+")
_EMAIL = re.compile(r"(?<![a-z0-9.+_-])[a-z0-9.+_-]+@[a-z0-9-]+\.[a-z0-9.-]+")
_REFERENCE = re.compile(r"#\s?[a-z]{0,4}-?\d[\d-]{2,}|(?<![a-z0-9])(?:[a-z]{1,4}-?\d{4,}|\d{6,})[\d-]*")
_STRETCHED = re.compile(r"([a-z!?.])\1{2,}")
_TOKEN = re.compile(rf"[a-z]+|\d+|[{HAN}?#]|[\U0001f300-\U0001faff]")
_NEGATION = re.compile(
    r"\b(?:no|not|never|(?:do|does|did|wo)n'?t|instead of|rather than)\b"
    r"|(?<!是)不是|(?<!要)不要|不[用想必再退换改买]|不需要|不取消|(?<![特区分识级类性])别(?![的人])|无需|先不"
)
_SUPPOSITION = re.compile(r"\b(?:if|in ?case|suppose|supposing)\b|如果|要是|万一|假如|的话")
_CLAUSE_END = re.compile(r"[,.;!?。、]|\b(?:but|just|only|so)\b")


def normalise(text: str) -> str:
    """Lower case and Simplified characters, with order numbers, links and email addresses masked."""
    if len(text) > HEAD + TAIL:
        text = f"{text[:HEAD]} {text[-TAIL:]}"
    text = simplified(unicodedata.normalize("NFKC", text)).lower().replace("’", "'")
    text = _EMAIL.sub("email", _LINK.sub("link", text))
    return " ".join(_STRETCHED.sub(r"\1\1", _REFERENCE.sub("#", text)).split())


def tokens(normalised: str) -> list[str]:
    """Words and single Chinese characters, with every number as 0."""
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(normalised.replace("'", ""))]


def is_negated(normalised: str) -> bool:
    return bool(_NEGATION.search(normalised))


def ngrams(normalised: str) -> dict[str, float]:
    """Each n-gram with its weight.

    Two Chinese characters count as a word and a class of words as more; pieces, phrases and pairs of classes as half.
    """
    words = tokens(normalised)
    if not words:
        return {}
    chinese_words = (f"{a} {b}" for a, b in pairwise(words) if not a.isascii() and not b.isascii())
    whole = dict.fromkeys([*words, *chinese_words, *_scoped(normalised)], 1.0)
    classes = concepts(normalised)
    halves = dict.fromkeys([*_pieces(words), *_phrases(words), *map("".join, combinations(classes, 2))], 0.5)
    return halves | whole | dict.fromkeys(classes, 1.5)


def _pieces(words: list[str]) -> Iterator[str]:
    """Runs of letters, most of which survive a misspelling."""
    for padded in (f"<{word}>" for word in words if len(word) > 2):
        yield from (f"~{padded[at : at + size]}" for size in (3, 4) for at in range(len(padded) - size + 1))


def _phrases(words: list[str]) -> Iterator[str]:
    marked = ["^", *words, "$"]
    yield from map(" ".join, pairwise(marked))
    yield from map(" ".join, zip(marked, marked[1:], marked[2:], strict=False))
    stems = [word[:5] for word in words]
    yield from (f"{first}…{second}" for at, first in enumerate(stems) for second in stems[at + 2 : at + REACH])


def _scoped(normalised: str) -> Iterator[str]:
    """Marks what is denied, what is said in its place, and what is only supposed.

    "Don't cancel it, just send it" gives "-cancel" and "+send"; "what if I return it" gives "if:return".
    """
    if _SUPPOSITION.search(normalised):
        yield from (f"if:{word}" for word in tokens(normalised))
    if not is_negated(normalised):
        return
    for clause in _CLAUSE_END.split(normalised):
        negation = _NEGATION.search(clause)
        sign, words = ("-", tokens(clause[negation.end() :])[:REACH]) if negation else ("+", tokens(clause))
        yield from (sign + word for word in [*words, *map(" ".join, pairwise(words))])
