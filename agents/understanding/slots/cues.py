"""Small words that steer a dialogue: which change is named, what is pointed at, and how one message joins the last."""

import re

from ..intents import Intent
from .text import NOT, before, either, fold

_VERBS = {
    Intent.CANCEL_ORDER: either(
        r"cancel+(?:ing|ed|ation)?|cancle|canel|call (?:\w+ ){0,2}off|stop (?:the|my|this|that) order|scrap"
        r"|do(?:n'?t| not) (?:ship|send)(?! (?:\w+ ){0,2}(?:to|back))",
        "取消|别发了|不[要用]发了?(?![到去往])|退单|撤单",
    ),
    Intent.REFUND: either(
        r"return(?:ing)?|refund(?:ed|ing)?|money back|(?:send|sending|give|take) (?:\w+ ){0,3}back"
        r"|have (?:the|my) money|reimburse\w*",
        "退(?![单出休换])",
    ),
    Intent.EXCHANGE: either(
        r"exchang(?:e|ing)|swap(?:ping)?|switch(?!es)|trade|replace(?:ment)?"
        r"|(?:chang(?:e|ing))(?! (?:of |my )?(?:mind|heart))",
        "换|改(?!主意|变主意|天)|补发|重发",
    ),
    Intent.CHANGE_ITEMS: either(
        r"add|remove|take (?:\w+ ){0,3}(?:off|out)|drop the", "加[一两二三\\d个购上]|再加|去掉|删[掉除]|拿掉"
    ),
    Intent.CHANGE_ADDRESS: either(
        r"ad+res+|redirect|reroute|recipient|(?:send|ship|deliver) (?:\w+ ){0,3}to \d+", "地址|改?[寄送]到|收[件货]人"
    ),
    Intent.PLACE_ORDER: either(
        r"buy|purchase|i(?:'ll|ll| will) (?:take|have|get)|(?:to|i|me) order|place an? (?:new )?order",
        "[想要再我]买(?![的了错过])|下单(?![的了])|来[一两二三\\d]",
    ),
}
_DENIED = re.compile(
    rf"(?:(?:{NOT}|\bno|instead of|rather than)(?: (?:want|need|to|an?|the|any))* |别|(?<![能可要])不[要用想是]?)$"
)
_REQUEST = re.compile(
    r"^\W*(?:(?:and|also|so|but|oh|ok|wait|btw|first|hey|hi|actually|sorry)\W+)*"
    r"(?:(?:where|when|what|why|how|which|who)(?:'?s)?|can|could|would|will|do|does|did|is|are|has|have|any|track"
    r"|check|tell me|show me"
    r"|let me|list|i(?:'d| would)? (?:also )?(?:want|need|like) to (?:know|see|check|talk|speak|ask))\b"
    r"|\?\W*$|[吗呢]\W*$|到哪|在哪|什么|多久|多少|几[天点号]|怎么|有没有|哪些|查|请问|人工"
)
_POINTS_BACK = either(
    r"it|its|it's|that|this|them|those|these|same|the order", "它|[这那该此]一?[个单笔件些]|[这那该]订单|刚才"
)
_UNSPECIFIED = either(
    r"(?:an|another|different|other|one of my) orders?|something(?: else)?", "一[个笔]订单|另|别的|其他"
)
_ALSO = either(
    r"also|too(?= *(?:[.,!?]|$|please))|as well|plus|^and|in addition", "也|还[要有想]|另外(?![一那的])|顺便|再加|一起"
)
_CORRECTS = either(
    r"^no|nope|actually|instead|rather|i meant?|sorry|oops|wait|wrong (?:one|order|item)|make (?:it|that)|just|only",
    "^不|不对|不是|错了|其实|还是|改成|换成|应该是|只",
)
_RECEIVED = either(
    r"(?<!not )(?<!n't )(?<!nt )(?<!never )(?<!before it )(?<!being )(?<!be )(?:rec[ei]{2}ved|arrived|came"
    r"|showed up|delivered)"
    r"|opened|unboxed|tried (?:it|them) on",
    "(?<![没未])(?<!没有)(?:收到|到货|签收|到手|拿到)|试穿|拆开",
)
_UNSHIPPED = either(
    rf"{NOT} (?:been |yet )?(?:shipped|sent|dispatched|gone out|left)|on order|still (?:pending|processing)"
    r"|pending order"
    r"|before (?:it|they|you|the order|that)(?:'s|'re|s| is| are| gets?)? (?:ships?|shipped|sends?|sent"
    r"|go(?:es)? out|leaves?|dispatch\w*)",
    "[没未]有?发[货出]|还没发|发货之?前|待发货",
)


def named_changes(text: str) -> set[Intent]:
    """The changes that the words name outright and do not deny. Any swap counts as `EXCHANGE`, shipped or not."""
    folded = fold(text)
    named = {
        intent
        for intent, verb in _VERBS.items()
        if any(not _DENIED.search(before(folded, match.start(), 30)) for match in verb.finditer(folded))
    }
    return named - {Intent.EXCHANGE} if Intent.CHANGE_ADDRESS in named else named


def is_question(text: str) -> bool:
    """Whether the words ask to be told something, unlike a remark that only explains a request."""
    return bool(_REQUEST.search(fold(text)))


def points_back(text: str) -> bool:
    return bool(_POINTS_BACK.search(fold(text)))


def leaves_order_open(text: str) -> bool:
    """Whether the words speak of "an order" or "another", and so not of the one just discussed."""
    return bool(_UNSPECIFIED.search(fold(text)))


def adds_on(text: str) -> bool:
    return bool(_ALSO.search(fold(text)))


def corrects(text: str) -> bool:
    return bool(_CORRECTS.search(fold(text)))


def says_received(text: str) -> bool:
    return bool(_RECEIVED.search(fold(text)))


def says_unshipped(text: str) -> bool:
    return bool(_UNSHIPPED.search(fold(text)))
