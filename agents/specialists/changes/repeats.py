"""Noticing that what is asked for is already waiting, or clashes with something that is."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

from django.utils.translation import gettext as _

from agents.specialists.changes.draft import Goal, Halt, Work
from agents.state import Effect
from agents.understanding.slots import cues
from tickets.approvals.propose import follow_request
from tickets.approvals.wording import request_card
from tickets.conversations.replies import Reply
from tickets.models import Approval, Conversation
from tickets.shop.actions import Action
from tickets.shop.models import Order
from tickets.shop.preview import Preview

_KINDS = {
    Goal.CANCEL: ("cancel_order",),
    Goal.REFUND: ("refund", "cancel_order"),
    Goal.SWAP: ("exchange", "change_items"),
    Goal.ADDRESS: ("change_address",),
}


def show_waiting(work: Work, approvals: Sequence[Approval], question: Reply | None = None) -> Effect:
    """Show requests that are already with staff, and have this conversation hear how they end."""
    work.step.tools.append("follow_request")
    work.step.optional = work.draft.reminded = True

    def follow(conversation: Conversation) -> Reply:
        for approval in approvals:
            follow_request(approval, conversation)
        already = _("You have already asked for this, and it is with our team. You will hear here once they decide.")
        further = _("If you mean something else: %(question)s") % {"question": question.text} if question else ""
        return Reply.of(already, *map(request_card, approvals), further, ask=question.ask if question else None)

    return follow


def ask_unless_waiting(work: Work, orders: Sequence[Order], question: Reply) -> NoReturn:
    """A loose request is most likely the one that waits, so that comes first and the question is only an offer."""
    draft, picked = work.draft, {pick.sku for pick in work.draft.picks}
    alike = [
        approval
        for approval in work.waiting
        if approval.order in orders
        and approval.kind in _KINDS.get(draft.goal or Goal.BUY, ())
        and picked <= _lines(approval.request).keys()
    ]
    if alike and not draft.reminded and not cues.adds_on(work.words) and not cues.says_another(work.words):
        raise Halt(show_waiting(work, alike[:3], question))
    raise Halt(question)


def _lines(request: dict[str, Any]) -> Counter[str]:
    units: Counter[str] = Counter()
    for line in request.get("lines", ()):
        units[line.get("sku", "")] += line["quantity"]
    return units


def covering(work: Work, action: Action) -> Approval | None:
    """The waiting request that asks for this very thing, or for a refund that includes it."""
    request = action.as_request()
    for approval in work.waiting:
        if approval.fingerprint == action.fingerprint:
            return approval
        same_order = approval.request.get("order") == request.get("order")
        if same_order and action.kind == approval.kind == "refund" and not cues.corrects(work.words):
            part = _lines(request)
            if part and part <= _lines(approval.request) and not cues.says_another(work.words):
                return approval
    return None


def clashing(work: Work, preview: Preview) -> Approval | None:
    """A waiting request on the same order that could not be carried out alongside this one."""
    for approval in work.waiting:
        if (
            approval.status != Approval.Status.PENDING
            or not approval.order
            or approval.order != work.book.get(work.draft.order)
        ):
            continue
        other = approval.preview
        lines = {item.line_id for item in preview.removed} & {item.line_id for item in other.removed}
        amounts = not preview.removed and not other.removed and preview.refund and other.refund
        if preview.cancels or other.cancels or lines or amounts or (preview.new_address and other.new_address):
            return approval
    return None
