"""Money that went out: refunds, always by currency, and the language model's tokens."""

from typing import NamedTuple

from django.db.models import Case, CharField, Count, F, OuterRef, QuerySet, Subquery, Sum, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from tickets.models import Approval, ModelUsage
from tickets.reports.period import Period
from tickets.shop.models import Refund
from tickets.shop.reasons import REASONS
from tickets.shop.text import localized

OWN_WORDS = "own_words"


class Refunded(NamedTuple):
    currency: str
    name: str
    refunds: int
    amount: int


def _refunds_in(period: Period) -> QuerySet[Refund]:
    return Refund.objects.filter(period.covers("created_at")).exclude(status=Refund.Status.FAILED).order_by()


def refunds_by_reason(period: Period) -> list[Refunded]:
    """Each is named by a code in REASONS, by OWN_WORDS for any other reason, or by "" for none."""
    requests = Approval.objects.filter(key=OuterRef("key")).alias(given=Cast(KT("request__reason"), CharField()))
    reason = Case(When(given__in=list(REASONS), then=F("given")), When(given__gt="", then=Value(OWN_WORDS)))
    named = Coalesce(Subquery(requests.values(reason=reason)), Value(""))
    groups = _refunds_in(period).values_list("order__currency", named).annotate(count=Count("*"), sum=Sum("amount"))
    return _largest_first([Refunded(currency, name, count, int(amount)) for currency, name, count, amount in groups])


def refunds_by_product(period: Period) -> list[Refunded]:
    """Refunds that were for no product are named ""."""
    name = Coalesce("shares__product__name", "shares__name", Value(""))
    groups = (
        _refunds_in(period)
        .values_list("order__currency", name, "shares__product__name_zh", "shares__product")
        .annotate(count=Count("pk", distinct=True), sum=Sum(Coalesce("shares__amount", "amount")))
    )
    return _largest_first(
        [
            Refunded(currency, localized(name, chinese), count, int(amount))
            for currency, name, chinese, _product, count, amount in groups
        ]
    )


def _largest_first(rows: list[Refunded]) -> list[Refunded]:
    return sorted(rows, key=lambda row: (row.currency, -row.amount, row.name))


class Tokens(NamedTuple):
    calls: int
    read: int
    written: int


def tokens_used(period: Period) -> Tokens:
    days = ModelUsage.objects.filter(day__range=(period.first, period.last))
    sums = days.aggregate(*(Sum(name) for name in ("calls", "input_tokens", "output_tokens")))
    return Tokens(*(int(total or 0) for total in sums.values()))
