"""Small words that steer a dialogue: which change is named, what is pointed at, and how one message joins the last."""

import re
from collections.abc import Callable

from ..intents import Intent
from ..spelling import slips
from .glossary import OPTION_WORDS
from .hedges import is_denied, thought_better
from .search import search_terms
from .text import NOT, NUMBER_WORDS, before, either, fold


def _mistyped(*words: str) -> str:
    return "|".join(sorted({slip for word in words for slip in slips(word)}))


_VERBS = {
    Intent.CANCEL_ORDER: either(
        rf"cancel+(?:ing|ed|ation)?|{_mistyped('cancel')}|call (?:\w+ ){{0,2}}off"
        r"|(?:get rid of|undo|remove|delete|back out of) (?:the |my |this |that )?order"
        r"|do(?:n'?t| not) (?:go ahead|proceed) with"
        r"|(?:stop|drop|kill) (?:the |my |this |that )?order|scrap|void"
        r"|do(?:n'?t| not) (?:ship|send)(?! (?:\w+ ){0,2}(?:to|back|there))",
        "取消|别发了|不[要用]发了?(?![到去往])|退单|撤单",
    ),
    Intent.REFUND: either(
        r"return(?:ing)?|refund(?:ed|ing)?|money back|(?:send|sending|give|take) (?:\w+ ){0,3}back"
        r"|get \S+ (?:dollars )?back|be returned|(?:going|to go) back(?! to)|have (?:the|my) money|reimburse\w*"
        rf"|back (?:it goes|they go)|{_mistyped('return', 'refund')}",
        "退(?![单出休换])",
    ),
    Intent.EXCHANGE: either(
        r"exchang(?:e|ing)|swap(?:ping|s)?|switch(?!es)|trade|replace(?:ment)?|modify|amend|tweak|(?:up|down)grade"
        r"|update (?:my|the)(?= \w)|be (?:exchanged|swapped|replaced|changed)"
        r"|a different (?!order|question|thing|day|time|card|payment|email)\w+"
        r"|(?:just|want|need|get|pick|choose) different \w+|(?:pick|choose|go with) another|in (?:its|their) place"
        rf"|(?:chang(?:es?|ing)|{_mistyped('change', 'exchange', 'switch', 'replace')})(?! (?:of |my )?(?:mind|heart))",
        "换|改(?!主意|变主意|天)|补发|重发",
    ),
    Intent.CHANGE_ITEMS: either(
        r"add|remove|take (?:\w+ ){0,3}(?:off|out)|drop the", "加[一两二三\\d个购上]|再加|去掉|删[掉除]|拿掉"
    ),
    Intent.CHANGE_ADDRESS: either(
        r"(?:(?:change|update|edit|touch) (?:\w+ ){0,2})?ad+res+|redirect|reroute|recipient"
        r"|(?:send|ship|deliver) (?:\w+ ){0,3}to \d+",
        "(?:修?改\\w{0,4})?地址|改?[寄送]到|收[件货]人",
    ),
    Intent.PLACE_ORDER: either(
        r"buy|purchase|i(?:'ll|ll| will) (?:take|have|get)|(?:to|i|me) order|place an? (?:new )?order",
        "[想要再我]买(?![的了错过])|下单(?![的了])|来[一两二三\\d]",
    ),
}
_REQUEST = re.compile(
    r"^\W*(?:(?:and|also|so|but|oh|ok|wait|btw|first|hey|hi|actually|sorry)\W+)*"
    r"(?:(?:where|when|what|why|how|which|who)(?:'?s)?|can|could|would|will|do|does|did|is|are|has|have|any|track"
    r"|check|tell me|show me"
    r"|let me|list|i(?:'d| would)? (?:also )?(?:want|need|like) to (?:know|see|check|talk|speak|ask))\b"
    r"|\?\W*$|[吗呢]\W*$|到哪|在哪|什么|多久|多少|几[天点号]|怎么|有没有|哪些|查|请问|人工"
)


def named_changes(text: str) -> set[Intent]:
    """The changes that the words name outright and do not deny. Any swap counts as `EXCHANGE`, shipped or not."""
    if thought_better(text):
        return set()
    folded = fold(text)
    named = {
        intent
        for intent, verb in _VERBS.items()
        if any(not is_denied(before(folded, match.start(), 50)) for match in verb.finditer(folded))
    }
    if Intent.EXCHANGE not in named and asks_the_address(text):
        return named - {Intent.CHANGE_ADDRESS}
    return named - {Intent.EXCHANGE} if Intent.CHANGE_ADDRESS in named else named


