"""What every slot reader shares: folded text whose offsets are the message's own, words and numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal

import cn2an

Span = tuple[int, int]

HAN = "\u4e00-\u9fff"
HAN_DIGITS = "零一二两三四五六七八九十百千万"
NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        re.findall(r"\w+", "one two three four five six seven eight nine ten eleven twelve"), 1
    )
}
NOT = r"\b(?:(?:do|does|did|is|was|are|were|wo|ca|has|have|could|would|should)n'?t|not|never|cannot)"
SENTENCE_END = r"[!?;。\n]|\.(?!\d)"

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(wide): ord(plain) for wide, plain in zip("\u3000\xa0\t\r‘’“”–—×￥İ", "    ''\"\"--x¥I", strict=True)
}


def narrow(text: str) -> str:
    """Turn full-width and typographic characters into plain ones, one for one."""
    return text.translate(_NARROW)


def fold(text: str) -> str:
    """Narrow and lower-case, one character for one, so that a span in the result is a span in the message."""
    return narrow(text).lower()


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def is_han(word: str) -> bool:
    return "\u4e00" <= word[:1] <= "\u9fff"


def either(english: str, chinese: str = "") -> re.Pattern[str]:
    """Compile whole English words or Chinese text. Unlike with `\\b`, English may be glued to Chinese."""
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])" + (f"|{chinese}" if chinese else ""))


def before(text: str, position: int, reach: int = 48) -> str:
    """The text just before a position. A bounded look keeps every reader linear."""
    return text[max(0, position - reach) : position]


def blank(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def singular(word: str) -> str:
    word = word.removesuffix("'s")
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us")):
        return word
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith(("lves", "rves")):
        return word[:-3] + "f"
    if word.endswith("ies") and len(word) > 4 and not word.endswith(("oodies", "ookies", "anies")):
        return word[:-3] + "y"
    return "knife" if word == "knives" else word[:-1]


def read_number(written: str) -> Decimal | None:
    """Read 1,200.50, 12,50, "two" or 三十."""
    if written in NUMBER_WORDS:
        return Decimal(NUMBER_WORDS[written])
    if written[0].isdigit():
        parts = re.fullmatch(r"(.*?)(?:[.,](\d{1,2})|\.(\d{3}))?", written)
        assert parts
        return Decimal(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or parts[3] or ""))
    try:
        return Decimal(str(cn2an.cn2an(written, "normal"))).quantize(Decimal(1))
    except (ValueError, LookupError):
        return None
