"""Words that customers use for the same thing, within and across the two languages."""

from .text import word_set

_GOODS = """
    tea 茶 茶叶, coffee 咖啡 咖啡豆, book 书 图书, toy 玩具, lipstick 口红, shampoo 洗发水, earring 耳环, bracelet 手链,
    bicycle bike 自行车 单车, tshirt tee t恤 短袖, shirt 衬衫 衬衣, sweater jumper pullover 毛衣,
    hoodie sweatshirt 卫衣, jacket coat parka 外套 夹克 大衣, trousers pants 裤子 长裤, jeans 牛仔裤,
    dress 连衣裙 裙子, skirt 半身裙 裙子, shoe sneaker trainer 鞋 运动鞋 跑鞋, boot 靴 靴子, sock 袜 袜子,
    hat cap beanie 帽 帽子, scarf 围巾, glove 手套, backpack rucksack bag 背包 双肩包 书包,
    bag tote handbag purse 手提包 帆布包 包包, wallet 钱包, belt 皮带 腰带, luggage suitcase 行李箱 箱子,
    umbrella parasol 伞, sunglasses shades 太阳镜 墨镜, necklace 项链, ring 戒指,
    watch wristwatch smartwatch 手表 腕表, smartphone phone cellphone 手机, laptop computer 电脑 笔记本,
    tablet 平板 平板电脑, headphone headset earphone earbud 耳机, speaker 音箱 音响, keyboard 键盘, mouse mice 鼠标,
    camera cam 相机 摄像头, charger powerbank 充电器 充电宝 移动电源, cable 数据线 充电线, monitor 显示器,
    television tv 电视, reader ereader 阅读器 电子书, lamp 台灯 灯, bulb lightbulb 灯泡, clock 挂钟 闹钟 时钟,
    mug cup 杯 杯子 马克杯, bottle flask 水瓶 水杯 水壶, kettle 水壶 烧水壶, teapot 茶壶, pan skillet 锅, knife 刀,
    coffeemaker coffeemachine espressomachine 咖啡机, blender 搅拌机, fridge refrigerator 冰箱,
    grill bbq barbecue 烤架 烤炉, vacuum hoover vac 吸尘器, purifier 净化器, thermostat 温控器 恒温器,
    toothbrush 牙刷, perfume fragrance cologne 香水, makeup cosmetic 化妆品 彩妆, sofa couch 沙发, chair 椅 椅子,
    desk 书桌 桌子, table 桌子, rug carpet 地毯, bookshelf bookcase shelf 书架, pillow cushion 枕头,
    blanket 毯子 毛毯, towel 毛巾, bed 床 窝, candle 蜡烛, notebook journal 笔记本 本子, puzzle jigsaw 拼图,
    skateboard 滑板, helmet 头盔, dumbbell weights 哑铃, mat 垫 垫子, hose 水管 软管, tent 帐篷,
    stroller pram pushchair 婴儿车
"""
GOODS = [group.split() for group in _GOODS.split(",")]

COLOURS = {
    "black": "黑", "white": "白", "red": "红", "blue": "蓝", "green": "绿", "yellow": "黄", "purple": "紫 violet",
    "pink": "粉 粉红", "grey": "灰 gray", "brown": "棕 褐 咖啡色", "orange": "橙 橘", "silver": "银",
    "gold": "金色 golden", "navy": "藏青 藏蓝 海军蓝", "beige": "米色", "khaki": "卡其", "teal": "青色",
    "maroon": "", "turquoise": "",
}  # fmt: skip
SIZES = {
    "xxs": "", "xs": "特小", "s": "small 小号 小码 小的", "m": "medium med 中号 中码 中等 中档",
    "l": "large 大号 大码 大的", "xl": "加大 特大", "xxl": "", "xxxl": "",
}  # fmt: skip
UNITS = {
    "inch": "英寸 寸", "ft": "foot feet 英尺", "liter": "litre ltr 升", "ml": "毫升", "hour": "hr hrs 小时",
    "g": "gb gig 克", "t": "tb", "mm": "毫米", "cm": "厘米", "kg": "公斤", "lb": "lbs 磅",
    "piece": "pc pcs 片 件套", "w": "watt 瓦", "mah": "毫安", "oz": "ounce", "bar": "", "mp": "megapixel",
    "degree": "度", "cup": "",
}  # fmt: skip
_FEATURES = {
    "size": "尺码 尺寸 码 sz", "color": "colour 颜色", "material": "材质", "capacity": "容量", "brightness": "亮度",
    "storage": "存储 硬盘", "ram": "内存", "backlight": "backlit backlighting 背光", "zipper": "zip 拉链",
    "lens": "lense 镜片", "frame": "镜框 车架", "strap": "表带", "dial": "表盘", "waterproof": "防水",
    "resistance": "resistant", "cotton": "棉 纯棉", "polyester": "poly 涤纶 聚酯", "leather": "真皮 皮革 皮质 皮的",
    "wool": "羊毛", "linen": "亚麻", "silk": "真丝", "nylon": "尼龙", "canvas": "帆布", "glass": "玻璃",
    "plastic": "塑料", "metal": "金属", "ceramic": "陶瓷", "wood": "wooden 木质 实木 木头", "bamboo": "竹",
    "rubber": "橡胶", "silicone": "硅胶", "stainless": "steel 不锈钢", "mesh": "网面", "wireless": "无线",
    "wired": "有线", "bluetooth": "蓝牙", "battery": "电池", "rechargeable": "充电式", "robotic": "robot",
    "high": "高", "low": "低", "dark": "深", "light": "浅", "men": "mens 男款 男士", "women": "womens 女款 女士",
    "polarized": "polarised 偏光", "adjustable": "可调", "automatic": "auto 自动", "manual": "手动", "crew": "圆领",
    "ventilation": "透气 通风", "digital": "数字 数显", "analog": "analogue 指针", "gas": "燃气", "electric": "电动",
    # Everyday words that hold a colour's character.
    "明白": "", "白天": "", "红包": "", "银行": "", "高兴": "",
}  # fmt: skip
MATERIALS = word_set("cotton polyester leather wool linen silk nylon canvas plastic ceramic bamboo suede denim")
OPTION_WORDS = {
    word: plain for plain, words in (COLOURS | SIZES | UNITS | _FEATURES).items() for word in [plain, *words.split()]
}

STOP_WORDS = word_set("""
    a about actually after again all along already also am an and another any anymore anything are aren't arrived as
    at available back be because been before both bought but buy by came can can't cancel cant carry change cheap
    cheapest come comes cost costs could did didn't do does doesn't doesnt don't dont each else ever exchange find
    for from get give go good got had has hasn't have haven't hello help her here hey hi him his how i i'd i'll i'm
    i've id if im in instead interested into is isn't isnt it it's item items its ive just keep kind kinds know let
    like look looking make many maybe me might mine more much must my need needs new no not now of off ok okay on
    one ones only option options or order ordered orders other our out over please pls plz price prices product
    products purchase rather really received recommend refund return see sell send ship shipped should show so some
    something sort still stock suggest swap tell than thank thanks that that's the their them then there these they
    thing things this those though to too type types u under up us very want wanted was wasn't we were what what's
    whats when where which while who why will with without won't would you your version model
""")
