"""Turns a message into the words and runs of letters that the classifier weighs."""

import re
import unicodedata
from itertools import pairwise

from agents.understanding.language import HAN, simplified

# People say what they want at the start or the end, so the middle of a long message is left out.
HEAD, TAIL = 300, 200

_LINK = re.compile(r"https?://[!-~]+|www\.[!-~]+")
_EMAIL = re.compile(r"(?<![a-z0-9.+_-])[a-z0-9.+_-]+@[a-z0-9-]+\.[a-z0-9.-]+")
_REFERENCE = re.compile(r"#\s?[a-z]{0,4}-?\d[\d-]{2,}|(?<![a-z0-9])(?:[a-z]{1,4}-?\d{4,}|\d{6,})[\d-]*")
_STRETCHED = re.compile(r"([a-z!?.])\1{2,}")
_TOKEN = re.compile(rf"[a-z]+|\d+|[{HAN}?#]|[\U0001f300-\U0001faff]")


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


def ngrams(normalised: str) -> set[str]:
    """Runs of one to three tokens, and the runs of letters within words, which survive a misspelling."""
    words = tokens(normalised)
    marked = ["^", *words, "$"]
    found = set(words)
    found.update(map(" ".join, pairwise(marked)))
    found.update(map(" ".join, zip(marked, marked[1:], marked[2:], strict=False)))
    for word in words:
        if len(word) > 2:
            padded = f"<{word}>"
            found.update(f"~{padded[at : at + size]}" for size in (3, 4) for at in range(len(padded) - size + 1))
    return found
