from itertools import product

import pytest

from agents.understanding.slots.options import Variant, choose_variant, held_variants, words_about
from agents.understanding.slots.products import Product, find_products


def variants(**options):
    names = [name.replace("_", " ") for name in options]
    rows = product(*(values.split(",") for values in options.values()))
    return {"/".join(row): Variant("/".join(row), dict(zip(names, row, strict=True))) for row in rows}


HOODIE = variants(color="red,blue,light blue,grey", size="S,M,L,XL")
CLOGS = variants(size="8,9,9.5,10", waterproof="yes,no")
CONSOLE = variants(memory="8GB,16GB", storage="16GB,512GB SSD,1TB SSD")
FAN = variants(power="USB,AC adapter,battery", speed="low,high", remote_control="none,infrared")
GOGGLES = variants(frame_color="black,green", lens_color="black,green")
FLASK = variants(capacity="1L,1.5L,500ml", finish="matte steel,gloss enamel")
QIPAO = variants(颜色="红色,蓝色,碎花", 尺码="M,L")


@pytest.mark.parametrize(
    ("shop", "current", "words", "expected"),
    [
        (HOODIE, "red/M", "the blue one in large", "blue/L"),
        (HOODIE, "red/M", "XL", "red/XL"),
        (CLOGS, "8/yes", "they are 2 sizes too small, need a 10", "10/yes"),
        (GOGGLES, "green/green", "not a fan of the green lenses, can you do black ones", "green/black"),
        (HOODIE, "red/M", "extra large, gray", "grey/XL"),
        (HOODIE, "red/M", "light blue please", "light blue/M"),
        (HOODIE, "red/M", "it's too small, I'm after a large", "red/L"),
        (HOODIE, "red/M", "swap the red medium for blue", "blue/M"),
        (HOODIE, "red/M", "blue instead of red", "blue/M"),
        (HOODIE, "red/M", "I should have ordered the small", "red/S"),
        (HOODIE, "red/M", "it clashes with my grey coat, make it blue", "blue/M"),
        (HOODIE, "red/M", "one size up", "red/L"),
        (HOODIE, "red/M", "not the red, and not grey", "blue/M|light blue/M"),
        (HOODIE, "red/M", "blue or grey", "blue/M|grey/M"),
        (HOODIE, "red/M", "orange in large", ""),
        (HOODIE, "red/M", "blue XXL", ""),
        (HOODIE, "red/M", "no blue", "light blue/M|grey/M"),
        (HOODIE, "red/M", "not red but blue", "blue/M"),
        (HOODIE, "red/M", "蓝色大号", "blue/L"),
        (HOODIE, "red/M", "换成L码", "red/L"),
        (HOODIE, "red/M", "我买的红色的，太小了，想换灰色XL", "grey/XL"),
        (HOODIE, "red/M", "不要红色要蓝色", "blue/M"),
        (HOODIE, "red/M", "换大一码", "red/L"),
        (HOODIE, "red/M", "明白了，浅蓝色", "light blue/M"),
        (HOODIE, None, "I ordered the small, need blue", "blue/S|blue/M|blue/L|blue/XL"),
        (HOODIE, "red/M", "a bigger one in blue", "blue/L|blue/XL"),
        (HOODIE, "red/M", "it came today and blue would be nicer, size L", "blue/L"),
        (CLOGS, "8/yes", "size nine, doesn't need to be waterproof", "9/no"),
        (FLASK, "500ml/matte steel", "the 1,000 ml one", "1L/matte steel"),
        (FLASK, "500ml/gloss enamel", "one litre, steel", "1L/matte steel"),
        (variants(color="red,blue", fabric="wool,cotton"), "red/wool", "blue silk", ""),
        (HOODIE, None, "a red medium", "red/M"),
        (CLOGS, "8/no", "size 9", "9/no"),
        (CLOGS, "8/no", "9.5", "9.5/no"),
        (CLOGS, "8/no", "came 10 days ago, I need a 9", "9/no"),
        (CLOGS, "8/no", "size 10 and waterproof", "10/yes"),
        (CLOGS, "8/yes", "the non-waterproof ones", "8/no"),
        (CLOGS, "8/no", "they aren't waterproof, I want waterproof ones", "8/yes"),
        (CLOGS, "8/no", "size 13 waterproof", ""),
        (CLOGS, "8/no", "换9码防水的", "9/yes"),
        (CONSOLE, "8GB/512GB SSD", "1tb", "8GB/1TB SSD"),
        (CONSOLE, "8GB/512GB SSD", "16 gb of memory", "16GB/512GB SSD"),
        (CONSOLE, "8GB/512GB SSD", "16gb", "8GB/16GB|16GB/16GB|16GB/512GB SSD|16GB/1TB SSD"),
        (CONSOLE, "8GB/512GB SSD", "64gb and 1tb", ""),
        (FAN, "USB/low/infrared", "I bought the USB one, change it to the adapter", "AC adapter/low/infrared"),
        (FAN, "USB/low/infrared", "high speed, no remote control", "USB/high/none"),
        (FAN, "USB/low/none", "battery powered with a remote control", "battery/low/infrared"),
        (GOGGLES, "black/black", "green lenses", "black/green"),
        (GOGGLES, "black/green", "green frame with black lenses", "green/black"),
        (GOGGLES, "black/green", "frame: green, lens: black", "green/black"),
        (GOGGLES, "black/green", "frame green lens black", "green/black"),
        (FLASK, "1L/matte steel", "1.5 litres in enamel", "1.5L/gloss enamel"),
        (FLASK, "1L/matte steel", "500 instead of 1L", "500ml/matte steel"),
        (QIPAO, "红色/M", "blue, large", "蓝色/L"),
        (QIPAO, "红色/M", "换成碎花的", "碎花/M"),
    ],
)
def test_words_narrow_the_variants(shop, current, words, expected):
    choice = choose_variant(words, list(shop.values()), shop.get(current))
    assert "|".join(variant.sku for variant in choice.variants) == expected


