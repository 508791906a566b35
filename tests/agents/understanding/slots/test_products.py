from decimal import Decimal

import pytest

from agents.understanding.slots.amounts import find_amounts
from agents.understanding.slots.products import Product, find_products, wants_everything
from agents.understanding.slots.quantities import find_quantity
from agents.understanding.slots.search import search_terms

NAMES = {
    "mug": ("Ceramic Mug", "陶瓷马克杯"),
    "lamp": ("Brass Floor Lamp", "黄铜落地灯"),
    "tee": ("Organic T-Shirt",),
    "bike": ("Folding Bicycle",),
    "knives": ("Chef's Knife Set",),
    "buds": ("无线蓝牙耳机",),
    "speaker": ("蓝牙音箱",),
    "oil": ("Argan Hair Oil 50ml",),
    "trail": ("Trail Camera",),
    "film": ("Instant Film Camera",),
    "sewing": ("Sewing Machine",),
    "phone": ("Smartphone",),
    "tablet": ("Drawing Tablet",),
    "socks": ("Wool Socks (3 pack)", "羊毛袜"),
}
SHOP = [Product(key, names) for key, names in NAMES.items()]


def read(text):
    marks = {"target": "", "kept": "-", "landmark": "@"}
    return " ".join(marks[mention.role] + "/".join(mention.keys) for mention in find_products(text, SHOP))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the lamp", "lamp"),
        ("both mugs", "mug"),
        ("tshirts", "tee"),
        ("my t shirt", "tee"),
        ("the bike", "bike"),
        ("bicylce", "bike"),
        ("the lmap", "lamp"),
        ("the knives", "knives"),
        ("hair oil", "oil"),
        ("the camera", "trail/film"),
        ("the instant camera", "film"),
        ("sewing machien", "sewing"),
        ("the machine", "sewing"),
        ("my phone", "phone"),
        ("杯子碎了", "mug"),
        ("把灯退了", "lamp"),
        ("蓝牙耳机没声音", "buds"),
        ("自行车", "bike"),
        ("T恤和袜子", "tee socks"),
        ("the speaker", "speaker"),
        ("the cup", "mug"),
        ("灯不亮", "lamp"),
        ("my phone number changed", ""),
        ("it's on the table", ""),
        ("that was lame", ""),
        ("蓝牙连不上", ""),
        ("it fell on the floor", ""),
        ("手机号改一下", ""),
        ("the washing machine", ""),
        ("a cup of tea", ""),
    ],
)
def test_products_are_found_by_loose_name(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("return the mug, I'm keeping the lamp", "mug -lamp"),
        ("everything except the mug and the socks", "-mug -socks"),
        ("keep the lamp and return the mug", "-lamp mug"),
        ("keep the lamp, the mug is going back", "-lamp mug"),
        ("I don't want to keep the lamp", "lamp"),
        ("I want to keep the lamp", "-lamp"),
        ("I'll hang on to the lamp", "-lamp"),
        ("I want to bike to work", ""),
        ("I only want the lamp, cancel the rest", "-lamp"),
        ("I only want the lamp refunded", "lamp"),
        ("只要耳机，其他退了", "-buds"),
        ("the lamp keeps flickering", "lamp"),
        ("the lamp is fine but the mug is chipped", "-lamp mug"),
        ("the lamp is great but too tall", "lamp"),
        ("the mug, not the lamp", "mug -lamp"),
        ("this is not the lamp I ordered", "lamp"),
        ("I'm not happy with the lamp or the mug", "lamp mug"),
        ("the order with the bike and the mug", "@bike @mug"),
        ("the socks that came along with the lamp", "socks @lamp"),
        ("from my bike order, return the socks", "@bike socks"),
        ("in the order with the bike, the socks are torn", "@bike socks"),
        ("I'd like a refund for the lamp", "lamp"),
        ("除了杯子都退", "-mug"),
        ("除了杯子还要退耳机", "mug buds"),
        ("退杯子，耳机和音箱留着", "mug -buds -speaker"),
        ("和音箱一起买的耳机要退", "@speaker buds"),
        ("买耳机的那单取消", "@buds"),
        ("耳机不要了", "buds"),
    ],
)
def test_roles(text, expected):
    assert read(text) == expected


def test_a_span_points_into_the_message_and_a_full_name_scores_highest():
    text = "退 Ｃeramic Mug and the lamp"
    mug, lamp = find_products(text, SHOP)
    assert text[slice(*mug.span)] == "Ｃeramic Mug"
    assert mug.score > lamp.score


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("return everything", True),
        ("all of it", True),
        ("both things", True),
        ("all three items", True),
        ("全部退", True),
        ("the whole order", True),
        ("keep the mug, refund the rest", True),
        ("return the mug, I'm keeping the rest", False),
        ("杯子留着，其他退了", True),
        ("not the whole order", False),
        ("keeping everything else", False),
        ("不是全部", False),
        ("wrong colour and everything", False),
        ("not happy at all.", False),
        ("return the mug, everything else is fine", False),
        ("杯子和灯都退", False),
        ("the mug and the lamp, return both", False),
        ("I got two mugs and want to return them all", False),
    ],
)
def test_everything(text, expected):
    assert wants_everything(text, find_products(text, SHOP)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("two mugs and 3 lamps", [2, 3]),
        ("both of the mugs", [2]),
        ("a pair of socks", [1]),
        ("two pairs of socks", [2]),
        ("mug x2, lamp", [2, None]),
        ("2x mug", [2]),
        ("one of the three mugs", [1]),
        ("size 10 socks", [None]),
        ("the 12 oz mug", [None]),
        ("a 10-inch tablet", [None]),
        ("2 days ago the mug broke", [None]),
        ("$20 mug", [None]),
        ("two blue mugs", [2]),
        ("I got three mugs, return just one", [1]),
        ("两件T恤", [2]),
        ("退3个杯子和一盏灯", [3, 1]),
        ("杯子退两个", [2]),
        ("买了三个杯子，只退一个", [1]),
        ("第二个杯子", [None]),
        ("两个月前买的杯子", [None]),
        ("swap the mug for a blue one", [None]),
        ("杯子两个，耳机一个", [2, 1]),
        ("got 3 mugs and one arrived broken", [1]),
    ],
)
def test_quantities_belong_to_their_product(text, expected):
    mentions = find_products(text, SHOP)
    assert [find_quantity(text, mention, alone=len(mentions) == 1) for mention in mentions] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2", 2),
        ("just one", 1),
        ("both please", 2),
        ("两件", 2),
        ("I want 3", 3),
        ("the blue one", None),
        ("size 9", None),
        ("the red one", None),
        ("这一个", None),
    ],
)
def test_a_quantity_as_a_short_answer(text, expected):
    assert find_quantity(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$20 back", ["20"]),
        ("退我30块", ["30"]),
        ("三十五元", ["35"]),
        ("9块5", ["9.5"]),
        ("$1,299.99 or 15 bucks", ["1299.99", "15"]),
        ("12,50 €", ["12.5"]),
        ("￥８８", ["88"]),
        ("两百块钱", ["200"]),
        ("2 mugs in size 9", []),
        ("和杯子一块退", []),
    ],
)
def test_amounts(text, expected):
    assert find_amounts(text) == [Decimal(amount) for amount in expected]


def test_search_terms_drop_small_words():
    assert search_terms("Do you have any waterproof jackets?") == ["waterproof", "jacket"]
    assert search_terms("请问你们有没有保温杯") == ["保温杯", "保温", "温杯"]
    assert "bicycle" in search_terms("自行车多少钱", synonyms=True)
