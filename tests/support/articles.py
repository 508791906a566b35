"""A few articles for tests of search and of answers."""

from datetime import date

from agents.knowledge.vectors import embed_articles
from tickets.knowledge.models import Article

DELIVERY = "In the US, standard delivery takes 3 to 5 business days. We do not deliver on Sundays."
RETURNS = "You can return unused items within 30 days for a refund."


def write_article(title, body, **fields):
    article = Article.objects.create(title=title, body=body, **fields)
    embed_articles()
    return Article.objects.get(pk=article.pk)


def make_articles():
    write_article(
        "Delivery",
        f"## How long does delivery take?\n{DELIVERY}\n"
        "## Which carriers do you use?\nWe use UPS, and SF Express for China.",
    )
    write_article(
        "配送",
        "## 几天能送到？\n美国境内标准配送需要 3 至 5 个工作日。周日不配送。\n"
        "## 发什么快递？\n我们发 UPS，寄往中国发顺丰。",
        topic="delivery",
        language="zh-hans",
    )
    write_article("Returns", f"## What is the return policy?\n{RETURNS}")
    write_article("Warranty", "## How long is the warranty?\nKettles have a 2-year warranty.")
    write_article("Descaling a kettle", "Boil water with white vinegar to remove limescale, then rinse twice.")
    write_article("Black Friday sale", "On Black Friday all teaware is 25% off.", valid_until=date(2020, 12, 1))
