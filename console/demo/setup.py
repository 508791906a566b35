"""Opening the demo shop."""

from pathlib import Path

from django.conf import settings
from django.db import transaction

from console.demo.catalogue import stock_shelves
from console.demo.history import play_last_month
from console.demo.orders import take_orders
from console.demo.scenes import AGENT, OWNER
from tickets.knowledge.imports import import_articles
from tickets.models import Role, SavedReply, Staff
from tickets.shop.models import Shop

SAVED_REPLIES = [
    (
        "Looking into it",
        "Hi {customer}, this is {me}. I am looking into it, and will be back with you in a few minutes.",
        "{customer}您好，我是{me}。正在为您核实，请稍等几分钟。",
    ),
    (
        "Ask for a photo",
        "I'm sorry about that. Could you send a photo of the item and its box?",
        "非常抱歉。方便发一张商品和外包装的照片吗？",
    ),
]


@transaction.atomic
def open_demo_shop() -> None:
    assert settings.DEMO, "The demo never mixes with real data."
    if Staff.objects.exists():
        return
    Shop(
        name="Fern & Kettle",
        time_zone="America/Los_Angeles",
        shipping_fee=600,
        return_instructions="Put the order number in the box, and post it to 1 Example Street, Portland, OR 97201.",
        return_instructions_zh="请妥善包装并在包裹内注明订单号，寄往：杭州市示例路 1 号 蕨与壶退货仓。",
        payment_instructions="Pay at https://example.com/pay, quoting your order number.",
        payment_instructions_zh="请访问 https://example.com/pay 付款，并备注订单号。",
    ).save()
    for staff in (
        Staff(email=OWNER, name="Demo owner", role=Role.OWNER),
        Staff(email=AGENT, name="Support agent", role=Role.AGENT, on_duty=False),
    ):
        staff.set_unusable_password()
        staff.save()
    for title, text, text_zh in SAVED_REPLIES:
        SavedReply.objects.create(title=title, text=text, text_zh=text_zh)
    stock_shelves()
    take_orders()
    import_articles(Path(__file__).with_name("articles"))
    play_last_month()
