"""Find a product's option values in a customer's words."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from .glossary import COLOURS, MATERIALS, OPTION_WORDS, SIZES, STOP_WORDS, UNITS
from .text import HAN, NOT, NUMBER_WORDS, Span, before, fold, is_han, singular, word_set

Option = tuple[str, str]
"""A name and a value, as the shop writes them."""


@dataclass(frozen=True)
class Hit:
    span: Span
    options: frozenset[Option]
    """What the words may mean. Empty for a colour, size or measure that the product does not come in."""


_HAN_WORDS = "|".join(sorted((word for word in OPTION_WORDS if is_han(word)), key=len, reverse=True))
_TOKEN = re.compile(
    r"(?<![a-z\d])(?:(?:(?:extra|x)[ -]?){1,3}(?:large|small)|[23]xl|navy blue|stainless steel)(?![a-z])"
    rf"|(?:{_HAN_WORDS})色?|[{HAN}]"
    r"|(?<![a-z\d])[a-z]{1,3}\d{1,2}(?![\d.]?\d|[a-z])|\d{1,3},\d{3}(?!\d)|\d+(?:\.\d+)?|[a-z]+(?:'[a-z]+)?"
    r"|(?<=\d)\"|[%,.;!?。\n]"
)
_COMPOUNDS = {"2xl": "xxl", "3xl": "xxxl", "navy blue": "navy", "stainless steel": "stainless", '"': "inch"}
_EVERYDAY = word_set(
    "high low full half light dark standard fixed plain basic fresh custom battery manual art road power"
)
_SAYS_NOTHING = STOP_WORDS | set(UNITS) | word_set("size color card cover neck brand non mode life level set in")
_ABSENT = re.compile(r"(?:no|none|false|无|否)$|(?:not?|without) |不")
_WITHOUT = re.compile(
    rf"(?:\b(?:no|non|without|w/o)|{NOT}(?: need| want| have)?(?: to)?)[ -](?:(?:a|an|the|any|be|extra|it|them) )?$"
    r"|(?:不[要带用]?|无|没有?)$"
)
_PICKED_NUMBER = re.compile(r"(?:^|\b(?:an?|to|for|in|of|not|need|want|meant|be|us|uk|eu) |[换改][成为个]?|要) ?$")
_LINKS = word_set("in to of be is should 换 成 改 要")
_FLAWS = word_set(
    "hole crack scratch stain spot mark dent tear rip chip problem issue favor favour question mistake change"
)
_LONGEST = 8


def _plain(token: str, after_number: bool) -> str:
    if after_number and token in ("l", "h", "m"):
        return {"l": "liter", "h": "hour", "m": "meter"}[token]
    if token[0].isdigit() and "," in token:
        return token.replace(",", "")
    if token in _COMPOUNDS:
        return _COMPOUNDS[token]
    if extra := re.fullmatch(r"((?:(?:extra|x)[ -]?){1,3})([ls])(?:arge|mall)", token):
        return "x" * extra[1].count("x") + extra[2]
    if is_han(token):
        return OPTION_WORDS.get(token) or OPTION_WORDS.get(token[:-1], token)
    return OPTION_WORDS.get(token) or OPTION_WORDS.get(singular(token), singular(token))


def _tokens(folded: str) -> tuple[list[str], list[Span]]:
    words: list[str] = []
    spans: list[Span] = []
    for match in _TOKEN.finditer(folded):
        words.append(_plain(match[0], after_number=bool(words) and words[-1][0].isdigit()))
        spans.append(match.span())
    for i, (word, following) in enumerate(pairwise([*words, ""])):
        if word in NUMBER_WORDS and (following in UNITS or (word != "one" and words[i - 1 : i] == ["size"])):
            words[i] = word = str(NUMBER_WORDS[word])
        if following == "liter" and re.fullmatch(r"\d{1,3}(?:\.\d{1,3})?", word):
            words[i : i + 2] = str(round(float(word) * 1000)), "ml"
    return words, spans


@lru_cache(maxsize=4096)
def plain_words(label: str) -> tuple[str, ...]:
    """An option's name or value in the glossary's words, so that 蓝色 equals Blue, and "large" equals L."""
    return tuple(_tokens(fold(label))[0])


def _parts(words: tuple[str, ...]) -> Iterator[str]:
    """The pieces of a longer value that a customer may use for it: "google", "1 tb"."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
            part = words[start:end]
            if not all(word in _SAYS_NOTHING for word in part) and (
                len("".join(part)) > 1 or part[0].isdigit() or part[0] in SIZES
            ):
                yield "".join(part)


@lru_cache(maxsize=512)
def _index(options: frozenset[Option]) -> dict[str, set[Option]]:
    whole: dict[str, set[Option]] = {}
    partial: dict[str, set[Option]] = {}
    for option in options:
        words = plain_words(option[1])
        if words not in (("yes",), ("no",), ("none",), ("true",), ("false",)):
            whole.setdefault("".join(words), set()).add(option)
            for part in () if _ABSENT.match(fold(option[1])) else _parts(words):
                partial.setdefault(part, set()).add(option)
    return partial | whole


