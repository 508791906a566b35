"""The demo shop's last month, ending with a morning's work that is still waiting."""

import random
import re
from datetime import timedelta

from console.demo.clock import turned_back
from console.demo.scenes import Handoff, Question, Request
from tickets.knowledge.models import Article
from tickets.models import Ticket
from tickets.shop.actions import ChangeAddress, Exchange, Line, RefundOrder
from tickets.shop.address import Address

Reason = Ticket.Reason
QUESTIONS = 90
COMMON_TOPICS = ("shipping-costs", "delivery-times", "payment", "brewing", "gift-wrapping", "returns", "teaware-care")
NEW_HOME = Address(line1="武侯区望江路29号5栋702", city="成都市", region="四川省", country="CN")


def _refund(order: str, sku: str, reason: str) -> RefundOrder:
    return RefundOrder(order=order, lines=(Line(sku=sku),), reason=reason)


REQUESTS = [
    Request(
        timedelta(days=24.5),
        "I ordered the green mug and got a white one. Please refund it.",
        _refund("#1056", "MUG-GN", "wrong_item"),
        decided_in=12,
        rating=4,
    ),
    Request(
        timedelta(days=19), "茶盘有一道裂缝，想退款", _refund("#1058", "TRAY-L", "damaged"), decided_in=35, rating=5
    ),
    Request(
        timedelta(days=15),
        "One of the blue mugs has a crack down the side. Could I have a refund for it?",
        _refund("#1049", "MUG-BL", "damaged"),
        decided_in=4,
        rating=5,
    ),
    Request(
        timedelta(days=9),
        "I have drunk half of the oolong and it is too smoky for me. Can I send it back?",
        _refund("#1056", "OOL-150", "changed_mind"),
        decided_in=140,
        refusal="I'm sorry, we cannot take back tea once it has been opened.",
        rating=2,
    ),
    Request(
        timedelta(days=2),
        "围裙小了，想换成 L 码",
        Exchange(order="#1053", lines=(Line(sku="APRON-BL-M", new_sku="APRON-BL-L"),)),
        decided_in=18,
    ),
    Request(
        timedelta(hours=5),
        "The apron is too long for me, so I would like to return it.",
        _refund("#1057", "APRON-GN-L", "does_not_fit"),
        decided_in=9,
    ),
    Request(
        timedelta(minutes=96),
        "I have only just unpacked the cast iron teapot and it is much heavier than I expected. Can I return it?",
        _refund("#1051", "IRON", "changed_mind"),
    ),
    Request(
        timedelta(minutes=41),
        "The teapot's lid arrived in two pieces. I'd like my money back for it, please.",
        _refund("#1050", "POT-1000", "damaged"),
    ),
    Request(
        timedelta(minutes=17),
        "我搬家了，还没发货的那单请寄到四川省成都市武侯区望江路29号5栋702",
        ChangeAddress(order="#1054", address=NEW_HOME),
    ),
]

HANDOFFS = [
    Handoff(
        timedelta(days=26),
        "ingrid@example.com",
        "Could someone tell me whether the cast iron teapot works on an induction hob?",
        Reason.ASKED,
        "product",
        answer="It is for brewing only, I'm afraid: a hob of any kind would crack the enamel.",
        answered_in=7,
        rating=5,
    ),
    Handoff(
        timedelta(days=21),
        "chenyu@example.com",
        "包裹在海关停了两天了，到底有没有人管？",
        Reason.ANGRY,
        "shipping",
        answer="非常抱歉让您久等。刚联系了 EMS，包裹今天上午已放行，预计明天派送。",
        answered_in=22,
        rating=4,
    ),
    Handoff(
        timedelta(days=12),
        "tomas@example.com",
        "Is the glaze on the mugs free of lead?",
        Reason.NO_ANSWER,
        "product",
        answer="Yes. Every glaze that we use is tested free of lead and cadmium.",
        answered_in=3,
        rating=5,
    ),
    Handoff(
        timedelta(days=6),
        "priya@example.com",
        "I need to speak to someone about a receipt in my company's name.",
        Reason.ASKED,
        "invoice",
        answer="Of course. I have sent one to your email address, made out to the company on your order.",
        answered_in=75,
        rating=4,
    ),
    Handoff(
        timedelta(hours=3),
        "priya@example.com",
        "Can you do 40 gift boxes for our office by the end of the month?",
        Reason.NO_ANSWER,
        "wholesale",
        answer="We would love to. Should they all go to one address, or to each person's home?",
        answered_in=11,
    ),
    Handoff(
        timedelta(minutes=74),
        "ingrid@example.com",
        "My card keeps being declined for the bamboo tray. Can a person help?",
        Reason.ASKED,
        "payment",
    ),
    Handoff(
        timedelta(minutes=28),
        "sam@example.com",
        "The tracking for my kettle hasn't moved in five days. Can I talk to someone?",
        Reason.ASKED,
        "shipping",
        note="@Demo owner USPS has opened a search. If it has not turned up by tomorrow, shall we send another?",
        priority=Ticket.Priority.HIGH,
    ),
    Handoff(timedelta(minutes=6), "chenyu@example.com", "茶盘可以刻字吗？想送给长辈", Reason.NO_ANSWER, "product"),
]


def play_last_month() -> None:
    scenes: list[Question | Request | Handoff] = [*_questions(), *REQUESTS, *HANDOFFS]
    for scene in sorted(scenes, key=lambda scene: -scene.ago):
        with turned_back(scene.ago) as clock:
            scene.play(clock)


def _questions() -> list[Question]:
    chance = random.Random(1)
    passages = [
        (article, heading, passage.strip())
        for article in Article.objects.filter(topic__in=COMMON_TOPICS).order_by("pk")
        for heading, passage in re.findall(r"^## (.+)\n([^#]+)", article.body, re.MULTILINE)
    ]
    questions = []
    for article, heading, passage in chance.choices(passages, k=QUESTIONS):
        ago, solved = timedelta(days=chance.triangular(0, 29, 0)), chance.random() < 0.75
        rating = chance.choice([5, 5, 4, None, None]) if solved else None
        questions.append(Question(ago, article, heading, passage, solved, rating))
    return questions
