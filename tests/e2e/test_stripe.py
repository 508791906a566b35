from contextlib import suppress

import httpx

from tests.support.desk import LiveDesk
from tests.support.programs import eventually
from tests.support.stripe_server import StripeServer


def test_a_desk_killed_just_after_paying_finds_the_refund_and_hears_that_it_failed(tmp_path):
    with StripeServer() as stripe:
        desk = LiveDesk(tmp_path, HANDOFF_ENCODER="off", **stripe.environment)
        desk.python("make_shop()")

        def refunds():
            return [(refund["amount"], refund["status"]) for refund in desk.order("#1001")["refunds"]]

        with desk:
            payment, stripe.before_reply = stripe.add_payment(5000), desk.kill
            desk.post("/refund-routes", order="#1001", route="stripe", payment_reference=payment)
            request = {"kind": "refund", "order": "#1001", "lines": [{"sku": "MUG", "quantity": 1}]}
            approval = desk.post("/approvals", **request, customer="alice@example.com", client_id="1")
            # The desk may die before its answer is out.
            with suppress(httpx.TransportError):
                desk.api.post(f"/approvals/{approval['id']}/decision", json={"decision": "approve", "revision": 1})
            desk.process.wait(60)

            stripe.forget_keys()
            desk.start()
            eventually(lambda: refunds() == [(1000, "settled")])
            (made,) = stripe.refunds_of(payment)

            stripe.webhook_url = f"{desk.url}/webhooks/stripe"
            stripe.move_refund(made["id"], "failed")
            eventually(lambda: refunds() == [(1000, "failed")])
            eventually(lambda: stripe.delivered == set(stripe.events))
