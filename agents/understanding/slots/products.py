"""Products named loosely, and the part that each plays in the message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .cues import speaks_of_part
from .glossary import GOODS, OPTION_WORDS, STOP_WORDS
from .roles import Role, read_roles
from .text import HAN, NOT, Span, before, either, fold, is_han, singular, word_set


@dataclass(frozen=True)
class Product:
    key: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    keys: tuple[str, ...]
    """The products that the words fit equally well. With more than one, the chat must ask."""
    span: Span
    score: float
    role: Role


WHOLE_NAME, HEAD_NOUN, SYNONYM, MODIFIER = 1.0, 0.8, 0.75, 0.55
_TIE = 0.1
_LONGEST = 12
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?")
_NAME_TAIL = re.compile(r" (?:with|for|in) | - |[(,|]")
_VAGUE_HEADS = word_set("set kit pack pair bundle machine maker cleaner system edition pro max mini plus bean")
_VAGUE_MODIFIERS = word_set("""
    smart electric portable digital mechanical indoor outdoor action gaming running hiking cycling office garden patio
    water air wall desk pet dog cat baby kid tea coffee yoga security led home kitchen travel classic premium basic
    organic long short big little day night winter summer rain gift work car door floor power hand face body full
""")
# Everyday words one slip away from a product's name.
_REAL_WORDS = word_set("""
    short shorts shift shoot shots shows sheet table cable battle better boost booth books change changed charge charged
    charges clerk click cloak close check chain cheap match water witch watched speak speaks ready reader matter mouth
    moose house horse phony print printed right light later letter paint pains parts plants points drill sweet blank
    packet socket tower scare store spoke chairman monitored content compute commuter heater header dresser grille
