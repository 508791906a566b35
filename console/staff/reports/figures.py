"""Each figure with its definition, for the page and the export alike."""

from itertools import pairwise
from math import inf

from django.utils.translation import gettext as _

from console.staff.reports.charts import NOTHING, Figure, Row, Value, duration, money, percent, share_row
from tickets.models import Approval, Desk, Ticket
from tickets.reports.conversations import Conversations, Outcome
from tickets.reports.period import Period
from tickets.reports.spending import OWN_WORDS, Refunded, refunds_by_product, refunds_by_reason, tokens_used
from tickets.reports.waits import DAY, HOUR, MINUTE, Waits, decisions, first_responses
from tickets.shop.models import Shop
from tickets.shop.money import exponent
from tickets.shop.reasons import REASONS

BANDS = (0, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, DAY)


def figures(period: Period, talks: Conversations, products: int | None = None) -> list[Figure]:
    """`products` is how many to list in each currency before the rest are added together."""
    return [
        resolution(talks),
        handoffs(talks),
        first_response(period),
        time_to_decision(period),
        *refunds(period, products),
        satisfaction(talks),
        model_cost(period),
    ]


def _of(part: int, whole: int) -> str:
    return _("%(part)s of %(whole)s") % {"part": f"{part:,}", "whole": f"{whole:,}"}


def resolution(talks: Conversations) -> Figure:
    resolved, total = talks.outcomes[Outcome.RESOLVED], talks.outcomes.total()
    definition = _(
        "Of the conversations begun in the period in which the customer wrote, those that they marked as solved or "
        "rated 4 or 5, with no ticket, no request for staff to decide and no rating of 1 or 2. "
        "A customer who just left does not count."
    )
    rows = [share_row(outcome.label, talks.outcomes[outcome], total, outcome.value) for outcome in Outcome]
    return Figure(_("Resolved without staff"), definition, percent(resolved, total), _of(resolved, total), rows)


def handoffs(talks: Conversations) -> Figure:
    handed, total = talks.handoff_reasons.total(), talks.outcomes.total()
    definition = _("Of the same conversations, those that became a ticket, each under its latest reason.")
    rows = [share_row(Ticket.Reason(name).label, count, handed) for name, count in talks.handoff_reasons.most_common()]
    return Figure(_("Handoff rate"), definition, percent(handed, total), _of(handed, total), rows)


def first_response(period: Period) -> Figure:
    waits = first_responses(period)
    closed = waits.others[Ticket.Status.CLOSED]
    definition = _(
        "From a ticket's opening to staff's first reply, by the clock, for tickets opened in the period. "
        "Those that staff took over unasked, or in which the customer never wrote, are left out."
    )
    others = {_("Not answered yet"): waits.others.total() - closed, _("Closed without a reply"): closed}
    return _wait(_("First response time"), definition, waits, others)


def time_to_decision(period: Period) -> Figure:
    waits = decisions(period)
    definition = _(
        "From a request to staff's final approval or rejection, by the clock, for requests decided in the period. "
        "It includes time spent waiting for the customer. Staff's own requests are left out."
    )
    ended = (Approval.Status.EXPIRED, Approval.Status.WITHDRAWN)
    others = {_("Approved by a rule"): waits.others["rule"]} | {str(end.label): waits.others[end] for end in ended}
    return _wait(_("Time to decision"), definition, waits, others)


def _wait(title: str, definition: str, waits: Waits, others: dict[str, int]) -> Figure:
    total, rows = waits.lengths.total(), []
    for shortest, limit in pairwise(BANDS):
        label = _("Under %(time)s") % {"time": duration(limit).text}
        label = f"{duration(shortest).text} – {duration(limit).text}" if shortest else label
        rows.append(share_row(label, waits.between(shortest, limit), total))
    rows.append(share_row(_("A day or more"), waits.between(DAY, inf), total))
    rows.append(Row(_("Nine in ten within"), None, duration(waits.percentile(90))))
    rows += [Row(label, count) for label, count in others.items() if count]
    caption = _("median of %(total)s") % {"total": f"{total:,}"}
    return Figure(title, definition, duration(waits.percentile(50)), caption, rows if total or waits.others else [])


def refunds(period: Period, products: int | None) -> list[Figure]:
    """A pair of figures for each currency."""
    labels = {**REASONS, OWN_WORDS: _("In the customer's own words"), "": _("No reason given")}
    reasons = [row._replace(name=str(labels[row.name])) for row in refunds_by_reason(period)]
    goods = [row._replace(name=row.name or _("Not for a product")) for row in refunds_by_product(period)]
    by_reason = _("Refunds approved in the period, sent or not, apart from failed ones. Each currency stands alone.")
    by_product = _("The same refunds, each shared among its items in proportion to what was paid for them.")
    made = []
    for currency in sorted({row.currency for row in reasons}) or [Shop.load().currency]:
        group = [row for row in reasons if row.currency == currency]
        total, count = sum(row.amount for row in group), sum(row.refunds for row in group)
        headline = money(total, currency), _("%(total)s in all") % {"total": f"{count:,}"}
        sold = [row for row in goods if row.currency == currency]
        rest = sum(row.amount for row in sold[products:]) if products else 0
        listed = _amounts(sold[:products], total)
        listed += [Row(_("All the others"), None, money(rest, currency), rest / total)] if rest else []
        made += [
            Figure(f"{_('Refunds by reason')} · {currency}", by_reason, *headline, _amounts(group, total)),
            Figure(f"{_('Refunds by product')} · {currency}", by_product, *headline, listed),
        ]
    return made


def _amounts(rows: list[Refunded], total: int) -> list[Row]:
    return [Row(row.name, row.refunds, money(row.amount, row.currency), row.amount / total) for row in rows]


def satisfaction(talks: Conversations) -> Figure:
    rated = talks.ratings.total()
    definition = _("Ratings of 4 or 5, out of all ratings given to the conversations begun in the period.")
    rows = [share_row(f"{stars} ★", talks.ratings[stars], rated) for stars in range(5, 0, -1) if rated]
    return Figure(_("Satisfaction"), definition, percent(talks.satisfied, rated), _of(talks.satisfied, rated), rows)


def model_cost(period: Period) -> Figure:
    tokens, desk, currency = tokens_used(period), Desk.load(), Shop.load().currency
    definition = _(
        "Tokens that the language model read and wrote in the period, for customers and for staff, "
        "at today's prices in the desk settings. It is an estimate, not your provider's bill."
    )
    priced = desk.input_price or desk.output_price or not tokens.calls

    def cost(read: int, written: int) -> Value:
        minor = round(desk.cost_of(read, written) * 10 ** exponent(currency))
        return money(minor, currency) if priced else NOTHING

    rows = [
        Row(_("Calls to the model"), tokens.calls),
        Row(_("Input tokens"), tokens.read, cost(tokens.read, 0)),
        Row(_("Output tokens"), tokens.written, cost(0, tokens.written)),
    ]
    caption = "" if priced else _("No prices are set")
    return Figure(_("Model cost"), definition, cost(tokens.read, tokens.written), caption, rows)