@pytest.mark.parametrize(
    "words", ["it's way too large", "a different one", "the red one is itchy", "there is a small hole in it"]
)
def test_nothing_is_settled_when_nothing_is_asked_for(words):
    choice = choose_variant(words, [HOODIE["red/L"], HOODIE["red/S"]], HOODIE["red/M"])
    assert not choice.stated
    assert choice.settled is None


def test_every_fitting_variant_comes_back_when_the_rest_cannot_stay():
    offered = [HOODIE["blue/S"], HOODIE["blue/L"], HOODIE["grey/M"]]
    assert choose_variant("blue", offered, HOODIE["red/M"]).variants == tuple(offered[:2])


@pytest.mark.parametrize(
    ("words", "swapping", "expected"),
    [
        ("return the blue one", False, ["blue/L"]),
        ("I'm keeping the blue one", False, ["red/M"]),
        ("I don't want the blue one", False, ["blue/L"]),
        ("swap the red one for blue", True, ["red/M"]),
        ("the red one is too tight, can I get blue", True, ["red/M"]),
        ("蓝色的换成红色", True, ["blue/L"]),
        ("swap one for blue", True, ["red/M", "blue/L"]),
    ],
)
def test_which_of_their_own_they_mean(words, swapping, expected):
    assert [variant.sku for variant in held_variants(words, [HOODIE["red/M"], HOODIE["blue/L"]], swapping)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "make the hoodie blue and large, and the scarf grey",
        "I want a large blue hoodie and a grey scarf",
        "- hoodie: blue, L\n- scarf: grey",
        "the hoodie that came with the red tent should be blue, size L. Grey for the scarf.",
        "卫衣换成蓝色L码，围巾换灰色",
    ],
)
def test_words_go_to_the_right_product(text):
    shop = [Product(name, (name,)) for name in ("hoodie", "scarf", "tent")]
    shares = words_about(text, find_products(text, shop))
    chosen = {
        key: choose_variant(words, list(HOODIE.values()), HOODIE["red/M"]).settled.sku for key, words in shares.items()
    }
    assert chosen == {"hoodie": "blue/L", "scarf": "grey/M"}
