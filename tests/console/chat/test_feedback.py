from tests.support.work import propose
from tickets import events
from tickets.models import Alert, Conversation, Job, Ticket


def test_a_person_can_be_reached_with_no_worker_and_asking_twice_calls_staff_once(visitor):
    for _ in range(2):
        assert visitor.post(f"{visitor.path}/person").status_code == 200
    assert Ticket.objects.get().reason == Ticket.Reason.ASKED
    assert Alert.objects.count() == len(visitor.get(f"{visitor.path}/messages").json()["items"]) == 1
    assert not Job.objects.filter(task="turn").exists()


def test_place_in_the_queue_counts_open_tickets_not_yet_taken_over(new_browser):
    first, second, third = waiting = [new_browser().begin() for _ in range(3)]
    for browser in waiting:
        browser.post(f"{browser.path}/person")
    assert [browser.get(browser.path).json()["place"] for browser in waiting] == [1, 2, 3]
    Conversation.objects.filter(pk=first.id).update(with_staff=True)
    Ticket.objects.filter(pk=second.id).update(status=Ticket.Status.CLOSED)
    assert [browser.get(browser.path).json()["place"] for browser in (first, second, third)] == [None, None, 1]


def test_standing_has_the_status_of_a_waiting_request(alice, shop):
    approval = propose(shop.alice, "cancel_order", shop.paid)
    [request] = alice.get(f"/conversations/{approval.conversation_id}").json()["requests"]
    assert (request["id"], request["status"], request["awaits_consent"]) == (approval.pk, "pending", False)
    assert alice.get(alice.path).json()["requests"] == []


def test_rating_is_from_one_to_five(alice):
    assert [alice.post(f"{alice.path}/rating", rating=stars).status_code for stars in (0, 6)] == [422, 422]
    alice.post(f"{alice.path}/rating", rating=4, comment="Quick\0")
    conversation = Conversation.objects.get()
    assert (conversation.rating, conversation.rating_comment, conversation.solved_at) == (4, "Quick", None)
    assert conversation.rated_at


def test_what_has_been_seen_neither_goes_back_nor_runs_ahead(alice):
    alice.say("one"), alice.say("two")
    for claimed, kept in [(1, 1), (99, 2), (1, 2)]:
        alice.post(f"{alice.path}/seen", seq=claimed)
        assert Conversation.objects.get().seen_seq == kept


def test_staff_hear_that_the_customer_is_typing(alice, monkeypatch):
    heard = {}
    monkeypatch.setattr(events, "publish", heard.__setitem__)
    alice.post(f"{alice.path}/typing")
    typing = {"type": "typing", "author": "customer", "id": alice.id}
    assert heard == {events.STAFF: typing, events.conversation_group(alice.id): typing}


def test_refusals_are_in_the_customers_language(new_browser):
    browser = new_browser(language="zh-hans").begin()
    assert Conversation.objects.get().language == "zh-hans"
    assert "太长" in browser.say("长" * 4001).json()["detail"]
