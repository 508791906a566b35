"""Shops' product text in the forms that Handoff keeps."""

import html
import re
from collections.abc import Iterable
from html.parser import HTMLParser

from django.utils.translation import gettext as _

from tickets.shop.imports.tables import Row

BLOCKS = frozenset({"p", "div", "br", "li", "tr", "ul", "ol", "table", "blockquote", *(f"h{n}" for n in range(1, 7))})


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.hidden = tag in ("script", "style")
        self.parts.append("\n" if tag in BLOCKS else " " if tag in ("td", "th") else "")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag("br" if tag in BLOCKS else "", ())

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.parts.append(data)


def words_of(markup: str) -> str:
    """The text of some HTML, a line for each paragraph."""
    words = _Words()
    # The parser takes quadratic time over tags that never close, and trips over Word's <![if …]>.
    words.feed(re.sub(r"<(?!!--|[^<>]*>)", "&lt;", re.sub(r"<!\[[^<>]*>", "", markup)))
    words.close()
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(words.parts).splitlines())))


def options_of(row: Row, pairs: Iterable[tuple[str, str]]) -> str:
    """As "color: blue; size: M", so names and values give up the marks that separate them."""
    named = ((name.replace(":", " ").strip(), value) for name, value in pairs if value)
    options = "; ".join(html.unescape(f"{name}: {value}" if name else value).replace(";", ",") for name, value in named)
    if len(options) > 1000:
        raise row.fault(_("The options are longer than %(limit)s characters.") % {"limit": 1000})
    return options
