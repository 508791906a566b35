"""Opening the demo shop, with a morning's work already waiting."""

from pathlib import Path

from django.conf import settings
from django.db import transaction

from console.demo.catalogue import stock_shelves
from console.demo.orders import take_orders
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.decide import approve_request
from tickets.approvals.outcome import outcome
from tickets.approvals.propose import propose_request
from tickets.conversations.transcript import announce, append, speaking_to, start_conversation
from tickets.handoff import hand_over
from tickets.knowledge.imports import import_articles
from tickets.models import Approval, Conversation, Message, Role, Staff, Ticket
from tickets.shop.actions import Action, ChangeAddress, Exchange, Line, RefundOrder
from tickets.shop.address import Address
from tickets.shop.models import Order, Shop

OWNER = "owner@example.com"

NEW_HOME = Address(line1="武侯区望江路29号5栋702", city="成都市", region="四川省", country="CN")
DECIDED = [
    (
        "One of the blue mugs has a crack down the side. Could I have a refund for it?",
        RefundOrder(order="#1049", lines=(Line(sku="MUG-BL"),), reason="damaged"),
    ),
    ("围裙小了，想换成 L 码", Exchange(order="#1053", lines=(Line(sku="APRON-BL-M", new_sku="APRON-BL-L"),))),
]
WAITING = [
    (
        "The teapot's lid arrived in two pieces. I'd like my money back for it, please.",
        RefundOrder(order="#1050", lines=(Line(sku="POT-1000"),), reason="damaged"),
    ),
    (
        "I have only just unpacked the cast iron teapot and it is much heavier than I expected. Can I return it?",
        RefundOrder(order="#1051", lines=(Line(sku="IRON"),), reason="changed_mind"),
    ),
    (
        "我搬家了，还没发货的那单请寄到四川省成都市武侯区望江路29号5栋702",
        ChangeAddress(order="#1054", address=NEW_HOME),
    ),
]
COMPLAINT = "The tracking for my kettle hasn't moved in five days. Can I talk to someone?"


@transaction.atomic
def open_demo_shop() -> None:
    assert settings.DEMO, "The demo never mixes with real data."
    if Staff.objects.exists():
        return
    Shop(
        name="Fern & Kettle",
        time_zone="America/Los_Angeles",
        shipping_fee=595,
        return_instructions="Put the order number in the box, and post it to 1 Example Street, Portland, OR 97201.",
        return_instructions_zh="请妥善包装并在包裹内注明订单号，寄往：杭州市示例路 1 号 蕨与壶退货仓。",
        payment_instructions="Pay at https://example.com/pay, quoting your order number.",
        payment_instructions_zh="请访问 https://example.com/pay 付款，并备注订单号。",
    ).save()
    owner = Staff(email=OWNER, name="Demo owner", role=Role.OWNER)
    owner.set_unusable_password()
    owner.save()
    stock_shelves()
    take_orders()
    import_articles(Path(__file__).with_name("articles"))

    for words, action in DECIDED:
        approve_request(_ask(words, action).pk, 1, Actor.of(owner))
    for words, action in WAITING:
        _ask(words, action)
    conversation = _write("#1055", COMPLAINT)
    announce(conversation, hand_over(conversation, Ticket.Reason.ASKED, COMPLAINT))


def _write(number: str, words: str) -> Conversation:
    conversation = start_conversation(Order.objects.get(number=number).customer)
    append(conversation, Message(author=Message.Author.CUSTOMER, text=words), customer_seq=1, answered_seq=1)
    return conversation


def _ask(words: str, action: Action) -> Approval:
    conversation = _write(action.as_request()["order"], words)
    with speaking_to(conversation):
        approval = propose_request(
            action, conversation.customer, CUSTOMER, conversation=conversation, words=words
        ).approval
        announce(conversation, outcome(approval))
    return approval
