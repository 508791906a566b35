"""Which variant a customer has and which they want."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from .glossary import SIZES
from .option_words import Hit, Option, find_values, plain_words
from .products import Mention
from .roles import Role
from .text import SENTENCE_END, before, blank, either, fold


@dataclass(frozen=True)
class Variant:
    sku: str
    options: Mapping[str, str]


@dataclass(frozen=True)
class Choice:
    variants: tuple[Variant, ...]
    """Those that fit, never the one that the customer has. Empty when what they ask for is not offered."""
    stated: bool
    """Whether the words ask for anything. If not, every other variant fits."""
    fitting: tuple[Variant, ...] = field(default=(), compare=False)
    """All that have what is asked for, including those that also differ in something that was not mentioned."""

    @property
    def settled(self) -> Variant | None:
        """The variant that they surely mean. Without one, the chat asks."""
        return self.variants[0] if self.stated and len(self.variants) == 1 else None


_WANTS = (
    r"(?:should(?: have|'ve)|meant to|supposed to) \w+|want(?:ed)?|need(?:ed)?|prefer"
    r"|(?:'d|id|would) (?:like|love|rather)"
    r"|for|to|into|meant|make|send|give|get|but|should|actually|can|could|please|in stock"
)
_CUE = re.compile(
    r"(?<![a-z])(?:(?P<refuses>(?:instead of|rather than|anything but|other than|except"
    r"|(?:don'?t|do not) (?:want|like|need)"
    r"|not a fan of|not|no|without|hate)(?![a-z])|不要|不是|不想要|不喜欢|除了)"
    rf"|(?P<wants>(?:{_WANTS})(?![a-z]))"
    r"|(?P<has>(?:ordered|bought|got|received|picked|chose|selected|sent|came|arrived"
    r"|(?<!can )(?<!could )(?<!may )i have|currently"
    r"|from(?! (?:my )?order|  )|mine)"
    r"(?![a-z]))"
    r"|(?P<swaps>(?:swap|exchange|change|switch|trade|replace)(?= (?:the|my|this|that|these|those)\b)))"
    r"|(?P<has_zh>买的|买了|买成|拍的|拍了|拍成|选的|选了|选成|收到|发的|发成|原来|现在是|把|从)"
    rf"|(?P<wants_zh>换|改|要|想)|(?P<ends>{SENTENCE_END}|,|\band\b)"
)
_PIVOT = either("for|to|into|with", "[换改][成为个]?")
_INCIDENTAL = re.compile(r"(?:\b(?:my|our|too|so|very|bit|little|runs?|quite|kinda|really)|太|偏|有点|我的) ?$")
_SUBJECT = re.compile(
    r"的?(?:那[个件])?_{0,12}(?:[换改][成为]|太)"
    r"| (?:ones?|_{1,30}) (?:(?:is|are|was|were)(?! (?:what|the one|fine|better|good|ok|perfect))|do(?:es)?n'?t"
    r"|(?:should|needs to|has to) be(?! (?:fine|better|good|ok|perfect))"
    r"|i (?:got|ordered|bought|received|have))\b"
)
_ONE_SIZE = r"(?:a|one|1|next|the next) size"
_STEPS = {
    1: either(rf"{_ONE_SIZE} (?:up|bigger|larger)|up {_ONE_SIZE}|size up", "[换要改][成个]?大一个?[码号]"),
    -1: either(rf"{_ONE_SIZE} (?:down|smaller)|down {_ONE_SIZE}|size down", "[换要改][成个]?小一个?[码号]"),
}
_DIRECTIONS = {
    1: either(r"(?:an?|something|for|in|to) (?:bigger|larger)(?! than)", "[换要改][成个]?大一?[点些]"),
    -1: either(r"(?:an?|something|for|in|to) smaller(?! than)", "[换要改][成个]?小一?[点些]"),
}
_BETWEEN_PRODUCTS = re.compile(rf"{SENTENCE_END}|[,、]|\b(?:and|also|plus)\b|和|还有|另外")
_ITS_ADJECTIVES = re.compile(r"\b(?:the|my|a|an) (?:[\w-]+ ){0,2}$|\w{1,2}色的?$")


def choose_variant(words: str, variants: Sequence[Variant], current: Variant | None = None) -> Choice:
    """Fit variants to the words about one product. What is not mentioned stays as in `current`, if that exists."""
    folded = fold(words)
    held = set(current.options.items()) if current else set()
    options = frozenset(held.union(*(variant.options.items() for variant in variants)))
    had, wanted, refused = _sort_hits(folded, find_values(folded, options, held))
    # "I ordered red" from someone who holds blue asks for red, unless they go on to ask for another colour.
    settled = {name for hit in wanted for name, _ in hit.options}
    wanted += [
        hit
        for hit in had
        if held and hit.options and hit.options.isdisjoint(held) and settled.isdisjoint(dict(hit.options))
    ]
    wanted = [_instead_of(hit, had + refused, held) for hit in wanted]
    others = [variant for variant in variants if not current or variant.sku != current.sku]
    if any(not hit.options for hit in wanted):
        return Choice((), stated=True)
    meanings = [hit.options for hit in wanted]
    if not any("size" in plain_words(name) for meaning in meanings if not meaning & held for name, _ in meaning):
        meanings += _size_step(folded, held, options)
    if frozenset() in meanings:
        return Choice((), stated=True)
    demands = _demands(meanings, held)
    unwanted = {option for hit in refused for option in hit.options}
    fitting = [
        variant
        for variant in others
        if unwanted.isdisjoint(variant.options.items())
        and all(not d.isdisjoint(variant.options.items()) for d in demands)
    ]
    if not unwanted and all(demand <= held for demand in demands):
        return Choice(tuple(others), stated=False)
    mentioned = {name for name, _ in unwanted.union(*demands)}
    unchanged = {option for option in held if option[0] not in mentioned}
    alike = [variant for variant in fitting if unchanged.issubset(variant.options.items())]
    return Choice(tuple(alike or fitting), stated=True, fitting=tuple(fitting))


def _instead_of(hit: Hit, left_behind: list[Hit], held: set[Option]) -> Hit:
    """After "I don't like the green lenses", "brown" is for the lenses, though frames come in brown too."""
    names = {name for other in left_behind for name, _ in other.options & held}
    return replace(hit, options=frozenset(option for option in hit.options if option[0] in names) or hit.options)


def held_variants(words: str, variants: Sequence[Variant], swapping: bool = False) -> tuple[Variant, ...]:
    """Which of the variants that a customer holds they point at: "return the blue one".

    When `swapping`, words for the variant that they want in its place are left out.
    """
    folded = fold(words)
    options = frozenset(option for variant in variants for option in variant.options.items())
    has, wanted, refused = _sort_hits(folded, find_values(folded, options))
    kept = [
        hit for hit in has + wanted if re.search(r"keep(?:ing)? (?:the )?$|留下?$", before(folded, hit.span[0], 14))
    ]
    kept += [hit for hit in has + wanted if re.match(r"的?(?:留|不退)", folded[hit.span[1] : hit.span[1] + 3])]
    disliked = [
        hit
        for hit in refused
        if re.search(r"(?:want|like|need|hate) (?:the )?$|[要欢]$", before(folded, hit.span[0], 12))
    ]
    pointed = [hit for hit in has + disliked + ([] if swapping else wanted) if hit.options and hit not in kept]
    demands = _demands([hit.options for hit in pointed], set())
    excluded = {option for hit in kept + ([] if swapping else refused) if hit not in disliked for option in hit.options}
    return tuple(
        variant
        for variant in variants
        if excluded.isdisjoint(variant.options.items())
        and all(not d.isdisjoint(variant.options.items()) for d in demands)
    )


def words_about(text: str, mentions: Sequence[Mention], *, by_place: bool = False) -> dict[str, str]:
    """Share a message out among its target products, by key, for `choose_variant` and `held_variants`.

    With `by_place`, each mention has a share of its own, under its index.
    """
    folded = fold(text)
    hidden = []
    for mention in mentions:
        start, end = mention.span
        adjectives = mention.role is not Role.TARGET and _ITS_ADJECTIVES.search(before(folded, start, 30))
        hidden.append((start - len(adjectives[0]) if adjectives else start, end))
    folded = blank(folded, hidden, "_")
    targets = [mention for mention in mentions if mention.role is Role.TARGET]
    cuts = [0]
    for first, second in pairwise(targets):
        breaks = list(_BETWEEN_PRODUCTS.finditer(folded, first.span[1], second.span[0]))
        adjectives = _ITS_ADJECTIVES.search(folded, max(first.span[1], second.span[0] - 30), second.span[0])
        cuts.append(breaks[-1].end() if breaks else adjectives.start() if adjectives else second.span[0])
    shares: dict[str, str] = {}
    for mention, (start, end) in zip(targets, pairwise([*cuts, len(folded)]), strict=False):
        for key in [str(mentions.index(mention))] if by_place else mention.keys:
            shares[key] = shares.get(key, "") + folded[start:end] + " "
    return shares


def _sort_hits(folded: str, hits: list[Hit]) -> tuple[list[Hit], list[Hit], list[Hit]]:
    """Sort values into had, wanted and refused, by the nearest cue before each."""
    cues = list(_CUE.finditer(blank(folded, (hit.span for hit in hits), "_"))) if hits else []
    cue_ends = [cue.end() for cue in cues]
    has, wanted, refused = [], [], []
    for hit in hits:
        start, end = hit.span
        place = bisect_right(cue_ends, start)
        cue = cues[place - 1] if place else None
        kind = (cue.lastgroup or "").removesuffix("_zh") if cue else ""
        pivot = _PIVOT.search(folded, end, end + 40)
        if incidental := _INCIDENTAL.search(before(folded, start, 10)):
            has += [hit] if incidental[0].startswith(("my", "我的")) else []
        elif (cue and kind == "refuses" and start - cue.end() < 16) or re.match(
            r"的?不要了?(?:$|\W)", folded[end : end + 5]
        ):
            refused.append(hit)
        elif kind == "has" or (kind == "swaps" and pivot) or _SUBJECT.match(folded, end):
            has.append(hit)
        else:
            wanted.append(hit)
    return has, wanted, refused


def _demands(meanings: list[frozenset[Option]], held: set[Option]) -> list[set[Option]]:
    """One set of acceptable values for each option. Beside another value, the held one is what they leave behind."""
    by_names: dict[frozenset[str], list[frozenset[Option]]] = {}
    for meaning in meanings:
        by_names.setdefault(frozenset(name for name, _ in meaning), []).append(meaning)
    demands = []
    for rivals in by_names.values():
        rivals = [meaning for meaning in rivals if not meaning <= held] or rivals
        agreed = set(frozenset.intersection(*rivals))
        demands.append(agreed or set().union(*rivals))
    return demands


def _size_step(folded: str, held: set[Option], options: frozenset[Option]) -> list[frozenset[Option]]:
    """Read "a size up" as the very next size, which may not be offered, and "a bigger one" as any above."""
    step = next((step for step, pattern in _STEPS.items() if pattern.search(folded)), 0)
    direction = step or next((sign for sign, pattern in _DIRECTIONS.items() if pattern.search(folded)), 0)
    for name, value in sorted(held) if direction else ():
        if "size" in plain_words(name) and (rank := _rank(value)) is not None:
            ranks = {option: _rank(option[1]) for option in options if option[0] == name}
            gaps = {option: (other - rank) * direction for option, other in ranks.items() if other is not None}
            return [frozenset(option for option, gap in gaps.items() if (gap == 1 if step else gap > 0))]
    return []


def _rank(size: str) -> float | None:
    word = next(iter(plain_words(size)), "")
    return list(SIZES).index(word) if word in SIZES else float(word) if re.fullmatch(r"[\d.]+", word) else None
