"""How the customer feels, from their choice of words. Anger hands the chat to a person, so it needs clear signs."""

import re
from enum import StrEnum

from agents.understanding.ngrams import normalise


class Mood(StrEnum):
    NEUTRAL = "neutral"
    HAPPY = "happy"
    UPSET = "upset"
    ANGRY = "angry"


def _any_of(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}")


_ABUSE = _any_of(
    r"f[u*]+c?k+ (?:you|u|off|this|your)|f\*+ (?:you|off)|screw (?:you|this)|go to hell|shame on you|shut up"
    r"|ass ?holes?|bastards?|morons|idiots|scammers|fraudsters|crooks|liars|cheaters|piece of (?:shit|crap)"
    r"|(?:you|u)(?:'re| are| r| people are| guys are| lot are)? (?:(?:an?|all|so|such|bunch of|f\S+ing|absolutely"
    r"|completely|totally) ){0,3}(?:idiot|moron|stupid|useless|incompetent|thieves|liar|frauds?|cheats?"
    r"|clowns|disgrace)"
    r"|(?:stupid|useless|dumb|f\S+ing|garbage|scam|fraud) (?:bot|company|shop|store|service|support|assistant)"
    r"|(?:you|u)(?: guys| people)?(?: have)? (?:scammed|cheated|robbed|stole|lied to|ripped me off)"
    r"|(?<!if )(?:this is|what|it's) an? (?:total |complete |f\S+ing )?(?:scam|fraud|disgrace)"
    r"|this is (?:fraud|theft|bullshit)",
    r"[傻煞沙][逼比b]|[他特]妈的(?![生礼衣鞋手地电])|[操艹]你|草泥马|去死(?![皮角])|滚蛋|给我滚|^滚[!吧啊]*$|混蛋|王八蛋|(?<!电)脑残|智障|白痴"
    r"|狗屁|你放屁|(?<![a-z])tmd|黑店|奸商|无良商家"
    r"|(?<!是不)(?:你们|就是|都是|一群|真是)是?(?:骗子|废物)(?!吗)|你们(?:[真就太]是?)垃圾|欺[诈骗]消费者"
    r"|(?:垃圾|狗屎|什么破)(?:客服|店|商家|平台|公司|服务|机器人)",
)
_THREAT = _any_of(
    r"(?:i'll|will|going to|gonna) sue|sue (?:you|u|your)|suing|lawsuit|legal (?:action|notice)|see you in court"
    r"|(?:call|contact|involv|hear|talk|speak)\w* (?:from |to )?my (?:lawyer|attorney|solicitor)"
    r"|small claims|consumer (?:court|forum)|trading standards|better business bureau|to the bbb"
    r"|(?:report|reporting) (?:you|u)"
    r"|(?:i'll|will|going to|gonna|i'm|i am) (?:be )?(?:file|filing|lodge|lodging|do|doing|start|starting) an? "
    r"(?:formal |official )?(?:complaint|charge ?back)|(?:i'll|will|going to|gonna) (?:complain|dispute the charge)",
    r"(?<!不)(?:[要就去会]|直接|等着|一定|肯定)被?(?:投诉|举报|起诉|曝光(?![度过不补]))|我(?:[要就会]|直接)报警|(?:投诉|举报|起诉|曝光|告)你们"
    r"|消协|法院见|律师函|工商局|市场监管|走法律",
)
_HOTLINE = re.compile(r"(?:打|找|拨|上)\s?12315|12315\s?(?:见|投诉|举报)")
_FURY = _any_of(
    r"(?<!fast and )(?<!fast & )furious|livid|outraged|fuming|pissed off"
    r"|(?:i'm|i am|im) (?:(?:so|very|really|extremely) )*(?:angry|pissed)"
    r"|sick (?:and tired )?of (?:this|you|your|being)|had enough of|worst (?:customer )?(?:service|company|shop|store)",
    r"气死|气炸了|(?:很|太|真|让人)火大|忍无可忍|欺人太甚|太过分|(?:非常|很|太|特别)(?:生气|愤怒|气愤)|受够了",
)
# One of these is only annoyance.
_HARSH = _any_of(
    r"f[u*]+c?k\w*|shit\w*|wtf|damn|hell|ridiculous|unacceptable|outrageous|disgusting|disgraceful|appalling|pathetic"
    r"|useless|terrible|horrible|awful|worst|(?:garbage|rubbish)(?! (?:bag|bin|can))"
    r"|is a joke|fed up|never again|never (?:buy|order|shop)\w*",
    r"离谱|恶心|垃圾(?![桶袋箱分])|太差|差劲|坑人|骗人|什么态度|搞什么|再也不|什么玩意|卧槽|(?<![妈我他她你爸])妈的|差评|[😡🤬]",
)
_DISPLEASED = _any_of(
    r"ugh+|annoy\w+|frustrat\w+|disappoint\w+|unhappy|upset|letdown|not (?:very |at all )?(?:happy|satisfied|impressed"
    r"|helpful|good|great)|still (?:waiting|no|not|nothing|hasn'?t|haven'?t)|(?:second|third|fourth) time|no thanks to"
    r"|thanks for nothing|tired of|poor|complain\w*",
    r"失望|无语|郁闷|烦|不满|不开心|不高兴|着急|急死|太慢|怎么还|到底|醉了|投诉|不太?(?:满意|喜欢)|[😞😠😢😭😤]",
)
_PLEASED = _any_of(
    r"thanks?|thx|thankyou|great|awesome|perfect|brilliant|wonderful|excellent|amazing|fantastic|lovely|appreciated?"
    r"|love (?:it|them|this|the|my|your)|(?:very|so|really|been) helpful|delighted",
    r"谢谢|感谢|多谢|太好了|太棒|真棒|满意|很喜欢|[很挺]好用|好评|辛苦了|不错|给力|[👍😊😍🥰❤]",
)
# "I'm not furious", "I don't want to sue", and 麻烦, which is only "please".
_HARMLESS = re.compile(
    r"(?:\bnot|n't|\bno) (?:going to |gonna |want to |need to |trying to )?(?:sue|furious|complain\w*|lawsuit)"
    r"|不是?[想要会](?:投诉|举报|起诉)|不是很生气|麻烦|烦请"
)
_SWEARING = _any_of(r"f[u*]+c?k\w*", "卧槽")
# A harsh word, "!!" and shouting in capitals each add one to a message's heat, and swearing adds two.
HEAT_OF_FURY = 3
SHOUT_LENGTH = 20


def read_mood(text: str) -> Mood:
    words = _HARMLESS.sub(" ", normalise(text))
    harsh = len(_HARSH.findall(words))
    heat = harsh + len(_SWEARING.findall(words)) + ("!!" in words) + (text.isupper() and len(text) > SHOUT_LENGTH)
    if (harsh and heat >= HEAT_OF_FURY) or any(sign.search(words) for sign in (_ABUSE, _THREAT, _HOTLINE, _FURY)):
        return Mood.ANGRY
    if harsh or _DISPLEASED.search(words):
        return Mood.UPSET
    return Mood.HAPPY if _PLEASED.search(words) else Mood.NEUTRAL
