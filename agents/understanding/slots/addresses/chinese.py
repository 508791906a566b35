"""Chinese addresses: province, city, then the district and street in one line."""

import re
from collections.abc import Iterator

from ..text import HAN
from .address import Address, Located
from .places import CHINESE_CITIES, MUNICIPALITIES, PROVINCES

_PLACE = rf"(?:(?![省市区县的到是为我你把请改寄送在]|换成|地址)[{HAN}])"
_ADDRESS = re.compile(
    rf"(?:(?P<region>(?:{'|'.join(PROVINCES)})(?![路街])(?:省|(?:壮族|回族|维吾尔)?自治区)?)[ ,]?)?"
    rf"(?:(?P<city>(?:{'|'.join(MUNICIPALITIES + CHINESE_CITIES)})(?![东西南北中]?[路街])市?|{_PLACE}{{2,8}}自治州"
    rf"|{_PLACE}{{2,4}}(?<!超)市(?!场))[ ,]?)?"
)
_OPENING = re.compile(
    rf"(?:{'|'.join(PROVINCES + MUNICIPALITIES + CHINESE_CITIES)})"
    rf"|(?:(?<![{HAN}])|(?<=[到成为是寄送址往至在]))(?=(?!成[^都华]){_PLACE}{{2,5}}(?:[市区县镇]|(?:路|街|大道)\d))"
)
_LINE = re.compile(
    r"(?:(?!电话|手机|收[件货]人|联系|邮编|谢谢|改[成到为]|换[成到]|可以|麻烦|[吧吗了]|1[3-9]\d{9})"
    rf"(?:[{HAN}a-zA-Z\d#()-]|(?<=[区县镇道路街号栋楼元\d]) (?=\d|\w{{1,12}}[路街道号栋楼区室厦]))){{1,80}}"
)
_LAST_PART = re.compile(r".*(?:[区县镇乡村路街道巷弄号栋幢座楼层室厦园苑寓场院城心店站柜\d)]|单元|大学|公司)")
_STREET = re.compile(r"[路街道巷弄村号栋幢座楼室厦园苑寓]|小区|大学")
_POSTCODE = re.compile(r"(?:邮编|邮政编码)[是为改成: ]*(\d{6})(?!\d)")


def find_chinese(typed: str) -> Iterator[Located]:
    taken = 0
    for opening in _OPENING.finditer(typed):
        head = _ADDRESS.match(typed, opening.start())
        if opening.start() < taken or not head:
            continue
        run = _LINE.match(typed, head.end())
        trimmed = _LAST_PART.match(run[0]) if run else None
        line = trimmed[0] if trimmed else ""
        region, city = head["region"] or "", head["city"] or ""
        has_street = bool(_STREET.search(line)) and (bool(re.search(r"\d", line)) or bool(city))
        if not has_street and not (city and (region or line.endswith(("区", "县")))):
            continue
        region = region or (city if city[:2] in MUNICIPALITIES else "")
        postcode = _POSTCODE.search(typed, head.end(), head.end() + 120)
        taken = head.end() + len(line)
        address = Address(line if has_street else "", "", city, region, postcode[1] if postcode else "", "CN")
        yield (opening.start(), taken), address
