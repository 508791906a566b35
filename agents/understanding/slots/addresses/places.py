"""Names of regions, countries and kinds of street."""

import re


def _codes(table: str) -> dict[str, str]:
    rows = [row.strip().split(" ", 1) for row in table.split(",")]
    return {" ".join(name.split()): code for code, names in rows for name in names.split("/")}


REGIONS = {
    "US": _codes("""
        AL alabama, AK alaska, AZ arizona, AR arkansas, CA california/calif, CO colorado, CT connecticut,
        DE delaware, DC district of columbia/d.c, FL florida, GA georgia, HI hawaii, ID idaho, IL illinois,
        IN indiana, IA iowa, KS kansas, KY kentucky, LA louisiana, ME maine, MD maryland, MA massachusetts,
        MI michigan, MN minnesota, MS mississippi, MO missouri, MT montana, NE nebraska, NV nevada, NH new hampshire,
        NJ new jersey, NM new mexico, NY new york/n.y, NC north carolina, ND north dakota, OH ohio, OK oklahoma,
        OR oregon, PA pennsylvania, PR puerto rico, RI rhode island, SC south carolina, SD south dakota,
        TN tennessee, TX texas, UT utah, VT vermont, VA virginia, WA washington, WV west virginia, WI wisconsin,
        WY wyoming"""),
    "CA": _codes("""
        AB alberta, BC british columbia, MB manitoba, NB new brunswick, NL newfoundland and labrador/newfoundland,
        NS nova scotia, NT northwest territories, NU nunavut, ON ontario, PE prince edward island, QC quebec/québec,
        SK saskatchewan, YT yukon"""),
    "AU": _codes("""
        ACT australian capital territory, NSW new south wales, NT northern territory, QLD queensland,
        SA south australia, TAS tasmania, VIC victoria, WA western australia"""),
}
COUNTRIES = _codes("""
    US united states of america/united states/u.s.a/usa/u.s/us,
    GB united kingdom/great britain/uk/gb/england/scotland/wales/northern ireland, CA canada, AU australia,
    NZ new zealand, IE ireland, DE germany/deutschland, FR france, ES spain/españa, IT italy/italia,
    NL the netherlands/netherlands/nederland, BE belgium, AT austria/österreich, CH switzerland/schweiz, PT portugal,
    SE sweden, DK denmark, NO norway, FI finland, PL poland, CZ czechia/czech republic, SG singapore, JP japan,
    CN china""")

STREET_KINDS = (
    "street|st|avenue|ave|av|road|rd|drive|dr|lane|ln|boulevard|blvd|way|court|ct|place|pl|terrace|ter|circle|cir"
    "|parkway|pkwy"
    "|highway|hwy|square|sq|trail|trl|crescent|cres|close|gardens|grove|mews|row|parade|loop|alley|plaza|pike"
    "|broadway|walk|esplanade"
)
ABBREVIATIONS = _codes("""
    street st, avenue ave/av, road rd, drive dr, lane ln, boulevard blvd, court ct, place pl, terrace ter,
    circle cir, parkway pkwy, highway hwy, square sq, trail trl, crescent cres, suite ste, apartment apt, floor fl,
    room rm, building bldg, north n, south s, east e, west w, fort ft, mount mt""")
# Streets that come before their house number: Hauptstraße 5, Calle Mayor 12.
STREET_ENDINGS = (
    r"stra(?:ß|ss)e|str\.?|weg|platz|allee|gasse|damm|ufer|straat|laan|gracht|plein|kade|gatan|vägen|gade|vej"
    r"|veien|katu"
)
STREET_OPENINGS = r"calle|avenida|paseo|carrer|plaza|via|viale|piazza|corso|rua|ul\.|ulica|unter den"
FRENCH_STREETS = "rue|avenue|boulevard|bd|place|chemin|allée|impasse|quai"

PROVINCES = re.findall(
    r"\w+",
    "河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 海南 四川 贵州 云南 陕西 甘肃 "
    "青海 台湾 内蒙古 广西 西藏 宁夏 新疆",
)
MUNICIPALITIES = ["北京", "上海", "天津", "重庆"]
CHINESE_CITIES = re.findall(
    r"\w+",
    "广州 深圳 杭州 南京 苏州 成都 武汉 西安 长沙 郑州 济南 青岛 合肥 福州 厦门 宁波 无锡 东莞 佛山 沈阳 大连 "
    "哈尔滨 长春 昆明 贵阳 南宁 南昌 "
    "太原 石家庄 兰州 海口 三亚 珠海 温州 常州 乌鲁木齐 呼和浩特 银川 西宁 拉萨",
)
