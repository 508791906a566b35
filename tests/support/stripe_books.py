"""The books of the Stripe stand-in: payments, refunds, disputes and events, in Stripe's own shapes and units."""

import copy
import secrets
import threading
import time

# What amounts must be a multiple of: https://docs.stripe.com/currencies
STEPS = {"isk": 100, "ugx": 100, **dict.fromkeys(("bhd", "jod", "kwd", "omr", "tnd"), 10)}


class Refused(Exception):
    def __init__(self, status, message, type="invalid_request_error", **fields):
        self.status, self.body = status, {"error": {"type": type, "message": message, **fields}}


def new_id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"


class StripeBooks:
    def __init__(self):
        self.lock = threading.RLock()
        self.intents, self.charges, self.refunds, self.disputes, self.events = {}, {}, {}, {}, {}
        self.new_refunds_are = "succeeded"  # Or "pending", "requires_action" or "failed".

    def add_payment(self, amount, currency="usd", intent_id=None, **charge_fields):
        """A captured payment. Returns the id of its PaymentIntent."""
        intent_id, charge_id = intent_id or new_id("pi"), new_id("ch")
        shared = {"amount": amount, "currency": currency.lower(), "status": "succeeded", "created": int(time.time())}
        charge = {"id": charge_id, "object": "charge", "payment_intent": intent_id, "paid": True, "captured": True}
        charge |= {"amount_captured": amount, "amount_refunded": 0, "refunded": False, "disputed": False}
        with self.lock:
            self.intents[intent_id] = {"id": intent_id, "object": "payment_intent", "latest_charge": charge_id} | shared
            self.charges[charge_id] = charge | shared | charge_fields
        return intent_id

    def charge_of(self, payment):
        if payment.startswith("pi_"):
            payment = self.find("payment_intent", self.intents, payment)["latest_charge"]
        return self.find("charge", self.charges, payment)

    def refunds_of(self, payment):
        with self.lock:
            return [each for each in self.refunds.values() if payment in (each["charge"], each["payment_intent"])]

    def paid_out(self, payment):
        """The amounts of a payment's refunds that have not failed, oldest first."""
        return [each["amount"] for each in self.refunds_of(payment) if each["status"] not in ("failed", "canceled")]

    def refund(self, payment, amount=None, metadata=None):
        """Called directly, this is a refund made in the dashboard."""
        with self.lock:
            charge = self.charge_of(payment)
            amount = self._allowed(charge, amount)
            refund = {"id": new_id("re"), "object": "refund", "amount": amount, "currency": charge["currency"]}
            refund |= {"charge": charge["id"], "payment_intent": charge["payment_intent"], "reason": None}
            refund |= {"created": int(time.time()), "metadata": metadata or {}, "status": self.new_refunds_are}
            self.refunds[refund["id"]] = refund
            self._total(charge)
            self._emit("refund.created", refund)
            self._emit("charge.refunded", charge)
            return refund

    def move_refund(self, refund_id, status, failure_reason="expired_or_canceled_card"):
        """What becomes of a refund later: "succeeded", "failed", "canceled", "pending" or "requires_action"."""
        with self.lock:
            refund = self.refunds[refund_id]
            refund["status"] = status
            if status in ("failed", "canceled"):
                refund["failure_reason"] = failure_reason
            self._total(self.charges[refund["charge"]])
            self._emit("refund.updated", refund)
            if status == "failed":
                self._emit("refund.failed", refund)

    def dispute(self, payment, status="needs_response"):
        """Open a payment's dispute, or move it on. `disputed` stays true however it ends."""
        with self.lock:
            charge = self.charge_of(payment)
            charge["disputed"] = True
            dispute = {"id": charge["id"].replace("ch_", "du_"), "object": "dispute", "status": status}
            dispute |= {"charge": charge["id"], "payment_intent": charge["payment_intent"], "amount": charge["amount"]}
            dispute |= {"created": int(time.time()), "is_charge_refundable": status.startswith(("won", "warning_"))}
            self._emit("charge.dispute." + ("updated" if dispute["id"] in self.disputes else "created"), dispute)
            self.disputes[dispute["id"]] = dispute

    @staticmethod
    def find(kind, objects, wanted):
        if wanted not in objects:
            raise Refused(404, f"No such {kind}: '{wanted}'", code="resource_missing", param="id")
        return objects[wanted]

    def _allowed(self, charge, amount):
        left = charge["amount_captured"] - charge["amount_refunded"]
        if any(each["charge"] == charge["id"] and not each["is_charge_refundable"] for each in self.disputes.values()):
            raise Refused(400, f"Charge {charge['id']} has been charged back.", code="charge_disputed")
        if not left:
            raise Refused(400, f"Charge {charge['id']} has already been refunded.", code="charge_already_refunded")
        amount = left if amount is None else amount
        if amount > left:
            raise Refused(400, f"Refund amount ({amount}) is greater than unrefunded amount ({left}).", param="amount")
        if amount < 1 or amount % STEPS.get(charge["currency"], 1):
            raise Refused(400, f"Invalid amount for {charge['currency']}: {amount}", param="amount")
        return amount

    def _total(self, charge):
        charge["amount_refunded"] = sum(self.paid_out(charge["id"]))
        charge["refunded"] = charge["amount_refunded"] == charge["amount_captured"]

    def _emit(self, kind, about):
        event = {"id": new_id("evt"), "object": "event", "type": kind, "created": int(time.time()), "livemode": False}
        self.events[event["id"]] = event | {"data": {"object": copy.deepcopy(about)}}
