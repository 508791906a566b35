"""Addresses in Latin script: find a street, then read the unit, town, region, postcode and country after it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..glossary import STOP_WORDS
from ..text import before, word_set
from .address import Address, Located
from .places import COUNTRIES, FRENCH_STREETS, REGIONS, STREET_ENDINGS, STREET_KINDS, STREET_OPENINGS

_LETTER = "a-zß-ÿāăąćčęěłńőřśšůűźżž"
_NAME = rf"[{_LETTER}][{_LETTER}'-]{{0,24}}"
_NOT_IN_STREET = (
    "to|at|is|for|from|and|in|on|it|my|i|please|instead|days?|weeks?|items?|but|with|of|a|address|the wrong|was|are|by"
)
_STREET_WORD = rf"(?!(?:{_NOT_IN_STREET}) )(?:\d{{1,3}}(?:st|nd|rd|th)|[{_LETTER}]{{1,2}}\.|{_NAME})"
_HOUSE = r"\d{1,5}[a-z]?(?:[-/]\d{1,5}[a-z]?)?"
_UNIT = (
    r"(?:(?:apartment|apt|suite|ste|unit|flat|floor|fl|room|rm|building|bldg|level|lot)"
    r"(?:\.? ?#? ?\d[a-z\d-]{0,5}|\.? #?(?:[a-z]\d{1,4}|[a-hj-z](?! [a-z]{1,2} )))"
    r"|# ?\d{1,4}[a-z]?|\d{1,2}(?:st|nd|rd|th) floor)(?![a-z\d])"
)
_STREET = re.compile(
    rf"(?<![a-z\d#$])(?:(?P<unit>{_UNIT})[,\n ]{{1,3}})?(?P<street>p\.? ?o\.? box \d{{1,6}}"
    rf"|{_HOUSE}(?: bis)?,? (?P<french>{FRENCH_STREETS})(?: {_NAME}){{1,5}}(?=[,\n ]+\d{{4,5}} [{_LETTER}])"
    rf"|{_HOUSE},? (?:(?:{_STREET_WORD} ){{1,4}}?(?:{STREET_KINDS})|broadway)"
    rf"(?: (?!st\.? [a-z]{{3}})(?:{STREET_KINDS}))?"
    rf"(?:\.? (?:[ns][ew]|[nsew]|(?:north|south|east|west)(?=[,\n]))\b(?! \d{{5}}))?(?: \d{{1,3}}(?=,))?"
    rf"|(?P<european>(?:(?:{STREET_OPENINGS})(?: {_NAME}){{1,4}},?"
    rf"|{_STREET_WORD} ?(?:{STREET_ENDINGS})) \d{{1,4}}[a-z]?)"
    rf"|(?P<bare>{_HOUSE}(?: {_STREET_WORD}){{1,4}}(?: \d{{1,3}})?)(?=[,\n]))(?![a-z\d])"
)
_NEXT_UNIT = re.compile(rf"\.?[,\n ]{{1,4}}({_UNIT})")
_UNIT_CORRECTION = re.compile(
    r"\b(apartment|apt|suite|unit|flat)(?: number)?(?: from \w{1,5})? (?:should be|is|to) #?(\d{1,5}[a-z]?)\b"
)
_POSTCODES = {
    "CA": r"[a-z]\d[a-z] ?\d[a-z]\d",
    "GB": r"[a-z]{1,2}\d[a-z\d]? ?\d[abd-hjlnp-uw-z]{2}",
    "IE": r"[a-z]\d[\dw] ?[a-z][a-z\d]\d[a-z\d]",
    "": r"\d{5}-\d{4}|\d{4}-\d{3}|\d\d-\d{3}|\d{4,5}",
}
_POSTCODE = re.compile(
    r"(?<![a-z\d#-])(?:"
    + "|".join(f"(?P<{code or 'digits'}>{form})" for code, form in _POSTCODES.items())
    + r")(?![a-z\d]|-\d)"
)
_POSTCODE_LABEL = r"(?:(?:the |my )?(?:zip|post(?:al)?) ?(?:code)?(?: is| to| should be)?:?)"
_LABELS = re.compile(rf"\b(?:{_POSTCODE_LABEL}(?= *[a-z]{{0,2}}\d)|(?:city|town|state|province|country)(?::| is\b))")
_COUNTRY = re.compile(
    rf"[,\n ]*(?:in )?\b({'|'.join(map(re.escape, COUNTRIES))})(?![a-z])(?<!us)|[,\n ]+(us)(?=$|[.,\n])"
)
_TOWN_WORD = re.compile(rf"([,\n ]*)((?:st|ft|mt)\.|d\.c\.?|n\.y\.?|{_NAME})(?![\d{_LETTER}])")
_ENDS_TOWN = (STOP_WORDS - word_set("new in on or me ok hi id of am")) | word_set(
    "phone tel name attn recipient asap cheers because since"
)
_PARTICLES = word_set("of de del la le du des am an der den upon on di da")
_REACH = 110


def find_western(typed: str, folded: str) -> Iterator[Located]:
    """`typed` is the narrowed message and `folded` its lower case."""
    taken = 0
    for match in _STREET.finditer(folded) if re.search(r"\d", folded) else ():
        if match.start() < taken:
            continue
        units, end = [match.span("unit")] if match["unit"] else [], match.end()
        while len(units) < 3 and (unit := _NEXT_UNIT.match(folded, end)):
            units, end = [*units, unit.span(1)], unit.end()
        end += _abbreviated(folded, end)
        place, length = read_place(typed[end : end + _REACH], postcode_first=bool(match["european"] or match["french"]))
        doubtful = match["bare"] or re.search(r"(?:way|close|walk|place|row|loop|drive)$|^via", match["street"])
        if (match["bare"] and not (place.postcode and place.city)) or (doubtful and _is_prose(match, place)):
            continue
        line1, line2 = typed[slice(*match.span("street"))], ", ".join(typed[slice(*unit)] for unit in units)
        taken = end + length
        yield (match.start(), taken), replace(place, line1=tidy(line1), line2=tidy(line2))


def find_fragment(typed: str, folded: str) -> Address:
    """Parts given without a street: "Austin, TX 78701", "the zip is 78701", "it's apt 4"."""
    unit = [*re.finditer(rf"(?<![a-z])(?<!not )(?<!instead of )(?!#){_UNIT}", folded)][-1:]
    address = Address(line2=tidy(typed[slice(*unit[0].span())]) if unit else "")
    if corrected := _UNIT_CORRECTION.search(folded):
        return Address(line2=f"{corrected[1].title()} {corrected[2].upper()}")
    lead = [*re.finditer(r"\b(?:to|it'?s|is(?: in)?)(?: in)? (?!\d)", folded[:_REACH])][-1:]
    start = unit[0].end() if unit else lead[0].end() if lead else 0
    place, length = read_place(typed[start : start + _REACH], postcode_first=False)
    whole = not start and not folded[length:].strip(" .!")
    if (place.region and (place.postcode or (whole and place.city))) or (
        place.postcode and (whole or place.country in ("GB", "CA"))
    ):
        return address.updated(place)
    if labelled := re.search(rf"\b{_POSTCODE_LABEL} *(?:from \S+ to )?", folded):
        code = _POSTCODE.match(folded, labelled.end())
        return replace(address, postcode=code[0].upper() if code else "")
    return address


def read_place(typed: str, postcode_first: bool) -> tuple[Address, int]:
    """Read what follows a street, and say how many characters that took."""
    folded = _LABELS.sub(lambda label: "," + " " * (len(label[0]) - 1), typed.lower())
    folded = re.sub(r"\.(?= ,)", " ", folded)  # "City: Salem. State: OR."
    opening = re.match(r"[,\n ]*(?:in (?!\d))?", folded)
    start = opening.end() if opening else 0
    code = _POSTCODE.match(folded, start)
    dutch = (
        re.match(r" ?(?!ss|sa|sd)[a-z]{2}(?=,? [a-z])", folded[code.end() :])
        if code and postcode_first and len(code[0]) == 4
        else None
    )
    dutch = dutch if dutch and dutch[0].strip() not in ("st", "la", "le") else None
    end = code.end() + (dutch.end() if dutch else 0) if code else start
    postcode = folded[start:end]
    words = _town_words(folded, end)
    end = words[-1].end() if words else end
    if not code and (gap := re.match(r"[,\n .]*", folded[end:])) and (code := _POSTCODE.match(folded, end + gap.end())):
        postcode, end = code[0], code.end()
    named = _COUNTRY.match(folded, end)
    country = COUNTRIES[named[1] or named[2]] if named else "NL" if dutch else ""
    if code and not country and code.lastgroup != "digits":
        country = code.lastgroup or ""
    region, country, words = _split_region(words, country, postcode)
    if not (region or postcode or named):
        words = _plain_town(words)
    towns = _towns(typed, words)
    end = named.end() if named else end if region or postcode else words[-1].end() if words else 0
    if len(towns) > 1 and not region:
        region = towns.pop() if re.search(r"shire$|^(?:Kent|Surrey|Essex|Devon|Co\b)", towns[-1]) else ""
    return Address(city=", ".join(towns), region=region, postcode=postcode.upper(), country=country), end


def tidy(words: str) -> str:
    """Capitalise what was typed all in lower case, and leave any other wording alone."""
    if words != words.lower():
        return words
    return re.sub(
        r"[\w']+", lambda word: word[0] if word.start() and word[0] in _PARTICLES else _capitalise(word[0]), words
    )


def _capitalise(word: str) -> str:
    if re.fullmatch(r"\d+[a-z]|[ns][ew]|po", word):
        return word.upper()
    return word[:2].title() + word[2:].title() if word.startswith(("mc", "o'")) else word.capitalize()


def _abbreviated(folded: str, end: int) -> bool:
    """Whether a full stop after the street closes "St." rather than the sentence."""
    return (
        bool(re.search(r"\b(?:st|ave|rd|dr|ln|blvd|ct|pl|hwy|pkwy|[nsew])$", before(folded, end, 6)))
        and folded[end : end + 1] == "."
    )


def _is_prose(match: re.Match[str], place: Address) -> bool:
    """Tell "2 shirts way too big" from "2 Orchard Way"."""
    return not (place.postcode or place.region) and bool(
        re.match(r" (?!in |instead|please)[a-z]", match.string[match.end() : match.end() + 9])
    )


def _town_words(folded: str, position: int) -> list[re.Match[str]]:
    words: list[re.Match[str]] = []
    while len(words) < 7 and (word := _TOWN_WORD.match(folded, position)):
        country = _COUNTRY.match(folded, position)
        if word[2] in _ENDS_TOWN or (country and words and words[-1][2] not in ("south", "new")):
            break
        words.append(word)
        position = word.end()
    return words


def _split_region(words: list[re.Match[str]], country: str, postcode: str) -> tuple[str, str, list[re.Match[str]]]:
    countries = [country] if country else ["AU"] if len(postcode) == 4 else ["US"] if postcode else list(REGIONS)
    for size in (3, 2, 1):
        name = " ".join(word[2] for word in words[-size:]).rstrip(".")
        for code in countries if len(words) >= size else ():
            regions = REGIONS.get(code, {})
            region = regions.get(name) or (name.upper() if name.upper() in regions.values() else "")
            everyday = name in ("in", "on", "or", "me", "ok", "hi", "id") and not postcode and "," not in words[-1][1]
            if region and len(words) == size and name in ("new york", "washington", "victoria", "quebec"):
                return (region, code, words) if name == "new york" else ("", country, words)
            if region and not everyday:
                return region, code, words[:-size]
    return "", country, words


def _plain_town(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """With no region or postcode to close it, a town ends at the first comma or small word."""
    for i, word in enumerate(words):
        if i == 3 or (i and word[1] != " ") or (word[2] in STOP_WORDS and word[2] != "new"):
            return words[:i]
    return words


def _towns(typed: str, words: list[re.Match[str]]) -> list[str]:
    written = typed[words[0].start(2) : words[-1].end()] if words else ""
    return [tidy(town.strip()) for town in re.split(r"[,\n]", written) if town.strip()]
