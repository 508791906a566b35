from tests.support.desk import LiveDesk


def test_a_waiting_request_survives_kill_9_and_the_customer_hears_the_result(tmp_path):
    desk = LiveDesk(tmp_path)
    desk.python("make_shop()")
    with desk:
        chat = desk.chat("alice@example.com")
        assert chat.say("Please cancel order #1003")["ask"]["about"] == {"kind": "cancel_order", "order": "#1003"}
        chat.choose("yes")
        (approval,) = desk.get("/approvals", status="pending")["items"]

        desk.kill()
        desk.start()

        assert desk.approve(approval)["status"] == "applied"
        assert "#1003 is cancelled" in chat.hear()["text"]
        assert [refund["amount"] for refund in desk.order("#1003")["refunds"]] == [5000]
    assert desk.process.returncode == 0
    assert list(tmp_path.glob("*checkpoint*"))


def test_a_decision_and_a_message_stored_just_before_kill_9_are_dealt_with_afterwards(tmp_path):
    desk = LiveDesk(tmp_path)
    desk.python("make_shop()")
    with desk:
        chat = desk.chat("bob@example.com")
        approval = desk.post(
            "/approvals", kind="cancel_order", order="#1003", customer="alice@example.com", client_id="1"
        )
        desk.post(f"/approvals/{approval['id']}/decision", decision="approve", revision=1)
        desk.post(chat.path, client_id="1", text="Where is my order?")

        desk.kill()
        desk.start()

        assert "#2001" in chat.hear()["text"]
        assert desk.settled(approval)["status"] == "applied"
        assert [message["author"] for message in desk.get(chat.path)["items"]] == ["customer", "assistant"]
        assert len(desk.order("#1003")["refunds"]) == 1
