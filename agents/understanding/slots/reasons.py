"""Why a customer wants to return, swap or cancel."""

import re
from enum import StrEnum

from .text import NOT, before, either, fold


class Reason(StrEnum):
    DAMAGED = "damaged"
    WRONG_ITEM = "wrong_item"
    MISSING = "missing"
    DOES_NOT_FIT = "does_not_fit"
    NOT_AS_DESCRIBED = "not_as_described"
    LATE = "late"
    MISTAKE = "mistake"
    CHANGED_MIND = "changed_mind"


_PARTS = "(?:pieces?|parts?|screws?|buttons?)"
# The first that matches wins, so a fault outranks "I don't want it".
_CUES = {
    Reason.DAMAGED: either(
        rf"{_PARTS} (?:is |are |was |were )?missing|missing (?:an? |some |its |the |\d+ )?{_PARTS}|"
        r"damaged?|broken?|cracked|shattered|smashed|crushed|dented|scratched|chipped|torn|ripped|stained"
        r"|defective|faulty"
        r"|leak(?:s|ing|ed|y)|dead|doa|(?:fell|falling) apart|snapped|bent|a (?:hole|crack|dent|scratch|tear)"
        r"|malfunction\w*"
        r"|stopped (?:working|charging)"
        rf"|{NOT} (?:even )?(?:work(?:ing)?(?! for| with| out)|turn(?:ing)? on|charg(?:e|ing)(?! m[ey]))",
        "[缺少]了?\\w{0,2}(?:零件|配件|螺丝|盖子)|坏|破[损了洞]|碎|裂|划痕|瑕疵|故障|漏[水电液气]|变形|开线|开胶"
        "|质量有?问题|不能用|用不了|开不了机|不亮"
        "|充不[进了上]",
    ),
    Reason.MISTAKE: either(
        r"(?<!sent )by (?:mistake|accident)|accident(?:al)?ly|my (?:mistake|bad|fault)|mistakenly|duplicate order"
        r"|ordered (?:it )?twice"
        r"|(?:ordered|picked|chose|selected|bought|clicked)(?: the| a)? wrong|didn'?t mean to"
        r"|meant to (?:order|buy|get)",
        "[买拍选下点订填]错|[买拍下]重|重复[下购]|误[拍购点下]|不小心|手滑|[买拍]多了|多[买拍]了",
    ),
    Reason.WRONG_ITEM: either(
        r"(?:sent|shipped|received|got|delivered|gave)(?: me| us)?(?: the| a)? (?:wrong|different|incorrect)"
        rf"|(?:wrong|incorrect) (?:item|product|thing|colou?r|model)|{NOT} (?:what|the one) i ordered"
        r"|someone else'?s|but (?:got|received)",
        "[发寄送]错|不是我[买订要下]的|错发",
    ),
    Reason.MISSING: either(
        rf"missing|never (?:arrived|came|showed|received|got)|(?:didn'?t|did not) (?:receive|arrive|come)|stolen"
        r"|(?:is|was|were|got|been|seems|probably|it'?s|order|parcel|package) lost|(?<!gets )(?<!get )lost (?:in|by)"
        r"|lost (?:(?:my|the) )?(?:order|parcel|package|shipment)|(?:you|they|carrier|courier) lost"
        rf"|{NOT} (?:in the (?:box|package|parcel)|included)|empty box|box was empty|only (?:got|received)",
        "少[了发件]|漏[发寄]|缺[少了件]|没有?收到|丢[了件失]|只收到",
    ),
    Reason.DOES_NOT_FIT: either(
        rf"{NOT} (?:really |quite )?fit|too (?:small|big|large|tight|loose|short|narrow|wide|baggy|snug|tall)"
        r"|wrong size"
        r"|(?<!taking )(?<!takes )(?<!took )(?<!waited )too long|runs? (?:small|big|large)|pinch(?:es)?",
        "不合[身适脚]|[太偏][大小紧松长短肥瘦]|有点[大小紧松长短]|穿不[上下了]|[尺号]码不对|[大小]了|挤脚|放不下",
    ),
    Reason.NOT_AS_DESCRIBED: either(
        rf"{NOT} (?:as|what (?:i|was)) (?:described|advertised|pictured|shown|expected)|misleading|fake|counterfeit"
        rf"|(?:nothing like|different (?:from|than|to)|{NOT} (?:match|look like|like)) (?:in )?the "
        r"(?:photo|picture|pic|image|description|listing)s?"
        r"|(?:poor|bad|low|cheap|terrible) quality",
        "(?:描述|图片|照片|宣传|介绍)上?的?(?:不符|不一[样致]|差)|色差|货不对[板版]|假货|质量[太很]?(?:差|不好)",
    ),
    Reason.LATE: either(
        r"(?<!too )late|(?:came|arrived?) too late|delayed|overdue"
        r"|(?:taking|takes|took|waited) (?:too long|so long|forever|ages)|too slow|in time|tired of waiting",
        "太慢|太久|来不及|等不[及了]|延误|迟迟|[太送到]晚|一直[没不]发货",
    ),
    Reason.CHANGED_MIND: either(
        r"chang(?:ed?|e of) (?:my |our )?(?:mind|heart)|no longer (?:need|want)(?:ed)?"
        rf"|{NOT} (?:be )?(?:need(?:ing|ed)?|like|for me)"
        rf"|{NOT} want (?:it|them|this|that|any|the|to keep)|(?:found|saw) (?:\w+ ){{0,3}}(?:cheaper|elsewhere)"
        r"|better price|can'?t afford",
        "不想要|不要了|不需要|不喜欢|改主意|改变主意|用不[上着到]|后悔|不想买|更便宜|无理由",
    ),
}
_DENIED = re.compile(r"(?:(?:\bnot|n't|\bisnt|\bno|\bnothing(?: is|'s)?|\bif(?: \w+){1,2}) |没有?|不是|如果\w{0,3})$")


def find_reason(text: str) -> Reason | None:
    folded = fold(text)
    for reason, cue in _CUES.items():
        if any(not _DENIED.search(before(folded, match.start(), 20)) for match in cue.finditer(folded)):
            return reason
    return None
