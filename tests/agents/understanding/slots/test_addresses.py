from dataclasses import astuple

import pytest

from agents.understanding.slots.addresses import Address, find_address
from agents.understanding.slots.orders import find_orders


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ship to 18 Cedar Ave, Apt 4B, Salem, OR 97301 please", "18 Cedar Ave|Apt 4B|Salem|OR|97301|US"),
        ("18 cedar ave apt 4b salt lake city utah 84101 thanks", "18 Cedar Ave|Apt 4B|Salt Lake City|UT|84101|US"),
        (
            "New address:\nAda Wren\n7 W 34th St.\nNew York, New York 10001-2233\nUSA",
            "7 W 34th St||New York|NY|10001-2233|US|Ada Wren",
        ),
        ("order 5512340 90 lake shore dr st. louis mo 63101", "90 Lake Shore Dr||St. Louis|MO|63101|US"),
        ("send #1042 to 9 Pine Rd #12, Gary, IN 46402", "9 Pine Rd|#12|Gary|IN|46402|US"),
        ("1600 Fern Ave NW, Washington, D.C. 20500", "1600 Fern Ave NW||Washington|DC|20500|US"),
        ("po box 77, reno nv 89501", "PO Box 77||Reno|NV|89501|US"),
        ("500 El Camino Real, Santa Clara, CA 95053", "500 El Camino Real||Santa Clara|CA|95053|US"),
        ("it's 4 Park Place Drive in Tulsa, Oklahoma, zip code 74103", "4 Park Place Drive||Tulsa|OK|74103|US"),
        (
            "12 Court Street, Suite 9, Fort Wayne, Indiana, 46802, United States.",
            "12 Court Street|Suite 9|Fort Wayne|IN|46802|US",
        ),
        ("from 1 Ash St, Waco, TX 76701 to 2 Yew St, Troy, NY 12180", "2 Yew St||Troy|NY|12180|US"),
        ("use 2 Yew St, Troy, NY 12180 instead of 1 Ash St, Waco, TX 76701", "2 Yew St||Troy|NY|12180|US"),
        ("2 Yew St, Troy NY 12180, phone (518) 555-0134", "2 Yew St||Troy|NY|12180|US||(518) 555-0134"),
        ("flat 2, 14 mill lane, leeds ls1 4ab", "14 Mill Lane|Flat 2|Leeds||LS1 4AB|GB"),
        ("3 Abbey Close, Reading, Berkshire, RG1 3BA, UK", "3 Abbey Close||Reading|Berkshire|RG1 3BA|GB"),
        ("88 King St W, Toronto, Ontario M5H 1A1", "88 King St W||Toronto|ON|M5H 1A1|CA"),
        ("5/20 Beach Rd, Perth WA 6000", "5/20 Beach Rd||Perth|WA|6000|AU"),
        ("9 Bay St, Manly, New South Wales 2095, Australia", "9 Bay St||Manly|NSW|2095|AU"),
        ("send it to Lindenstraße 5, 10969 Berlin, Germany", "Lindenstraße 5||Berlin||10969|DE"),
        ("12 rue de la Paix, 75002 Paris, France", "12 rue de la Paix||Paris||75002|FR"),
        ("Calle Mayor 8, 28013 Madrid, Spain", "Calle Mayor 8||Madrid||28013|ES"),
        ("Prinsengracht 20, 1015 DV Amsterdam", "Prinsengracht 20||Amsterdam||1015 DV|NL"),
        (
            "地址改成浙江省杭州市西湖区文三路88号2栋301室，李明，13812345678",
            "西湖区文三路88号2栋301室||杭州市|浙江省||CN|李明|13812345678",
        ),
        ("王芳 13900001111 上海市浦东新区世纪大道100号", "浦东新区世纪大道100号||上海市|上海市||CN|王芳|13900001111"),
        ("寄到广东深圳南山区科技路1号吧 收件人：陈晨 邮编518000", "南山区科技路1号||深圳|广东|518000|CN|陈晨"),
        ("从北京市朝阳区建国路1号改到成都市武侯区人民南路9号", "武侯区人民南路9号||成都市|||CN"),
        ("改成江苏省 昆山市 玉山镇 前进路5号", "玉山镇 前进路5号||昆山市|江苏省||CN"),
        ("改成绵阳市涪城区南京路3号张伟收", "涪城区南京路3号||绵阳市|||CN|张伟"),
        ("to 31 Alder Road in Denver instead", "31 Alder Road||Denver"),
        ("31 alder road. Can you do that?", "31 Alder Road"),
        ("Boise, ID 83702", "||Boise|ID|83702|US"),
        ("the address is wrong: 3 Bay Rd is right", "3 Bay Rd"),
        ("the suite should be 41, not 40", "|Suite 41"),
        ("83702", "||||83702"),
        ("the zip should be 83702", "||||83702"),
        ("I forgot to add apt 12", "|Apt 12"),
        ("change the phone number to 0207 946 0123", "|||||||0207 946 0123"),
        ("change the recipient to jo marsh please", "||||||Jo Marsh"),
        ("电话从13800000000改成13911112222", "|||||||13911112222"),
        ("收件人改成赵小雨", "||||||赵小雨"),
    ],
)
def test_addresses_are_read_into_parts(text, expected):
    address = find_address(text, find_orders(text, ["#W5512340", "#1042"]).spans)
    assert "|".join(astuple(address)).rstrip("|") == expected


@pytest.mark.parametrize(
    "text",
    [
        "the address is wrong",
        "I got 2 shirts way too big",
        "order 5512340 is on its way",
        "my old address is 1 Ash St, Waco, TX 76701",
        "the name is wrong",
        "我想改地址",
        "我搬到上海了",
        "收件人写错了",
        "2 mugs, both broken",
        "the unit I got is broken",
        "cancel 1042",
    ],
)
def test_no_address_is_made_up(text):
    assert find_address(text) is None


def test_a_partial_address_says_what_is_missing_and_takes_the_rest_later():
    street = find_address("31 Alder Road")
    assert street.missing == ("city", "postcode")
    assert street.updated(find_address("Boise, ID 83702")) == Address("31 Alder Road", "", "Boise", "ID", "83702", "US")
    assert not street.contact_only
    assert find_address("phone: 208 555 0101").contact_only


def test_an_address_on_file_lends_its_spelling_but_never_its_parts():
    home = Address("8 Holly Avenue", "Suite 2", "Troy", "NY", "12180", "US")
    assert find_address("8 holly ave ste 2 troy ny 12180").as_on_file([home]) == home
    next_door = find_address("8 Holly Ave, Ste 3, Troy, NY 12180")
    assert next_door.as_on_file([home]) == next_door
