"""Telling a question about how the shop works from one about the customer's own order."""

from .cues import is_question
from .text import either, fold

_THEIR_OWN = either(
    r"my (?:\w+ )?(?:orders?|refund|return|request|exchange)|(?:this|that) order|#?[a-z]{0,3}\d{4,}"
    r"|(?:when|has|did|is)\b.{0,12} my (?:package|parcel|delivery|stuff|shipment)"
    r"|^(?:has|did|was) it|^did (?:you|u)|^(?:track|check)"
    r"|where(?:'?s| is| are)|(?:want|wanna|like|need) to(?! (?:know|ask))(?<!do i need to)"
    r"|please (?!tell)\w+|(?:can|could) (?:you|u) (?!tell)\w+|why (?:has|have|is)\w*|yet",
    r"我的(?:订单|快递|包裹|退款|东西)|[这那]个?订?单|到哪了|帮我|给我|我[想要](?![问知了])|还没|怎么还",
)
_ASKS = either(r"how|what(?:'?s)?|why|is (?:that|it|this) (?:normal|ok)|can i|am i|ok to", "谁|咋|[能可]\\w{1,4}不$")
_OF_THE_RULES = either(
    r"rules?|polic(?:y|ies)|procedure|allowed|in general|usually|normally|fee|who pays|opened(?! the box)|used"
    r"|do i (?:need|have) to(?! do)|how (?:late|soon can)|last day|(?:days|weeks|months),? (?:too late|still)"
    r"|(?:after|once) (?:it|an order)|will i get an?|what (?:happens )?if|what do you do|threw away"
    r"|where (?:would|do i find)|customs|courier (?:want|need|ask)s?|how many days|refunds? includes?",
    r"规[则定]|政策|流程|一般|通常|手续费|谁(?:出|负责|承担)|拆[了封开]|开封|用过|发货[以之]?后|最快|加急|的话|[今明]天[拍下]|[节诞]前"
    r"|[天月]了?还(?:能|可以)|的订单[能可]|怎么[赔处]|退[到回]哪",
)
_HOW_LONG = either(r"how long|when (?:will|do|does)|how many", "多久|几天|几个工作日|什么时候")


def may_be_general(text: str) -> bool:
    """Whether it is a question that anyone might ask, with no order of their own in it."""
    folded = fold(text)
    return bool(is_question(text) or _ASKS.search(folded)) and not _THEIR_OWN.search(folded)


def asks_the_rules(text: str) -> bool:
    return bool(_OF_THE_RULES.search(fold(text))) and may_be_general(text)


def asks_how_long(text: str) -> bool:
    return bool(_HOW_LONG.search(fold(text))) and may_be_general(text)
