"""Mends slips of the finger in common words, which would otherwise reach the encoder as nonsense."""

import re
from collections.abc import Container, Iterable, Iterator

SHORTEST_WORD = 5

_WORD = re.compile(r"[a-z]+")


class Speller:
    def __init__(self, common: Iterable[str], known: Container[str]) -> None:
        """`common` words come rarest first, so a slip that fits two goes to the commoner. `known` ones are left be."""
        self._meant = {
            slip: word
            for word in common
            if len(word) >= SHORTEST_WORD and _WORD.fullmatch(word)
            for slip in slips(word)
            if slip not in known
        }

    def mend(self, normalised: str) -> str:
        return _WORD.sub(lambda word: self._meant.get(word[0], word[0]), normalised)


def slips(word: str) -> Iterator[str]:
    """A letter dropped, doubled or swapped with the next. Never a wrong letter: "cancer" is not "cancel"."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
