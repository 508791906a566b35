"""Searching the web through a SearXNG server, with nothing personal in the query."""

import json
import re
import time
from dataclasses import dataclass

import httpx

from agents.llm.checks import oversteps
from agents.llm.history import one_line
from agents.understanding.slots.addresses import address_spans
from agents.understanding.slots.text import blank, narrow
from tickets.shop.models import Customer
from tickets.shop.text import storable

RESULTS = 3
MAX_QUERY = 200
MAX_BYTES = 2 * 2**20

_PERSONAL = re.compile(
    r"[\w.+-]+ ?@ ?[\w.-]+|(?:https?://|www\.)[!-~]+|@\w+"  # Email addresses, links and handles.
    r"|#\s?[\w-]*\d[\w-]*|(?:\border|\bno\.|订单|单号|尾号)[a-z号是为: ]{0,10}\d[\w-]*"  # Order numbers.
    r"|[a-z+(-]*\d(?:[ ().-]{0,2}\d){4,}[a-z\d]*|\b[a-z]+-?\d{4,}[\w-]*"  # Phones, cards, postcodes and other codes.
    r"|(?:\bmy name(?: is|'s)|\bi(?:'m| am) called|\bcall me) \w+(?: (?-i:[A-Z])\w+)*"
    r"|\b(?:i'm|i am|this is|mrs?\.?|ms\.?)(?: (?-i:[A-Z][a-z]+))+"
    r"|(?:\bi live (?:at|on)|\bmy address is)[^?.!\n]*",
    re.IGNORECASE | re.ASCII,
)
_PERSONAL_IN_CHINESE = re.compile(r"(?:我叫|我姓|我的名字[是叫]?)\w{1,3}|(?:我家?住在?|地址[是为:])[^,。?!\n]*|\S+@\S+")
# SearXNG reads these as commands: "!engine", ":language", "<timeout", and "!!" to redirect.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")


class SearchFailed(Exception):
    """The message says why, for the log."""


@dataclass(frozen=True)
class WebPage:
    title: str
    summary: str
    url: str


def query_for(text: str, customer: Customer | None) -> str:
    text = narrow(text).replace("’", "'")
    text = _PERSONAL_IN_CHINESE.sub(" ", _PERSONAL.sub(" ", blank(text, address_spans(text))))
    for detail in sorted(_details_of(customer), key=len, reverse=True) if customer else ():
        edge = "[a-z0-9]" if detail.isascii() else "(?!)"
        text = re.sub(f"(?<!{edge}){re.escape(detail)}(?!{edge})", " ", text, flags=re.IGNORECASE)
    return one_line(_COMMAND.sub("", text), MAX_QUERY).strip(" ,.;，。")


def _details_of(customer: Customer) -> set[str]:
    """What the shop has on record, in case it is typed in a way that no pattern knows."""
    names, details = {customer.name}, {customer.email, customer.phone}
    for number, address in customer.orders.order_by("-pk").values_list("number", "address")[:50]:
        details |= {number.lstrip("#"), *((address or {}).get(part, "") for part in ("line1", "line2", "postcode"))}
        names.add((address or {}).get("name", ""))
    given_names = {name[1:] for name in names if not name.isascii()}
    words = {word for name in names for word in name.split()}
    return {narrow(detail) for detail in details | names | words | given_names if len(detail) > 1}


def search_web(server: str, query: str, language: str, seconds: float) -> list[WebPage]:
    """A form is posted, so that the query stays out of access logs."""
    form = {"q": query, "format": "json", "language": "zh-CN" if language == "zh-hans" else "en", "safesearch": "2"}
    url, body, deadline = server.rstrip("/").removesuffix("/search") + "/search", b"", time.monotonic() + seconds
    try:
        with httpx.stream("POST", url, data=form, timeout=httpx.Timeout(seconds * 0.8, connect=seconds * 0.2)) as reply:
            if reply.status_code != 200:
                hint = " Add json to search.formats in its settings.yml." if reply.status_code == 403 else ""
                raise SearchFailed(f"The server answered {reply.status_code}.{hint}")
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES or time.monotonic() > deadline:
                    raise SearchFailed("The server's answer was too long or too slow.")
        pages = [_page(result) for result in json.loads(body)["results"][:20]]
    except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SearchFailed(repr(error)) from error
    return [page for page in pages if _fit_to_show(page)][:RESULTS]


def _page(result: dict[str, str | None]) -> WebPage:
    title, summary, url = (storable(result.get(name) or "") for name in ("title", "content", "url"))
    return WebPage(one_line(title, 120), one_line(summary, 300), url)


def _fit_to_show(page: WebPage) -> bool:
    """A stranger's page is held to the same rule as the model: it cannot speak for the shop."""
    is_link = re.fullmatch(r"https?://[^\s/@]+(?:/\S{0,1000})?", page.url)
    return bool(is_link and page.title) and not oversteps(f"{page.title} {page.summary}")
