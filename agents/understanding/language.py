"""Which language to answer in."""

import re
import unicodedata
from typing import Literal

from opencc import OpenCC

Language = Literal["en", "zh-hans"]

HAN = "\u3400-\u4dbf\u4e00-\u9fff"

_TO_SIMPLIFIED = OpenCC("t2s")
_HAN_RUN = re.compile(f"[{HAN}]+")
# Links, email addresses and codes are written alike in every language.
_ASCII_RUN = re.compile(r"[!-~]+")
_CODE = re.compile(r"[\d@_]|://|www\.")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")

# Names, addresses and products are borrowed from the other language; the words that hold a sentence together are not.
_ENGLISH_GRAMMAR = re.compile(
    r"i|i'[a-z]+|me|my|we|our|you|your|it|it's|its|this|that|the|is|are|was|am|be|do|does|did|don't|can|can't|could"
    r"|would|will|have|has|not|to|for|of|from|with|at|in|and|what|when|where|why|how|who|please|pls|want|need|send"
    r"|ship|deliver|change|cancel|return|refund|exchange|order|address|name|new|instead|hi|hello|thanks?"
)
_CHINESE_GRAMMAR = re.compile(
    "[我你您吗呢吧啊呀嘛的了请把给帮想要买退换改寄到这那哪没不有是]|怎么|什么|多少|可以|取消|订单|发货|地址|谢谢"
    "|客服|人工|价格|快递|物流"
)
_SHARED_WORDS = frozenset({"ok", "okay", "k", "xs", "s", "m", "l", "xl", "xxl", "xxxl", "vip", "app", "sku", "id"})


def simplified(text: str) -> str:
    return _HAN_RUN.sub(lambda run: _TO_SIMPLIFIED.convert(run[0]), text)


def detect_language(text: str) -> Language | None:
    """None when the text tells nothing, such as an order number or "ok"."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    prose = " ".join(run for run in _ASCII_RUN.findall(text) if not _CODE.search(run))
    words = [word for word in _WORD.findall(prose) if len(word) > 1 or word == "i"]
    words = [word for word in words if word not in _SHARED_WORDS]
    if not _HAN_RUN.search(text):
        return "en" if words else None
    english = sum(bool(_ENGLISH_GRAMMAR.fullmatch(word)) for word in words)
    chinese = len(_CHINESE_GRAMMAR.findall(simplified(text)))
    # Chinese needs fewer such words, and English titles ("The Lord of the Rings") are full of them.
    return "en" if english > 2 * chinese else "zh-hans"
