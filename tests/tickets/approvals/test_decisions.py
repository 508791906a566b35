import threading

import pytest
from django.db import connection

from tests.support.shop import ADDRESS, make_order, make_shop, stock
from tests.support.work import Chat, approve, last_words, propose, run_jobs
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.apply import apply_approval, report_outcome
from tickets.approvals.decide import approve_request, ask_customer, edit_and_approve, edit_request, reject_request
from tickets.approvals.propose import PreviewChanged, amend_request, preview_request, propose_request, withdraw_request
from tickets.conversations.transcript import start_conversation
from tickets.fulfilment import ship_order
from tickets.models import Approval
from tickets.shop.actions import CancelOrder, ChangeItems, Exchange, Line, RefundOrder
from tickets.shop.errors import Conflict, Forbidden, NotFound, Refusal
from tickets.shop.models import Order, Refund, Shipment, Variant
from tickets.shop.orders import lock_order, save_change

MUG = [{"sku": "MUG", "quantity": 1}]
SHIRT = [{"sku": "SHIRT-BM", "quantity": 1}]


def refunds(order):
    return list(order.refunds.values_list("amount", flat=True))


def at_once(*deeds):
    """Do each in a thread of its own, and return the refusals."""
    start, refusals = threading.Barrier(len(deeds)), []

    def do(deed):
        start.wait()
        try:
            deed()
        except Refusal as refusal:
            refusals.append(refusal)
        finally:
            connection.close()

    threads = [threading.Thread(target=do, args=[deed]) for deed in deeds]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return refusals


