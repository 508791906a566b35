from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.inbox import customer_says, fresh, make_ticket, staff_says
from tests.support.shop import make_staff
from tests.support.work import approve, propose
from tickets.alerts import mark_alerts_seen, unseen_alerts
from tickets.conversations.transcript import start_conversation
from tickets.handoff import close_ticket
from tickets.inbox import triage
from tickets.inbox.answering import saved_replies_for
from tickets.inbox.assignment import assign_in_turn, assign_ticket
from tickets.inbox.notes import mentioned_in, write_note
from tickets.models import Alert, Desk, SavedReply, Staff, Ticket
from tickets.shop.errors import Conflict, Refusal


def in_an_hour():
    return timezone.now() + timedelta(hours=1)


def kinds(staff):
    return [alert.kind for alert in unseen_alerts(staff)]


def test_new_tickets_go_in_turn_to_those_on_duty(shop):
    Desk(round_robin=True).save()
    Staff.objects.filter(pk=shop.supervisor.pk).update(on_duty=False)
    Staff.objects.filter(pk=make_staff("agent", "gone").pk).update(is_active=False)
    assert [make_ticket(shop.alice).assignee for _ in range(4)] == [shop.agent, shop.owner] * 2
    assert (len(kinds(shop.agent)), kinds(shop.supervisor)) == (2, [])


def test_with_nobody_on_duty_everyone_is_alerted(shop):
    Desk(round_robin=True).save()
    Staff.objects.update(on_duty=False)
    ticket = make_ticket(shop.alice)
    assert (ticket.assignee, kinds(shop.agent)) == (None, ["handoff"])
    with pytest.raises(Refusal, match="Nobody is on duty"):
        assign_in_turn(ticket.pk, shop.owner)


def test_assignee_is_alerted_unless_they_took_it_themselves(shop):
    ticket = make_ticket(shop.alice)
    assign_ticket(ticket.pk, shop.owner, by=shop.owner)
    assign_ticket(ticket.pk, shop.agent, by=shop.owner)
    assert [alert.staff for alert in Alert.objects.filter(kind="assigned")] == [shop.agent]
    assert kinds(shop.agent) == ["assigned"]
    close_ticket(ticket.pk, shop.owner)
    assert kinds(shop.agent) == []


@pytest.mark.parametrize("put_aside", [staff_says, lambda pk, staff: triage.snooze_ticket(pk, in_an_hour(), staff)])
def test_customers_message_reopens_a_waiting_or_snoozed_ticket(shop, put_aside):
    ticket = make_ticket(shop.alice)
    put_aside(ticket.pk, shop.agent)
    assert kinds(shop.agent) == []
    customer_says(ticket.pk, "Any news?")
    ticket = fresh(ticket)
    assert (ticket.status, ticket.snoozed_until, kinds(shop.agent)) == ("open", None, ["reply"])
    assert ticket.reply_due_at == ticket.waiting_since + timedelta(hours=1)


def test_more_messages_do_not_push_the_deadline_back(shop):
    ticket = make_ticket(shop.alice)
    customer_says(ticket.pk, "Hello?")
    assert fresh(ticket).reply_due_at == ticket.reply_due_at


def test_reply_to_someone_who_went_off_duty_alerts_everyone(shop):
    ticket = make_ticket(shop.alice)
    staff_says(ticket.pk, shop.agent)
    Staff.objects.filter(pk=shop.agent.pk).update(on_duty=False)
    customer_says(ticket.pk, "Any news?")
    assert kinds(shop.owner) == ["reply"]


def test_sweeper_wakes_a_snoozed_ticket_when_it_is_time(shop):
    early, late = make_ticket(shop.alice), make_ticket(shop.bob)
    for ticket in (early, late):
        triage.snooze_ticket(ticket.pk, in_an_hour(), shop.agent)
    Ticket.objects.filter(pk=early.pk).update(snoozed_until=timezone.now())
    triage.wake_snoozed_tickets()
    assert (fresh(early).status, fresh(late).status, kinds(shop.agent)) == ("open", "snoozed", ["woken"])


def test_time_spent_closed_is_not_waiting_for_a_first_reply(shop):
    ticket = make_ticket(shop.alice)
    close_ticket(ticket.pk, shop.agent)
    triage.reopen_ticket(ticket.pk, shop.agent)
    assert fresh(ticket).opened_at > ticket.opened_at
    assert (fresh(ticket).closed_at, fresh(ticket).closed_by) == (None, None)


def test_one_refusal_in_a_bulk_action_stops_no_other(shop):
    closed, opened = make_ticket(shop.alice), make_ticket(shop.bob)
    close_ticket(closed.pk, shop.agent)
    [refusal] = triage.for_each_ticket([closed.pk, opened.pk], triage.wait_for_customer)
    assert isinstance(refusal, Conflict)
    assert (fresh(closed).status, fresh(opened).status) == ("closed", "waiting")


def test_tags_differing_in_case_or_spaces_are_one(shop):
    ticket = make_ticket(shop.alice)
    for name in ("Late  Parcel", " late parcel", "退款"):
        triage.tag_ticket(ticket.pk, name)
    triage.untag_ticket(ticket.pk, "退款")
    assert [tag.name for tag in ticket.tags.all()] == ["late parcel"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("@ann lee, see this", {"Ann Lee"}),
        ("@Ann?", {"Ann Lee", "Ann Cho"}),
        ("@Annabel and me@ann.example", set()),
        ("请＠王芳看一下，@Owner也看看", {"王芳", "Owner"}),
    ],
)
def test_mentions_are_read_by_name(shop, text, names):
    for number, name in enumerate(["Ann Lee", "Ann Cho", "王芳"]):
        Staff.objects.create(email=f"{number}@example.com", name=name)
    assert {staff.name for staff in mentioned_in(text)} == names


def test_mention_alerts_only_that_colleague_until_they_have_seen_it(shop):
    write_note(start_conversation(shop.alice).pk, shop.agent, "@Owner @Agent look")
    assert (kinds(shop.owner), kinds(shop.agent), kinds(shop.supervisor)) == (["mention"], [], [])
    mark_alerts_seen(shop.owner, 2**31)
    assert kinds(fresh(shop.owner)) == []
    make_ticket(shop.bob)
    assert kinds(fresh(shop.owner)) == ["handoff"]


def test_alert_goes_away_once_a_colleague_has_decided(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    assert kinds(shop.agent) == ["approval"]
    approve(approval, shop.owner)
    assert kinds(shop.agent) == []


def test_saved_reply_comes_in_the_customers_language_with_names_filled_in(shop):
    SavedReply.objects.create(title="Hi", text="Hi {customer}, {me} of {shop} {x}", text_zh="{customer}您好")

    def text(*who):
        return saved_replies_for(start_conversation(*who), shop.agent)[0][1]

    assert text(shop.alice) == "Hi Alice, Agent of Test Shop {x}"
    assert text(None) == "Hi, Agent of Test Shop {x}"
    assert text(shop.alice, "zh-hans") == "Alice您好"
