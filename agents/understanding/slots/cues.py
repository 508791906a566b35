"""Small words that steer a dialogue: which change is named, what is pointed at, and how one message joins the last."""

import re
from collections.abc import Callable

from ..intents import Intent
from .glossary import OPTION_WORDS
from .search import search_terms
from .text import HAN_DIGITS, NOT, NUMBER_WORDS, SENTENCE_END, Span, before, either, fold, read_number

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


def _cue(english: str, chinese: str) -> Callable[[str], bool]:
    pattern = either(english, chinese)
    return lambda text: bool(pattern.search(fold(text)))


# How a message joins the one before it.
points_back = _cue(
    r"it|its|it's|that|this|them|they|those|these|same|the order", "它|[这那该此]一?[个单笔件些款]|[这那该]订单|刚才"
)
adds_on = _cue(
    r"also|too(?= *(?:[.,!?]|$|please))|as well|plus|^and|in addition|add",
    "也|还[要有想]|另外(?![一那的])|顺便|再[加来买]|加上",
)
corrects = _cue(
    r"^no|nope|actually|instead|rather|i meant?|sorry|oops|wait|wrong (?:one|order|item)|make (?:it|that)|just|only",
    "^不|不对|不是|错了|其实|还是|改成|换成|应该是|只",
)
proposes = _cue(
    r"(?:how|what) about|(?:can|could) (?:you|u|i|we) (?:make|do|just|only|get|have|take|use) (?:it|that|the|one|two"
    r"|a)|instead",
    "[改换][成为]|只[退换要]",
)
says_only = _cue(r"just|only", "只|就")
says_all = _cue(r"both|all|each|every(?:thing)?", "都|全")
says_another = _cue(r"another|other|second|else|more|different order", "另|别的|其他|再")
says_same = _cue(r"same|identical one", "一样|同款|同样|相同|原样")
names_a_person = _cue(r"human|person|agent|someone|manager|representative|call me", "人工|真人|客服|经理")

# Which order.
says_my_order = _cue(r"my (?:order|package|parcel|stuff|delivery)", "我的(?:订单|快递|包裹|东西)")
leaves_order_open = _cue(
    r"(?:an|another|different|other|one of my) orders?|something", "(?<![这那])一[个笔]订单|另|别的|其他"
)
says_received = _cue(
    r"(?<!not )(?<!n't )(?<!nt )(?<!never )(?<!being )(?<!be )(?<!it's )(?:rec[ei]{2}ved|arrived|came|showed up"
    r"|delivered)|opened|unboxed|tried (?:it|them) on",
    "(?<![没未])(?<!没有)(?:收到|到货|签收|到手|拿到)|试穿|拆开",
)
says_unshipped = _cue(
    rf"{NOT} (?:been |yet )?(?:shipped|sent|dispatched|gone out|left)|on order|still (?:pending|processing)"
    r"|pending order|before (?:it|they|you|the order|that)(?:'s|'re|s| is| are| gets?)? (?:ships?|shipped|sends?"
    r"|sent|go(?:es)? out|leaves?|dispatch\w*)",
    "[没未]有?发[货出]|还没发|发货之?前|待发货",
)
sends_back = _cue(
    r"return(?:ing)?|exchange|(?:send|give) (?:\w+ ){0,3}back|broken?|damaged|cracked", "退货|换货|寄回|退回|坏|破|碎"
)
edits_parcel = _cue(r"add|remove|quantity|take (?:\w+ ){0,3}(?:off|out)", "加|去掉|删|拿掉|数量")
never_came = _cue(
    rf"(?:order|package|parcel|it|nothing)(?: \S+){{0,2}} (?:never|{NOT}) (?:\w+ )?(?:arrived?|came|come|showed)"
    rf"|(?:never|{NOT}) (?:got|get|received?) (?:it|anything|(?:my|the) (?:order|package|parcel))"
    r"|(?:package|parcel|order) (?:is|was|got) (?:lost|stolen)",
    "(?:快递|包裹|订单)\\w{0,4}(?:丢|没有?收到)|没有?收到(?:货|快递|包裹)",
)

# Which items.
speaks_of_part = _cue(
    r"(?:an?|one|some|couple|few|two|three|part)(?: of)?(?: the| my)? (?:items?|things?|products?)|part of|partial"
    r"|something (?:in|from|on)",
    "其中|部分|一件|一样|某[个件]|几[件样]",
)
takes_off = _cue(
    r"remove|take (?:\w+ ){0,3}(?:off|out)|drop|delete|cancel|leave out|get rid of", "去掉|删|拿掉|取消|移除|不要了"
)
names_exchange = _cue(r"exchange|swap|replace(?:ment)?|trade|switch", "换(?![成为][一两\\d])|补发")
wants_the_same = _cue(
    r"same|replace(?:d|ment)?(?! (?:\w+ ){1,3}(?:with|by))|(?:new|another|working|fresh) one|re-?send|re-?ship",
    "一样|同款|[补重]发|换(?:一?[个件只台])?(?:新|好)的",
)
has_more_to_say = _cue(
    r"for one thing|for a start|and everything|among other|other (?:differences|changes|things)|the (?:others|rest)"
    r"|etc|and (?:a )?different|and (?:such|stuff)|a few (?:more|other)",
    "还有别的|其他的?也|等等|之类",
)

