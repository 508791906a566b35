"""The recipient's name and phone."""

import re

from ..glossary import STOP_WORDS
from ..text import HAN, Span, before
from .western import tidy

_PHONE = re.compile(r"(?<![a-zA-Z\d#+-])(?:\+ ?)?\(?\d(?:[ ().-]{0,2}\d){6,14}(?!\d)")
_PHONE_CUE = re.compile(
    r"(?:phone|\btel|mobile|cell|call|contact|reach|电话|手机|联系方式|号码)(?:(?!order|订单)[^\n]){0,40}$"
)
_PHONE_SHAPE = re.compile(
    r"\+.{9,}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|(?:1[ -])?\(?\d{3}[) .-]{1,2}\d{3}[ .-]\d{4}|0\d{1,4}[ -][\d -]{7,}"
)
_OLD = re.compile(r"(?:\bnot|instead of|不是) ?$")
_LABELLED = re.compile(
    r"\b(?:(?:recipient|receiver|addressee)(?:'s)?(?: name)?|name|attn|attention)"
    r"(?: on (?:it|(?:the |my )?\w+))?(?: +from [a-z ]{2,30}?(?= to))? *(?::|is\b|to\b|should be\b|(?<=attn)) *"
    r"((?:[^\W\d][\w'-]* ?){1,4})"
)
_ABOVE = re.compile(r"(?:^|\n|: *|\bto )((?:[A-Z][a-z'-]+ ){1,2}[A-Z][a-zA-Z'-]+)(?:,? at |, ?|\n| )$")
_HAN_NAME = rf"((?:(?!电话|手机|联系|地址|[吧了的收是改换写错填不要能可])[{HAN}]){{2,4}})"
_HAN_LABELLED = re.compile(
    rf"(?:收[件货]人|联系人|姓名)(?:姓名|名字)?(?:从\w{{2,4}})?(?:也?[改换][成为]|[是为写叫])?[: ]*{_HAN_NAME}"
    r"(?![^\W\d电手联地吧了收])"
)
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严武戴莫孔向汤欧"
)
_HAN_BARE = re.compile(
    rf"(?<![{HAN}])(?!谢谢|周[末一二三四五六日]|方便|马上|高兴)([{_SURNAMES}](?:[{HAN}]{{1,2}}?|先生|女士))收?"
    rf"(?![{HAN}])"
)


def find_phone(typed: str, folded: str) -> str:
    """The last number that is marked or shaped as a phone number, so that a new one beats an old one."""
    phones = [
        match[0]
        for match in _PHONE.finditer(typed)
        if (_PHONE_SHAPE.fullmatch(match[0]) or _PHONE_CUE.search(before(folded, match.start())))
        and not _OLD.search(before(folded, match.start(), 12))
    ]
    return phones[-1] if phones else ""


def find_name(typed: str, folded: str, address: Span | None) -> str:
    """A labelled name, or one that stands beside the address, which has been blanked out."""
    if chinese := _HAN_LABELLED.search(typed):
        return chinese[1]
    for labelled in _LABELLED.finditer(folded):
        words = []
        for word in typed[slice(*labelled.span(1))].split():
            if word.lower() in STOP_WORDS or word.lower() in ("phone", "wrong", "incorrect", "misspelled", "spelled"):
                break
            words.append(word)
        if words and not before(folded, labelled.start(), 3).endswith("my "):
            return tidy(" ".join(words))
    if not address:
        return ""
    above = _ABOVE.search(before(typed, address[0], 60))
    if above and not {"address", *STOP_WORDS}.intersection(above[1].lower().split()):
        return above[1]
    beside = _HAN_BARE.search(typed, max(0, address[0] - 24), address[1] + 30)
    return beside[1] if beside else ""
