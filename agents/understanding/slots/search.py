"""The words of a message that are worth looking up in a big catalogue."""

import re

from .glossary import GOODS, STOP_WORDS
from .text import HAN, fold, is_han, singular

_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+(?:['-][a-z]+)?")
_HAN_STOP_WORDS = re.compile(
    "请问|你好|您好|谢谢|麻烦|你们|我们|有没有|有什么|有哪些|多少钱|多少|价格|怎么样|怎么|什么|哪些|哪个|推荐"
    "|介绍|一下|看看|可以|能不能"
    "|想要|需要|现货|有货|库存|还有|现在|便宜|东西|商品|产品|订单|下单|退货|退款|取消|适合|店里"
    "|[这那一两几][个款件种些双台条]|有(?!线|机)"
    "|[我你您想要买卖找的了吗呢吧啊呀和或是在请帮给把退换]"
)
_TRANSLATIONS = {word: [other for other in group if other != word] for group in GOODS for word in group}
MOST_TERMS = 24


def search_terms(text: str, synonyms: bool = False) -> list[str]:
    """Terms to match as substrings of product names, in the order of the text.

    English words are made singular. Chinese has no spaces, so a run comes with each pair of its characters.
    """
    terms: list[str] = []
    for word in _WORD.findall(_HAN_STOP_WORDS.sub(" ", fold(text))):
        if is_han(word):
            terms += [word, *(word[i : i + 2].removesuffix("子") for i in range(len(word) - 1))]
        elif len(word) > 1 and word not in STOP_WORDS and not word.isdigit():
            terms.append(singular(word))
    if synonyms:
        terms += [other for term in terms for other in _TRANSLATIONS.get(term.replace("-", ""), [])]
    return list(dict.fromkeys(terms))[:MOST_TERMS]