def is_object_of_change(text: str, position: int) -> bool:
    """Whether the words at a position directly follow a verb, as in "return the toaster"."""
    return bool(named_changes(before(text, position, 24)))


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
    r"also|too(?= *(?:[.,!?]|$|please))|as well|plus|^(?:(?:oh|hm+|ok|yes|wait)\W+)?and|in addition|add",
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
names_account = _cue(
    r"account|subscription|password|charged?|complain\w*|membership|card|invoice", "账[户号]|会员|订阅|扣|投诉|发票"
)
names_a_person = _cue(r"human|person|agent|someone|manager|representative|call me", "人工|真人|客服|经理")

# Which order.
says_my_order = _cue(r"my (?:order|package|parcel|stuff|delivery)", "我的(?:订单|快递|包裹|东西)")
says_bought = _cue(
    r"i(?:'ve| have| just| recently)? (?:ordered|bought|got|received|purchased)|you (?:sent|delivered)|on order",
    "我?[买订拍]的|收到",
)
leaves_order_open = _cue(
    r"(?:an|another|different|other|one of my) orders?|something", "(?<![这那])一[个笔]订单|另|别的|其他"
)
says_received = _cue(
    r"(?<!not )(?<!n't )(?<!nt )(?<!never )(?<!being )(?<!be )(?<!it's )(?:rec[ei]{2}ved|arrived|came(?! up| across)"
    r"|showed up"
    r"|delivered)|got the wrong (?:item|thing)|opened|unboxed|tried (?:it|them) on",
    "(?<![没未])(?<!没有)(?:收到|到货|签收|到手|拿到)|试穿|拆开",
)
says_unshipped = _cue(
    rf"{NOT} (?:it |my order )?(?:been |yet )?(?:shipped|sent|dispatched|gone out|left)|on order"
    r"|still (?:pending|processing)"
    r"|pending order|before (?:it|they|you|the order|that)(?:'s|'re|s| is| are| gets?)? (?:ships?|shipped|sends?"
    r"|sent|go(?:es)? out|leaves?|dispatch\w*)",
    "[没未]有?发[货出]|还没发|发货之?前|待发货",
)
sends_back = _cue(
    r"return(?:ing)?|exchange|(?:send|give) (?:\w+ ){0,3}back|broken?|damaged|cracked", "退货|换货|寄回|退回|坏|破|碎"
)
edits_parcel = _cue(
    r"add|remove|quantity|take (?:\w+ ){0,3}(?:off|out)|(?:change|modify|amend|edit|update) (?:my|the|an) order",
    "加|去掉|删|拿掉|数量",
)
never_came = _cue(
    rf"(?:order|package|parcel|it|nothing)(?: \S+){{0,2}} (?:never|{NOT}) (?:\w+ )?(?:arrived?|came|come|showed)"
    rf"|(?:never|{NOT}) (?:got|get|received?) (?:it|anything|(?:my |the )?(?:order|package|parcel)|#?\w*\d+)"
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
    r"for one thing|for a start|and everything|among other|other (?:differences|changes|things)"
    r"|the (?:others|rest)(?! (?:of \w+ (?:\w+ )?)?(?:is|are|can|stays?|the same)\b)"
    r"|etc|and (?:a )?different|and (?:such|stuff)|a few (?:more|other)",
    "还有别的|其他的?也|等等|之类",
)

singles_one_out = _cue(r"the (?!other)(?:[\w-]+ ){1,2}one", "那[个件台只]")
discards_it = _cue(r"(?:remove|delete|drop|get rid of) (?:it|that one)", "删[掉了]")
keeps_some = _cue(
    r"only (?:need|want)|keep(?:ing)? (?:one|two|\d)|the other|extra one|duplicate|spare", "留[一两\\d]|多余|多[出买]"
)
no_longer_wants = _cue(
    rf"{NOT} (?:want|need) (?:\S+ ){{1,4}}(?:any ?more|after all)|no longer (?:want|need)", "不[想需]?要了"
)