_ORDER = (
    r"(?:(?:the|my|this|that|an?|whole|entire|last|latest|other|recent) )*"
    r"(?:orders?\b(?! ?\S* ?(?:'s|item))|purchase|#?[a-z]{0,3}\d{4,})"
)
_WHOLE_ORDER = re.compile(
    rf"\b(?:cancel\w*|cancle|stop|call off|return(?:ing)?|send back|refund|scrap) {_ORDER}"
    r"|\b(?:cancel\w*|stop) (?:the|my) [\w -]{1,30}(?<! my)(?<! the)(?<! from)(?<! in)(?<! on) order\b"
    r"|\b(?:call|send) (?:the|my|this|that) order (?:off|back)|\border (?:\w+ ){0,2}(?:cancell?ed|called off)"
    r"|(?:取消|退掉?)(?:一下)?(?:我的?|这个?|那个?)?订?单(?! *[里中的])"
    r"|订?单[ 都也]*(?:帮我|给我)?(?:取消|退了|退掉|不要了)(?![\w ]{0,2}[^\W了吧掉谢])"
)
_NUMBER = rf"\d{{1,3}}|{'|'.join(NUMBER_WORDS)}"
_ITEM_COUNT = re.compile(
    rf"\b({_NUMBER}|both|couple(?: of)?|few|several) (?:different )?(?:things|items|products)\b"
    r"|([两二三四五几])[件样](?:东西|商品)"
)
_NEW_QUANTITY = re.compile(
    r"(?:\b(?:quantity|qty|increase|reduce|up it)\b[^.,]{0,40}?\bto|\bmake (?:it|that)|\b(?:only|just) (?:want"
    r"|need)|\b(?:want|need)(?= \w+ \w+ (?:not|instead of) ))"
    rf" ({_NUMBER})\b(?! ?(?:inch|gb|tb|ft|bar|ml|oz|l\b|-|in\b|with|that))"
    rf"|(?:数量\w{{0,3}}?[改成为到]|[改换]成|只要)(\d{{1,3}}|[{HAN_DIGITS}]{{1,2}})(?:[个件只双台盏]|$)(?!\w*[色码号])"
)
_ADDED = re.compile(
    r"(?:\b(?:add|throw in|include)\b|再加|加上|加购|追加|添加|加(?=[一两二三\d个]))(.*?)(?=\b(?:to|into|onto) (?:my"
    rf"|the|this|that|order|it|#)|\b(?:remove|swap|change|take|cancel)\b|去掉|把|{SENTENCE_END}|$)"
)
_REPLACEMENT = re.compile(
    rf"(?:\b(?:exchange|swap|switch|change|trade|replace)\b(?:(?!{SENTENCE_END}).){{0,80}}? (?:for|to|with"
    rf"|into) (?!my |your )|[换改][成为])((?:(?!{SENTENCE_END}|,| and (?:the|my) ).)+)"
)
_LEAD = re.compile(r"(?:[\w-]+ ){0,3}|\w{0,6}")


def names_whole_order(text: str) -> bool:
    """Whether it is the order itself that is to be cancelled or returned, and not something in it."""
    return bool(_WHOLE_ORDER.search(fold(text))) and not speaks_of_part(text)


def names_goods(text: str) -> bool:
    """Whether any word could be a product's name."""
    common = {"take", "them", "place", "sound", "great", "nice", "cool", "perfect", "yes", "yeah", "sure", "it", "ill"}
    common |= {*NUMBER_WORDS, "couple", "pair", "dont", "wait", "all", "anything", "mind", "changed", "never"}
    words = [term for term in search_terms(text) if term not in common and term not in OPTION_WORDS]
    return any(
        word.isascii() or not re.fullmatch(r"[来就好那先别不用了色码号吧下行拿\d]+|\w色|\w码", word) for word in words
    )


def counts_items(text: str) -> int:
    """How many items "two things" or "a few items" announces; 0 if the words give no count."""
    match = _ITEM_COUNT.search(fold(text))
    return int(_counted(match[1] or match[2]) or 2) if match else 0


def new_quantity(text: str) -> int | None:
    """The number of units that "make it three" asks to end up with."""
    match = _NEW_QUANTITY.search(fold(text))
    return _counted(match[1] or match[2]) if match else None


def _counted(written: str) -> int | None:
    exact = written.isdigit() or written in NUMBER_WORDS or written[0] in HAN_DIGITS
    return int(read_number(written) or 0) or None if exact else None


def complains_of(text: str, option: str) -> bool:
    """Whether the words say that an option is wrong, such as its size."""
    name = re.escape(fold(option)).replace("color", "colou?r")
    sized = r"|too (?:small|big|large|tight|loose)|a tent" if "size" in name else ""
    return bool(
        re.search(
            rf"(?:wrong|different|another|other|bigger|smaller) {name}|{name} is (?:wrong|off){sized}", fold(text)
        )
    )


def added_spans(text: str) -> list[Span]:
    """Where the words stand for what is to be added to an order."""
    return [match.span() for match in _ADDED.finditer(fold(text))]


def replacement_words(text: str) -> str:
    """What follows "swap it for"."""
    match = _REPLACEMENT.search(fold(text))
    return text[slice(*match.span(1))] if match else ""


def leads(words: str, position: int) -> bool:
    """Whether only an article and adjectives stand before a position: "a black mug", but not "one for the desk"."""
    head = fold(words[:position])
    return bool(_LEAD.fullmatch(head)) and not re.search(r"\b(?:one|for|with|that|my)\b", head)
