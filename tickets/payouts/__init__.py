"""An approved refund's way to the customer."""

from tickets.payouts.by_hand import mark_refund_failed, mark_refund_sent, refunds_to_pay
from tickets.payouts.review import hold_open_payouts, refunds_to_check, release_refund
from tickets.payouts.sending import pay_out
from tickets.payouts.waking import look_up_later, start_payouts

__all__ = [
    "hold_open_payouts",
    "look_up_later",
    "mark_refund_failed",
    "mark_refund_sent",
    "pay_out",
    "refunds_to_check",
    "refunds_to_pay",
    "release_refund",
    "start_payouts",
]
