"""Greetings and thanks are so telling of small talk that they can outweigh the request between them."""

from agents.understanding.classifier import Classifier, Reading
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots.cues import is_question, named_changes
from agents.understanding.slots.text import NOT, blank, either, fold

_COURTESY = either(
    r"(?:hi+|hello+|hey+|hiya|dear|greetings)(?: (?:there|again|team|all|guys|folks|sir|madam))?"
    r"|good (?:morning|afternoon|evening|day|night)|^morning|how are (?:you|u)(?: doing| today)?\??"
    r"|(?:i )?hope (?:you(?: are|'re)|all is) (?:doing )?well|have an? \w+ (?:day|one|weekend)"
    r"|(?:ok(?:ay)?,? |many |great,? )?(?:thank ?(?:you|u)|thanks?|thx|ty|cheers|tia)"
    r"(?: (?:so|very) much| a \w+| again)?(?: in advance(?: for)?| for(?: (?!but |and |can )[\w']+)+)?"
    r"|(?:much |i )?appreciated?(?: it)?|(?:kind |best )?regards|(?:good ?)?bye|sorry to (?:bother|trouble) you",
    r"[你您]们?好[呀啊]?|(?:早上|[上中下]午|晚上)好[呀啊]?|哈[喽啰]|嗨|在[吗不么]\??|不好意思|打扰(?:一下|了)?"
    r"|(?:好的,?)?(?:非常|太)?(?:谢谢|多谢|感谢|谢啦|辛苦|麻烦(?=[你您]?[了啦]))"
    r"(?:(?:[你您]们?|客服)(?:(?:的|帮|这么)\w+)?)?[了啦哈]?"
    r"|再见|拜拜",
)
_ASKS = either(rf"i(?:'d|d| would)? (?:want|need|like)|please|pls|{NOT}|still", "[帮给]我|我[想要]|还没|没有?收到")
_ALL_IS_WELL = either(
    r"got|rec[ei]{2}ved|arrived|came|found|work(?:s|ed)|love|will|i'll|that'?s|that is|sorted|no (?:need|more)|no",
    "了$|[到道白决账好]了|已经?[到收退]|喜欢|满意|不错|不用|没[有事问]",
)
FEW_CHARACTERS = 5
_IDLE = (Intent.CHITCHAT, Intent.OTHER)


def read_past_courtesy(classifier: Classifier, text: str) -> Reading:
    """Only what might be small talk is read a second time, without its polite words."""
    reading = classifier.read(text)
    torn = not reading.sure and Intent.CHITCHAT in reading.candidates and reading.intent not in WRITES
    if reading.intent != Intent.CHITCHAT and not torn:
        return reading
    polite = [match.span() for match in _COURTESY.finditer(fold(text))]
    rest = " ".join(blank(text, polite).split()).lstrip(" ,.!?，。！？~").rstrip(" ,.!，。！~")
    if not polite or not rest:
        return reading
    plain = classifier.read(rest)
    return plain if plain.intent not in _IDLE and _wants_something(rest, plain) else reading


def _wants_something(words: str, reading: Reading) -> bool:
    """Unlike the rest of "thanks, I got my refund" or of 好的，那我再等等，谢谢."""
    if is_question(words) and reading.intent != Intent.FAQ:
        return True
    terse = words.isascii() or (len(words) <= FEW_CHARACTERS and bool(named_changes(words)))
    return reading.sure and bool(
        is_question(words) or _ASKS.search(fold(words)) or (terse and not _ALL_IS_WELL.search(fold(words)))
    )