# Whether a message that names a product, or a change, is about the customer's own order.
wishes_otherwise = _cue(
    r"instead|rather|should (?:be|have)|meant|prefer|wrong|not (?:quite )?right|n'?t right|not a fan|get rid of|undo"
    r"|(?:cheaper|smaller|bigger|larger|better|another|other) (?:version|model|one|size|colou?r)",
    "应该是|不对|后悔",
)
asks_for_change = _cue(
    r"^(?:cancel|exchange|swap|switch|change|replace)(?= (?:the|my)|:)"
    r"|(?:(?:can|could|would|will|may) (?:you|u|i|we)(?: please| still| just)?|please|pls|(?:want|need|like|have"
    r"|possible|late) to)"
    r" (?:cancel|void|return|refund|exchange|swap|switch|change|trade|replace|modify|amend|tweak|upgrade"
    r"|take (?:\w+ ){1,3}back|redirect|remove|get rid of|(?:pick|choose) another"
    r"|(?:pick|get) a different)",
    "(?:帮我|给我|麻烦|我[想要])(?:把\\w{1,10})?(?:取消|退|换|改)",
)
wants_other_goods = _cue(
    r"instead|get (?:an?|the)|for (?:an?|the|one)|another|different|new one|size|bigger|smaller|larger"
    r"|send (?:me|an?|the(?! (?:\w+ ){1,3}back))|cheaper",
    "换|码|重新",
)
chases = _cue(
    r"hurry|how long|how soon|any (?:news|updates?)|when will (?:i|they|you)|still waiting|asap|urgent",
    "催|快点|多久|尽快|有结果|好了[吗没]",
)
asks_after_requests = _cue(
    r"(?:what|where|show|list|check|status|news|update)\b.{0,20} my (?:open |pending )?requests?",
    "我的申请\\w{0,4}[吗呢样]",
)
asks_the_address = _cue(
    r"what(?:'?s| is) my (?:\w+ )?address|(?:what|which) address (?:is|did|do you have)",
    "地址[是填写的]{1,3}(?:什么|哪|啥)",
)
asks_after_delivery = _cue(
    r"(?:when|where)(?:'?s)?\b.{0,25}(?:arrives?|ships?|comes?|delivered|order|package|parcel|it is|is it)",
    "什么时候能?[到发]|到哪",
)
has_moved = _cue(r"(?:i|we)(?:'?m|'re|'ve| am| are| have)?(?: just)? (?:moving|moved|relocat\w+)", "搬家")
speaks_of_delivery = _cue(
    r"ship\w*|deliver\w*|arriv\w+|parcel|package|order|warranty|polic\w+", "发货|快递|物流|订单|包裹|保修"
)
asks_the_amount = _cue(r"how much (?:will|would|do) i|what(?:'s| is) the (?:total|difference)", "(?:退|补|付|一共)多少")
asks_about_goods = _cue(r"^(?:can|does|do|is|are|how|what|which)", "吗|怎么|能不能|可不可以")
asks_what_if = _cue(r"what (?:happens |would happen )?if|how much|what (?:would|will|do) i get", "多少|会怎|能退")
regrets_choice = _cue(
    r"instead|rather|second thoughts?|should (?:be|have)|meant|wrong|too (?!much)\w+"
    r"|i (?:ordered|got|received|picked|chose)|^bought|since ordering|came|showed up|delivered|(?:\w+'s|is|are) here"
    r"|make (?:the|my)|on order|in (?:its|their) place|not a fan|prefer"
    rf"|arrived|{NOT} (?:fit|shipped)",
    "->|→|[买选拍]错|应该是|太[大小紧松长短]|收到|[没未]发货|不合",
)
asks_availability = _cue(
    r"do (?:you|u) (?:have|sell|carry|stock)|in stock|available|how much|price|costs?|does (?:it|the \w+) come"
    r"|is there|will (?:it|the \w+)|would (?:it|the \w+)",
    "有没有|有\\w{0,8}吗|多少钱|有货|价格",
)
asks_to_be_shown = _cue(
    r"^(?:what|which|how|does|is|are|tell me|show)|can i use|looking for|recommend\w*|compare\w*",
    "推荐|介绍|看看|怎么样|什么|哪",
)
wants_one_more = _cue(
    r"another|second one|one more|as well|too(?= *(?:[.,!?]|$))|to go with|matching", "再[来买]|还想[要买]"
)
asks_when_or_where = _cue(
    r"(?:^|(?<=and )|(?<=, ))(?:where|when|why|how (?:long|much|many))(?:'?s)?|what(?:'?s| is) (?:the|your)"
    r"|(?:^|(?<=and )|(?<=[,.?] )|(?<=also ))(?:has|did) (?:my|it|the)",
    "到哪|在哪|什么时候|多久|几天|多少钱|为什么|了[吗没]",
)


def only_asks_for_change(text: str) -> bool:
    return asks_for_change(text) and not names_a_person(text) and not names_account(text)


def names_goods(text: str) -> bool:
    """Whether any word could be a product's name."""
    common = {"take", "them", "place", "sound", "great", "nice", "cool", "perfect", "yes", "yeah", "sure", "it", "ill"}
    common |= {*NUMBER_WORDS, "couple", "pair", "dont", "wait", "all", "anything", "mind", "changed", "never"}
    words = [term for term in search_terms(text) if term not in common and term not in OPTION_WORDS]
    return any(
        word.isascii()
        or not re.fullmatch(
            r"[来就好那先别不用了色码号吧下行拿它这要一两二三四五六七八九十个件罐袋盒瓶包套只把\d]+|\w色|\w码", word
        )
        for word in words
    )
