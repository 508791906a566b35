import re
from collections.abc import Sequence
from dataclasses import replace

from ..text import Span, before, blank, narrow
from .address import Address, Located
from .chinese import find_chinese
from .contact import find_name, find_phone
from .western import find_fragment, find_western

_OLD = re.compile(
    r"(?:\b(?:from|not(?: to)?|instead of|rather than"
    r"|(?<!is )(?<!was )(?:old|previous|current)(?: \w+){0,2}(?: is| was)?"
    r"|used to (?:be|live at)"
    r"|no longer (?:live )?at|i (?:put|entered|typed|gave|wrote)|it says|currently(?: \w+){0,2}"
    r"|(?:don'?t|do not) (?:\w+ ){1,2}(?:to|at))"
    r"|从|不是|(?:原来?|旧|之前)的?(?:地址)?[是填写的]{0,3}|(?:不要|别)[寄送发]到?|[填写]成了?)[:, ]*$"
)


def find_address(text: str, ignore: Sequence[Span] = ()) -> Address | None:
    """The address that the customer wants, however partial. Pass the spans of order numbers to `ignore`."""
    typed = blank(narrow(text), ignore)
    folded = typed.lower()
    located = _locate(typed)
    new = [(span, address) for span, address in located if not _OLD.search(before(folded, span[0]))]
    span, address = new[-1] if new else (None, Address() if located else find_fragment(typed, folded))
    rest = blank(typed, (span for span, _ in located), "\n")
    address = replace(address, name=find_name(rest, rest.lower(), span), phone=find_phone(rest, rest.lower()))
    return address if address.given() else None


def address_spans(text: str) -> list[Span]:
    """Where addresses stand, old or new, so that other readers can leave them alone."""
    return [span for span, _ in _locate(narrow(text))]


def _locate(typed: str) -> list[Located]:
    chinese = [] if typed.isascii() else list(find_chinese(typed))
    return sorted([*find_western(typed, typed.lower()), *chinese], key=lambda located: located[0])