def test_nothing_changes_until_staff_approve(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    apply_approval(approval.pk)
    assert (Order.objects.get(pk=shop.paid.pk).status, refunds(shop.paid), stock("LAMP-W")) == ("paid", [], 10)

    assert approve(approval, shop.agent).status == "applied"
    assert (Order.objects.get(pk=shop.paid.pk).status, refunds(shop.paid), stock("LAMP-W")) == ("cancelled", [5000], 11)
    assert "#1003 is cancelled" in last_words(approval.conversation)
    assert [(entry.event, entry.who) for entry in approval.history.all()] == [
        ("proposed", "Customer"),
        ("approved", "Agent"),
        ("applied", "System"),
    ]


def test_applying_and_reporting_again_does_nothing(shop):
    approval = approve(propose(shop.alice, "refund", shop.delivered, lines=MUG), shop.agent)
    apply_approval(approval.pk)
    report_outcome(approval.pk)
    assert (refunds(shop.delivered), approval.conversation.messages.count()) == ([1000], 1)


def test_rejection_changes_nothing_and_gives_the_reason(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    with pytest.raises(Refusal, match="reason"):
        reject_request(approval.pk, 1, Actor.of(shop.agent), " ")
    reject_request(approval.pk, 1, Actor.of(shop.agent), "It is already packed.")
    run_jobs()
    shop.paid.refresh_from_db()
    assert (shop.paid.status, shop.paid.on_hold, shop.paid.version, refunds(shop.paid)) == ("paid", False, 1, [])
    assert "It is already packed." in last_words(approval.conversation)


def test_customers_and_disabled_staff_decide_nothing(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    shop.owner.is_active = False
    for actor in (CUSTOMER, Actor.of(shop.owner)):
        with pytest.raises(Forbidden):
            approve_request(approval.pk, 1, actor)


def test_of_two_decisions_at_once_one_stands_and_the_other_is_told_whose(transactional_db):
    shop = make_shop()
    approval = propose(shop.alice, "refund", shop.delivered, lines=MUG)
    (refusal,) = at_once(
        *(lambda who=who: approve_request(approval.pk, 1, Actor.of(who)) for who in (shop.agent, shop.owner))
    )
    at_once(*[lambda: apply_approval(approval.pk)] * 4)
    approval.refresh_from_db()
    assert str(refusal) == f"{approval.decided_by} has already approved this request."
    assert refunds(shop.delivered) == [1000]


def test_withdrawing_as_staff_approve_has_exactly_one_winner(transactional_db):
    shop = make_shop()
    for number in range(6):
        order = make_order(f"#9{number}", shop.alice, "paid", {"MUG": 1})
        approval = propose(shop.alice, "cancel_order", order)
        deeds = [
            lambda a=approval: withdraw_request(a.pk, CUSTOMER),
            lambda a=approval: approve_request(a.pk, 1, Actor.of(shop.agent)),
        ]
        (refusal,) = at_once(*deeds[:: 1 if number % 2 else -1])
        run_jobs()
        approval.refresh_from_db()
        truth = {"withdrawn": ("withdrawn", []), "applied": ("approved", [1000])}[approval.status]
        assert truth[0] in str(refusal)
        assert truth[0] in last_words(approval.conversation)
        assert refunds(order) == truth[1]


def test_a_card_from_before_an_amendment_decides_nothing(shop):
    approval = propose(shop.alice, "refund", shop.delivered, lines=MUG)
    amended = amend_request(approval.pk, RefundOrder(order="#1001", lines=[Line(sku="MUG", quantity=2)]), CUSTOMER)
    with pytest.raises(Conflict, match="changed"):
        approve_request(approval.pk, approval.revision, Actor.of(shop.agent))
    approve(amended, shop.agent)
    assert refunds(shop.delivered) == [2000]


def test_asking_again_elsewhere_finds_the_waiting_request_and_hears_its_result(shop):
    first = propose(shop.alice, "refund", shop.delivered, lines=MUG + SHIRT)
    elsewhere = start_conversation(shop.alice)
    again = RefundOrder(order="#1001", lines=SHIRT + MUG, reason="damaged")
    assert propose_request(again, shop.alice, CUSTOMER, conversation=elsewhere) == (first, False)
    approve(first, shop.agent)
    assert "$40.00" in last_words(elsewhere)


def test_a_client_id_sent_again_after_the_request_was_applied_makes_no_second_one(shop):
    action = RefundOrder(order="#1001", lines=MUG)
    first = approve(propose_request(action, shop.alice, CUSTOMER, client_id="a").approval, shop.agent)
    assert propose_request(action, shop.alice, CUSTOMER, client_id="a").approval == first
    with pytest.raises(Conflict, match="client_id"):
        propose_request(RefundOrder(order="#1001", lines=SHIRT), shop.alice, CUSTOMER, client_id="a")


def test_someone_elses_order_reads_like_one_that_does_not_exist(shop):
    for number in ("#2001", "#9999"):
        with pytest.raises(NotFound, match=f"^There is no order {number} on this account.$"):
            propose_request(CancelOrder(order=number), shop.alice, CUSTOMER)


def test_a_preview_that_has_changed_since_it_was_confirmed_is_not_sent(shop):
    action = Exchange(order="#1002", lines=[Line(sku="LAMP-B", new_sku="LAMP-W")])
    seen = preview_request(action, shop.alice)
    Variant.objects.filter(sku="LAMP-W").update(price=9000)
    with pytest.raises(PreviewChanged):
        propose_request(action, shop.alice, CUSTOMER, confirmed=seen)


def test_an_order_that_ships_before_approval_goes_back_with_the_difference(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    save_change(lock_order(shop.paid.pk), status="shipped")  # As an import would.
    approve(approval, shop.agent)
    assert (approval.status, approval.revision, approval.blocked) == ("pending", 2, True)
    assert (approval.changes, refunds(shop.paid)) == ({"status": ["paid", "shipped"]}, [])
    with pytest.raises(Conflict, match="already shipped"):
        approve(approval, shop.agent)


def test_an_edited_order_needs_a_fresh_approval_and_then_goes_ahead(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    save_change(lock_order(shop.paid.pk), address=ADDRESS | {"line1": "9 Elm Way"})
    assert (approve(approval, shop.agent).status, list(approval.changes)) == ("pending", ["address"])
    assert approve(approval, shop.agent).status == "applied"


def test_an_order_that_has_changed_hands_is_not_refunded(shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    Order.objects.filter(pk=shop.paid.pk).update(customer=shop.bob)
    assert (approve(approval, shop.agent).blocked, refunds(shop.paid)) == (True, [])


def test_requests_for_different_items_of_an_order_do_not_send_each_other_back(shop):
    both = [propose(shop.alice, "refund", shop.delivered, lines=lines) for lines in (MUG, SHIRT)]
    assert [approve(approval, shop.agent).status for approval in both] == ["applied", "applied"]


def test_two_waiting_refunds_never_exceed_what_was_paid(shop):
    both = [propose(shop.alice, "refund", shop.delivered, amount=amount) for amount in (3000, 4000)]
    for approval in both:
        approve_request(approval.pk, 1, Actor.of(shop.agent))
    run_jobs()
    assert refunds(shop.delivered) == [3000]
    assert list(Approval.objects.order_by("pk").values_list("status", "blocked")) == [
        ("applied", False),
        ("pending", True),
    ]


def test_the_last_item_goes_to_one_of_two_approved_customers(transactional_db):
    shop = make_shop()
    both = [propose(who, "place_order", lines=[{"sku": "SHIRT-RL"}]) for who in (shop.alice, shop.bob)]
    for approval in both:
        approve_request(approval.pk, 1, Actor.of(shop.agent))
    at_once(*(lambda approval=approval: apply_approval(approval.pk) for approval in both))
    assert (sorted(Approval.objects.values_list("status", flat=True)), stock("SHIRT-RL")) == (["applied", "pending"], 0)

    Variant.objects.filter(sku="SHIRT-RL").update(stock=1)
    loser = Approval.objects.get(status="pending")
    with pytest.raises(Conflict, match="changed"):
        approve(loser, shop.agent)
    assert approve(Approval.objects.get(pk=loser.pk), shop.agent).status == "applied"


def test_a_new_refund_amount_needs_no_consent_but_the_customer_is_told(shop):
    approval = propose(shop.alice, "refund", shop.delivered, lines=SHIRT)
    edit_and_approve(approval.pk, 1, Actor.of(shop.agent), RefundOrder(order="#1001", lines=SHIRT, amount=2500))
    run_jobs()
    assert refunds(shop.delivered) == [2500]
    assert "$25.00 rather than $30.00" in last_words(approval.conversation)


@pytest.mark.parametrize(("answer", "status"), [("yes", "pending"), ("no", "withdrawn")])
def test_an_edit_to_what_the_customer_gets_waits_for_their_consent(shop, answer, status):
    approval = propose(shop.alice, "exchange", shop.delivered, lines=[{"sku": "SHIRT-BM", "new_sku": "SHIRT-BL"}])
    other = Exchange(order="#1001", lines=[Line(sku="SHIRT-BM", new_sku="SHIRT-RL")])
    edited = edit_and_approve(approval.pk, 1, Actor.of(shop.agent), other, "Blue is spoken for.")
    with pytest.raises(Conflict, match="not agreed"):
        approve(edited, shop.agent)
    question = approval.conversation.messages.last()
    assert (question.ask["about"], "Blue is spoken for." in question.text) == (other.as_request(), True)

    Chat(conversation=approval.conversation).choose(answer)
    approval.refresh_from_db()
    assert (approval.status, approval.waiting_for == "staff") == (status, answer == "yes")


def test_a_second_edit_cannot_get_around_consent(shop):
    approval = propose(shop.alice, "refund", shop.delivered, lines=MUG)
    edit_request(approval.pk, 1, Actor.of(shop.agent), RefundOrder(order="#1001", lines=SHIRT))
    again = edit_and_approve(approval.pk, 2, Actor.of(shop.agent), RefundOrder(order="#1001", lines=SHIRT, amount=5))
    assert (again.status, again.waiting_for) == ("pending", "consent")


def test_a_price_rise_while_waiting_needs_the_customers_consent(shop):
    approval = propose(shop.alice, "change_items", shop.paid, lines=[{"sku": "LAMP-W", "new_sku": "LAMP-B"}])
    Variant.objects.filter(sku="LAMP-B").update(price=6000)
    approve(approval, shop.agent)
    assert (approval.waiting_for, approval.changes) == ("consent", {"charge": [500, 2000]})
    assert "$20.00" in last_words(approval.conversation)


def test_the_answer_to_staffs_question_goes_on_the_card(shop):
    approval = propose(shop.alice, "refund", shop.delivered, lines=MUG)
    ask_customer(approval.pk, 1, Actor.of(shop.agent), "Was the box damaged too?")
    Chat(conversation=approval.conversation).say("The box was crushed")
    approval.refresh_from_db()
    assert (approval.waiting_for, approval.words) == ("staff", "The box was crushed")


@pytest.mark.parametrize("ending", ["applied", "rejected", "withdrawn"])
def test_a_waiting_change_holds_the_order_until_it_ends(shop, ending):
    approval = propose_request(ChangeItems(order="#1003", lines=MUG), shop.alice, CUSTOMER).approval
    with pytest.raises(Refusal, match="on hold"):
        ship_order(shop.paid.pk, Actor.of(shop.agent), Shipment())
    {
        "applied": lambda: approve(approval, shop.agent),
        "rejected": lambda: reject_request(approval.pk, 1, Actor.of(shop.agent), "No."),
        "withdrawn": lambda: withdraw_request(approval.pk, CUSTOMER),
    }[ending]()
    ship_order(shop.paid.pk, Actor.of(shop.agent), Shipment())
    assert Order.objects.get(pk=shop.paid.pk).status == "shipped"
    assert Refund.objects.count() == (ending == "applied")


def test_staffs_note_on_an_edit_is_not_repeated_once_the_customer_asks_for_something_else(shop):
    approval = propose(shop.alice, "refund", shop.delivered, lines=MUG)
    edit_request(approval.pk, 1, Actor.of(shop.agent), RefundOrder(order="#1001", lines=SHIRT), "Only the shirt.")
    approve(amend_request(approval.pk, RefundOrder(order="#1001", lines=MUG), CUSTOMER), shop.agent)
    assert "Only the shirt." not in last_words(approval.conversation)
