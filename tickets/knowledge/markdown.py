"""An article's Markdown, as a web page and as passages of plain text."""

import html
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

PASSAGE_LENGTH = 700
LINK_SCHEMES = {"http", "https", "mailto", "tel"}

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# A full stop ends a sentence only before a space, so prices and addresses stay whole, and not after a list's number.
_SENTENCE_END = re.compile(r"(?<=[。！？])(?![”’）。！？])|(?<=[.!?] )(?<!^\d\. )(?=\S)|(?<=\n)(?=[^\n])", re.MULTILINE)


class Passage(NamedTuple):
    heading: str
    text: str


def as_html(body: str) -> str:
    """Safe to put in a page. Images are left out: a remote one would tell its host who is reading."""
    return nh3.clean(_MARKDOWN.render(body), tags=nh3.ALLOWED_TAGS - {"img"}, url_schemes=LINK_SCHEMES)


def split_sentences(text: str) -> list[str]:
    """Joined together, these are the text again."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def split_passages(body: str) -> list[Passage]:
    """What is under each heading, in pieces short enough to quote."""
    passages, heading, fresh = list[Passage](), "", True
    for block in SyntaxTreeNode(_MARKDOWN.parse(body)).children:
        if block.type == "heading":
            heading, fresh = _plain(block), True
            continue
        for gap, piece in _pieces(_plain(block)):
            if fresh or len(passages[-1].text) + len(piece) > PASSAGE_LENGTH:
                passages.append(Passage(heading, piece))
            else:
                passages[-1] = Passage(heading, passages[-1].text + gap + piece)
            fresh = False
    return [Passage(heading, text.strip()) for heading, text in passages]


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    gap = "\n"
    for sentence in [text] if 0 < len(text) <= PASSAGE_LENGTH else split_sentences(text):
        for piece in textwrap.wrap(sentence, PASSAGE_LENGTH, drop_whitespace=False, replace_whitespace=False):
            yield gap, piece
            gap = ""


def _plain(node: SyntaxTreeNode) -> str:
    parts = [_plain(child) for child in node.children]
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "fence" | "code_block":
            return node.content.strip()
        case "html_block":
            return _text_of_html(node.content)
        case "image":
            return ""
        case "softbreak":
            return " "
        case "hardbreak":
            return "\n"
        case "link":
            label, url = "".join(parts), str(node.attrs["href"])
            return f"{label} ({url})" if url.startswith(("https://", "http://")) and url != label else label
        case "bullet_list":
            return "\n".join(f"- {part}" for part in parts)
        case "ordered_list":
            return "\n".join(f"{n}. {part}" for n, part in enumerate(parts, int(node.attrs.get("start", 1))))
        case "tr":
            return " | ".join(parts)
        case "list_item" | "blockquote" | "table" | "thead" | "tbody":
            return "\n".join(parts)
    return "".join(parts) if node.type != "inline" else "".join(parts).strip()


def _text_of_html(markup: str) -> str:
    """Help centres export their articles as HTML."""
    lines = re.sub(r"(?i)<br\s*/?>|</(?:p|li|div|tr|h[1-6])>", "\n", markup).replace("</td>", " ")
    text = html.unescape(nh3.clean(lines, tags=set()))
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())
