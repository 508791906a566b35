from tickets.shop.models import Product

# Name and description in English and Chinese, then variants: SKU, options in both, price in cents, stock.
PRODUCTS: list[tuple[tuple[str, str], tuple[str, str], list[tuple[str, str, str, int, int | None]]]] = [
    (
        ("Gooseneck Kettle", "Electric, 0.9 litres, with temperature control from 40 to 100 °C."),
        ("鹅颈电水壶", "容量 0.9 升，40 至 100 ℃ 可调温。"),
        [
            ("KETTLE-BK", "color: black", "颜色: 黑色", 7900, 14),
            ("KETTLE-WH", "color: white", "颜色: 白色", 7900, 6),
            ("KETTLE-CU", "color: copper", "颜色: 铜色", 8900, 0),
        ],
    ),
    (
        ("Glass Teapot", "Heatproof glass with a steel infuser. Dishwasher safe."),
        ("玻璃茶壶", "耐热玻璃，配不锈钢茶滤，可用洗碗机清洗。"),
        [
            ("POT-600", "size: 600 ml", "容量: 600毫升", 2800, 22),
            ("POT-1000", "size: 1000 ml", "容量: 1000毫升", 3600, 9),
        ],
    ),
    (
        ("Stoneware Mug", "Glazed by hand. Holds 350 ml and is safe in the microwave."),
        ("粗陶马克杯", "手工上釉，容量 350 毫升，可用于微波炉。"),
        [
            ("MUG-GN", "color: green", "颜色: 绿色", 1800, 31),
            ("MUG-BL", "color: blue", "颜色: 蓝色", 1800, 18),
            ("MUG-WH", "color: white", "颜色: 白色", 1600, 3),
        ],
    ),
    (
        ("Linen Apron", "Washed linen with crossed straps and two pockets."),
        ("亚麻围裙", "水洗亚麻，交叉背带，双口袋。"),
        [
            ("APRON-GN-M", "color: green; size: M", "颜色: 绿色; 尺码: M", 4200, 7),
            ("APRON-GN-L", "color: green; size: L", "颜色: 绿色; 尺码: L", 4200, 5),
            ("APRON-BL-M", "color: blue; size: M", "颜色: 蓝色; 尺码: M", 4200, 4),
            ("APRON-BL-L", "color: blue; size: L", "颜色: 蓝色; 尺码: L", 4200, 6),
        ],
    ),
    (
        ("Jasmine Pearls", "Green tea from Fujian, rolled by hand and scented with fresh jasmine."),
        ("茉莉龙珠", "福建绿茶，手工搓制，以新鲜茉莉花窨制。"),
        [("JAS-50", "weight: 50 g", "净含量: 50克", 1200, 60), ("JAS-150", "weight: 150 g", "净含量: 150克", 3100, 25)],
    ),
    (
        ("Roasted Oolong", "A dark, mineral rock tea from Wuyi, good for six infusions."),
        ("炭焙乌龙", "武夷岩茶，岩韵醇厚，可冲泡六次。"),
        [("OOL-50", "weight: 50 g", "净含量: 50克", 1500, 40), ("OOL-150", "weight: 150 g", "净含量: 150克", 3900, 12)],
    ),
    (
        ("Matcha Whisk", "Cut from one piece of bamboo, with 100 tines."),
        ("抹茶茶筅", "整竹制成，百本立。"),
        [("WHISK", "", "", 1900, 16)],
    ),
    (
        ("Bamboo Tray", "A slatted tea tray with a drawer that catches spills."),
        ("竹制茶盘", "镂空盘面，带储水抽屉。"),
        [("TRAY-S", "size: small", "尺寸: 小号", 3400, 8), ("TRAY-L", "size: large", "尺寸: 大号", 5200, 2)],
    ),
    (
        ("Cast Iron Teapot", "Enamelled inside, 800 ml. The last of its line, and a final sale."),
        ("铸铁壶", "珐琅内胆，容量 800 毫升。清仓商品，不退不换。"),
        [("IRON", "", "", 6400, 2)],
    ),
    (
        ("Gift Card", "Sent by email. Never expires."),
        ("礼品卡", "通过邮件发送，永久有效。"),
        [("GIFT-25", "", "", 2500, None)],
    ),
]


def stock_shelves() -> None:
    for (name, description), (name_zh, description_zh), variants in PRODUCTS:
        product = Product.objects.create(
            name=name,
            name_zh=name_zh,
            description=description,
            description_zh=description_zh,
            final_sale="final sale" in description,
        )
        for sku, options, options_zh, price, stock in variants:
            product.variants.create(
                sku=sku, options=options, options_zh=options_zh, price=price, currency="USD", stock=stock
            )