""")
_DETERMINED = re.compile(r"\b(?:the|my|that|this|these|those|both|a|an|two|return|cancel) $")
_NOUN_NEXT = re.compile(r" (?![a-z]+(?:s|ed)\b|broke|fell)")
_BEFORE_ONE_CHARACTER = re.compile(r"(?:^|[的个只件双把盏台条顶口款退换消买和跟了那这要,、 ])$")
_NOT_THE_PRODUCT = re.compile(
    r" (?:number|no\b|call|compartment|sleeve|holder|pocket|case|cover|stand|of\b)|号|壳|套|膜|光|[裹邮装括]"
)
_EVERYTHING = either(
    r"(?<!and )every ?thing(?! else (?:is|was|can))|(?:all|any) of it|it all|the lot"
    r"|(?:whole|entire|full|complete) (?:order|thing|lot|purchase|package)|every item|the whole of"
    r"|(?:all|both)(?: of)?(?: the| my)?(?: \w{1,5})? (?:items|things|products)",
    "整单|整个订单|(?:所有|全部)的?(?:东西|商品)",
)
_ALL_OF_THEM = either(
    r"(?:all|any|both) of (?:them|those|these)|them (?:all|both)|(?:all|both)(?= *(?:[.,!]|please|$)| but| except)",
    "全部|全都|全退|所有|都[退取换]|都不要|都要[退换]",
)
_THE_REST = either("the rest|the others|the other (?:items|things|stuff)", "其他|其它|其余|剩下|别的")
_AS_VERB = re.compile(r"\b(?:i|(?:want|like|need|have|going) to|can|cannot|can'?t|will) $")
_STAYS = re.compile(
    r"(?: else)?(?: (?:in|from|on)[ \w#]{1,24}?)? (?:(?:is|was|looks) (?:fine|ok|good|great|perfect)|(?:can )?stays?)"
)
_NOT_EVERYTHING = re.compile(
    rf"(?:\bnot|{NOT}(?: (?:want|need) to)? (?:cancel|return|refund|exchange)|\bkeep(?:ing)?|\btried|\bat|that'?s"
    r"|thanks for"
    r"|不是|不用|不要|别)(?: the| my)? ?(?:退|取消)?$"
)


def find_products(text: str, products: Sequence[Product]) -> list[Mention]:
    """Find each mention of the given products, in the order of the text."""
    folded = fold(text)
    found = list(_scan(folded, tuple(products)))
    roles = read_roles(
        folded,
        [span for _, span, _ in found],
        others_meant=bool(found) and (wants_everything(text, ()) or speaks_of_part(text)),
    )
    return [Mention(*mention, role) for mention, role in zip(found, roles, strict=True)]


def wants_everything(text: str, mentions: Sequence[Mention]) -> bool:
    """Whether the text takes in a whole order ("all of it", 全部), less any mention whose role is kept.

    Beside a target product, "both" and 都 speak of that product instead.
    """
    folded = fold(text)
    named = any(mention.role is Role.TARGET for mention in mentions)
    if not named and any(mention.role is Role.KEPT for mention in mentions) and _THE_REST.search(folded):
        return True
    return any(
        not _NOT_EVERYTHING.search(before(folded, match.start(), 30)) and not _STAYS.match(folded, match.end())
        for cue in ([_EVERYTHING] if named else [_EVERYTHING, _ALL_OF_THEM])
        for match in cue.finditer(folded)
    )


def _words(name: str) -> list[str]:
    return [singular(word) for word in _WORD.findall(fold(name))]


@lru_cache(maxsize=4096)
def _phrases(name: str) -> dict[str, float]:
    """Every way to call a product of this name, written without spaces, and how telling each is."""
    words = _words(_NAME_TAIL.split(fold(name).replace("套装", " ").replace("礼盒", " "))[0])[-_LONGEST:]
    nouns = [i for i, word in enumerate(words) if word not in _VAGUE_HEADS and not re.search(r"\d", word)]
    head = nouns[-1] if nouns else len(words) - 1
    phrases: dict[str, float] = {}
    for start in range(len(words)):
        for end in range(start + 1, len(words) + 1):
            if score := _score(words[start:end], holds_head=start <= head < end):
                phrases["".join(words[start:end])] = score
    heads = {phrase for phrase, score in phrases.items() if score >= HEAD_NOUN}
    synonyms = {word: SYNONYM for group in _SYNONYMS if heads & group for word in group}
    telling = {phrase: max(score, synonyms.get(phrase, 0)) for phrase, score in phrases.items()}
    return synonyms | telling | {"".join(_words(name)): WHOLE_NAME}


def _score(words: list[str], holds_head: bool) -> float:
    phrase = "".join(words)
    if is_han(phrase[-1]):
        if len(words) == 1:
            return MODIFIER if holds_head and phrase not in "子机器品装款版色的" else 0
        return HEAD_NOUN if holds_head else MODIFIER if len(words) > 2 else 0
    if len(phrase) < 3 or phrase in STOP_WORDS or phrase.isdigit():
        return 0
    if holds_head:
        return HEAD_NOUN
    vague = phrase in _VAGUE_MODIFIERS or (phrase in OPTION_WORDS and not holds_head)
    return 0 if vague else SYNONYM if len(words) > 1 else MODIFIER


_SYNONYMS = [{"".join(_words(word)) for word in group} for group in GOODS]


@lru_cache(maxsize=128)
def _index(products: tuple[Product, ...]) -> tuple[dict[str, dict[Product, float]], set[str], list[str]]:
    index: dict[str, dict[Product, float]] = {}
    for product in products:
        for name in product.names:
            for phrase, score in _phrases(name).items():
                owners = index.setdefault(phrase, {})
                owners[product] = max(score, owners.get(product, 0))
    beginnings = {phrase[:end] for phrase in index for end in range(1, len(phrase) + 1)}
    return index, beginnings, [phrase for phrase in index if len(phrase) >= 4 and phrase.isascii()]


def _respell(word: str, spellings: list[str]) -> str:
    stem = singular(word)
    if len(word) < 4 or word in STOP_WORDS or word in _REAL_WORDS or stem in OPTION_WORDS or word.endswith("ed"):
        return stem
    near = process.extractOne(stem, spellings, scorer=OSA.distance, score_cutoff=2 if len(stem) > 8 else 1)
    if not near or near[0][0] != stem[0]:
        return stem
    # Among short words only swapped or doubled letters are surely a slip: "lmap", but not "lame".
    return near[0] if min(len(stem), len(near[0])) > 4 or set(stem) == set(near[0]) else stem


def _scan(folded: str, products: tuple[Product, ...]) -> Iterator[tuple[tuple[str, ...], Span, float]]:
    index, beginnings, spellings = _index(products)
    tokens = list(_WORD.finditer(folded))
    typed = [singular(token[0]) for token in tokens]
    words = [stem if stem in beginnings else _respell(t[0], spellings) for stem, t in zip(typed, tokens, strict=True)]
    start = 0
    while start < len(tokens):
        phrase, end, owners = "", start + 1, None
        for last in range(start, min(start + _LONGEST, len(tokens))):
            phrase += words[last]
            if phrase not in beginnings:
                break
            if phrase in index:
                end, owners = last + 1, index[phrase]
        span = tokens[start].start(), tokens[end - 1].end()
        if owners and _names_a_product(folded, span, best := max(owners.values()), words[end : end + 1]):
            tied = [product for product, score in owners.items() if best - score < _TIE]
            score = best if words[start:end] == typed[start:end] else best - _TIE
            yield _likeliest(tied, words[max(0, start - 3) : start]), span, round(score, 2)
        start = end


def _names_a_product(folded: str, span: Span, score: float, following: list[str]) -> bool:
    start, end = span
    if score < WHOLE_NAME or not is_han(folded[start]):
        other = _NOT_THE_PRODUCT.match(folded, end)
        if other and (other[0] != " of" or folded[start:end] == "cup"):
            return False
    if is_han(folded[start]):
        alone = end - start == 1 and score < WHOLE_NAME and folded[end : end + 1] != "子"
        return not alone or bool(_BEFORE_ONE_CHARACTER.search(before(folded, start, 1)))
    if score > MODIFIER:
        return not _AS_VERB.search(before(folded, start, 12)) and not before(folded, end, 7).endswith("in case")
    describes_next = _NOUN_NEXT.match(folded, end) and following and following[0] not in STOP_WORDS
    return not describes_next and bool(_DETERMINED.search(before(folded, start, 20)) or start == 0)


def _likeliest(tied: list[Product], preceding: list[str]) -> tuple[str, ...]:
    """Let earlier words settle a tie: "indoor camera" is the Indoor Security Camera."""
    if len(tied) == 1:
        return (tied[0].key,)
    telling = set(preceding) - STOP_WORDS
    shared = {product.key: len(telling.intersection(_words(" ".join(product.names)))) for product in tied}
    most = max(shared.values())
    return tuple(key for key, count in shared.items() if count == most)
