def test_request_made_and_approved_through_the_api_is_carried_out(live_desk):
    request = {"kind": "cancel_order", "order": "#1003"}
    approval = live_desk.post("/approvals", customer="Alice@example.com", client_id="one", **request)
    assert (approval["status"], approval["revision"], approval["request"]) == ("pending", 1, request)

    assert live_desk.approve(approval)["status"] == "applied"

    order = live_desk.order("#1003")
    assert (order["status"], order["total"], order["due"]) == ("cancelled", 5000, 0)
    assert [(refund["amount"], refund["status"]) for refund in order["refunds"]] == [(5000, "reserved")]


def test_asking_for_a_person_is_answered_by_a_worker(live_desk):
    reply = live_desk.chat("bob@example.com").say("I want to talk to a person")
    assert (reply["author"], reply["final"]) == ("assistant", True)
    assert "our team" in reply["text"]