def find_values(folded: str, options: frozenset[Option], held: Set[Option] = frozenset()) -> list[Hit]:
    words, spans = _tokens(folded)
    index = _index(options)
    names = {name: set(plain_words(name)) for name, _ in options}
    hits: list[Hit] = []
    start = spent = 0  # A label is spent once the value before it has taken it.
    while start < len(words):
        ends = range(min(start + _LONGEST, len(words)), start, -1)
        end = next((end for end in ends if "".join(words[start:end]) in index), start + 1)
        span, phrase = (spans[start][0], spans[end - 1][1]), "".join(words[start:end])
        preceding, following = words[max(0, start - 2) : start], words[end : end + 1]
        meant = index.get(phrase, set())
        if phrase[0].isdigit() and end == start + 1 and following and following[0] in UNITS:
            # Its measure was not matched along with it, so the number is of another measure, or not offered.
            meant = {option for option in meant if following[0] in names[option[0]] | {"g"} and option[1].isdigit()}
        labelled = _labelled(meant, names, words[max(spent, start - 3) : start][::-1]) if meant else set()
        if meant and not labelled and (labelled := _labelled(meant, names, _label_after(words, end))):
            spent = end + 1 + (words[end + 1 : end + 2] == ["color"])
        flaw = not _FLAWS.isdisjoint(following)
        if labelled or (not flaw and meant and _stands_alone(folded, span, phrase, following)):
            hits.append(Hit(span, frozenset(labelled or meant)))
        elif not flaw and not meant and _not_offered(phrase, preceding, following, options):
            hits.append(Hit(span, frozenset()))
        start = end
    return sorted(_settle(hits, held) + list(_switches(folded, words, spans, options)), key=lambda hit: hit.span)


def _labelled(meant: set[Option], names: dict[str, set[str]], neighbours: list[str]) -> set[Option]:
    """The meanings whose option is named by the nearest words: "black dial", "lens color in brown"."""
    labelled: set[Option] = set()
    for word in [word for word in neighbours if word not in _LINKS][:2]:
        narrower = {option for option in labelled or meant if word in names[option[0]]}
        if not narrower:
            break
        labelled = narrower
    return labelled


def _label_after(words: list[str], end: int) -> list[str]:
    return (
        words[end : end + 2] if words[end : end + 1] == ["of"] or not _LINKS.intersection(words[end : end + 1]) else []
    )


def _stands_alone(folded: str, span: Span, phrase: str, following: list[str]) -> bool:
    """Whether an unlabelled word is an option's value here, unlike in "a full refund" or "2 days"."""
    closed = not following or following[0] in STOP_WORDS or not following[0].isalpha() or following[0] in "的吧号"
    if re.fullmatch(r"[\d.]+", phrase):
        counted = following and following[0] in ("of", "more") and len(phrase) < 2
        return closed and not counted and bool(_PICKED_NUMBER.search(before(folded, span[0], 8)))
    if phrase in _EVERYDAY:
        complaint = re.search(r"\bthe $", before(folded, span[0], 4)) and not re.match(
            r"one|version|\d", "".join(following)
        )
        return (closed and not complaint) or following == ["powered"]
    return True


def _not_offered(word: str, preceding: list[str], following: list[str], options: frozenset[Option]) -> bool:
    for family in (COLOURS, SIZES, MATERIALS):
        if word in family:
            return any(part in family for _, value in options for part in plain_words(value))
    if not word[0].isdigit():
        return False
    if following and following[0] in UNITS:
        return any(following[0] in plain_words(value) for _, value in options)
    counts_sizes = following == ["size"] and len(word) == 1 and word < "5"  # "Two sizes too small."
    return (
        "size" in preceding[-1:] + following and not counts_sizes and any("size" in plain_words(n) for n, _ in options)
    )


def _settle(hits: list[Hit], held: Set[Option]) -> list[Hit]:
    """A value that suits two options goes to the one that no other words claim; a bare "medium" is a size."""
    new = [hit for hit in hits if not hit.options <= held]
    claimed = {next(iter(names)) for hit in new if len(names := {name for name, _ in hit.options}) == 1}
    settled = []
    for hit in hits:
        free = frozenset(option for option in hit.options if option[0] not in claimed) or hit.options
        sizes = frozenset(option for option in free if plain_words(option[0]) == ("size",))
        settled.append(replace(hit, options=sizes or free))
    return settled


def _switches(folded: str, words: list[str], spans: list[Span], options: frozenset[Option]) -> Iterator[Hit]:
    """Options that are asked for by name: "waterproof", "no backlight"."""
    for absent in (option for option in options if _ABSENT.match(fold(option[1]))):
        name = plain_words(absent[0])
        present = frozenset(option for option in options if option[0] == absent[0]) - {absent}
        for i, word in enumerate(words):
            by_name = tuple(words[i : i + len(name)]) == name and bool(name)
            if not by_name and not (word == "waterproof" and "water" in name):
                continue
            start, end = spans[i][0], spans[i + len(name) - 1 if by_name else i][1]
            if without := _WITHOUT.search(before(folded, start, 20)):
                yield Hit((start - len(without[0]), end), frozenset({absent}))
            elif len(present) == 1 or re.search(r"with (?:an? )?$|[带要]$", before(folded, start, 8)):
                yield Hit((start, end), present)
