from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.support.inbox import customer_says, make_ticket, staff_says
from tickets.conversations.transcript import start_conversation
from tickets.handoff import close_ticket
from tickets.inbox.lists import View, ids_in, ids_tagged
from tickets.inbox.triage import set_priority, snooze_ticket
from tickets.models import Ticket


def test_each_view_lists_its_tickets_in_the_order_to_work(shop):
    late, urgent, answered, answered_back, snoozed, closed = (make_ticket(shop.alice).pk for _ in range(6))
    alone = start_conversation(shop.bob).pk
    start_conversation(shop.bob)  # Nothing has been said in this one.
    customer_says(alone, "hi")
    Ticket.objects.filter(pk=late).update(reply_due_at=timezone.now())
    set_priority(urgent, Ticket.Priority.URGENT)
    staff_says(answered, shop.agent)
    staff_says(answered_back, shop.agent)
    customer_says(answered_back, "and?")
    snooze_ticket(snoozed, timezone.now() + timedelta(days=1), shop.agent)
    close_ticket(closed, shop.agent)

    assert {view.value: list(ids_in(view, shop.agent)) for view in View} == {
        "open": [urgent, late, answered_back],
        "mine": [answered_back, answered],
        "unassigned": [urgent, late],
        "overdue": [late],
        "waiting": [answered],
        "snoozed": [snoozed],
        "all": [closed, snoozed, answered_back, answered, urgent, late],
        "assistant": [alone],
    }


@pytest.mark.parametrize("view", [*View, "tag"])
def test_no_view_sorts_its_rows(shop, view):
    if connection.vendor == "postgresql":  # It would rightly sort a table as small as this one.
        connection.cursor().execute("SET LOCAL enable_sort = off")
    plan = (ids_tagged(1) if view == "tag" else ids_in(view, shop.agent))[:31].explain()
    assert "TEMP B-TREE" not in plan
    assert "Sort" not in plan
