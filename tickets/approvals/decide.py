"""What staff can do with a waiting request. Each decision names the revision that it was made on."""

from django.utils.translation import gettext as _

from tickets.actors import Actor
from tickets.alerts import alert_staff
from tickets.approvals.policy import exposure_of, needs_second_approver, require_decider, require_may_approve
from tickets.approvals.revisions import frozen, obstacle, recheck, replacement_for, revised, seek_consent
from tickets.approvals.states import Status, locked_approval, move, require_pending
from tickets.audit import Event
from tickets.conversations.replies import Ask, Reply
from tickets.conversations.transcript import post
from tickets.models import Alert, Approval, Message
from tickets.shop.actions import Action
from tickets.shop.errors import Conflict, Refusal
from tickets.shop.preview import Preview
from tickets.shop.text import storable

WaitingFor = Approval.WaitingFor

MAX_NOTE = 2000


def approve_request(approval_id: int, revision: int, actor: Actor, note: str = "") -> Approval:
    """Approve it, or give the first of two approvals. Carrying it out is the worker's job, which checks it again."""
    if Approval.objects.filter(pk=approval_id, blocked=True).exists():
        recheck(approval_id)  # Stock, for one, can come back.
    with locked_approval(approval_id) as approval:
        require_pending(approval, revision)
        if approval.blocked:
            raise Conflict(_("This can no longer be done. %(why)s") % {"why": obstacle(approval)})
        if approval.waiting_for == WaitingFor.CONSENT:
            raise Conflict(_("The customer has not agreed to the change yet."))
        exposure = exposure_of(approval)
        require_may_approve(approval, actor, exposure)
        fields = {"approvers": [*approval.approvers, actor.id], "note": _tidy(note) or approval.note}
        if not approval.approvers and needs_second_approver(exposure, approval.currency):
            move(approval, Status.PENDING, Event.FIRST_APPROVAL, actor, waiting_for=WaitingFor.SECOND, **fields)
            alert_staff(Alert.Kind.APPROVAL, approval.conversation, approval=approval)
        else:
            move(approval, Status.APPROVED, Event.APPROVED, actor, **fields)
        return approval


def reject_request(approval_id: int, revision: int, actor: Actor, reason: str) -> Approval:
    require_decider(actor)
    with locked_approval(approval_id) as approval:
        require_pending(approval, revision)
        if actor.staff and not _tidy(reason):
            raise Refusal(_("Give the customer a reason."))
        move(approval, Status.REJECTED, Event.REJECTED, actor, note=_tidy(reason))
        return approval


def edit_request(approval_id: int, revision: int, actor: Actor, action: Action, note: str = "") -> Approval:
    """Put another request in its place. Unless only the refund differs, the customer has to agree to it."""
    require_decider(actor)
    with locked_approval(approval_id) as approval:
        require_pending(approval, revision)
        before, preview = approval.preview, replacement_for(approval, action)
        fields = revised(approval) | frozen(approval, action, preview)
        if approval.waiting_for == WaitingFor.CONSENT or _without_refund(preview) != _without_refund(before):
            if approval.customer is None:
                raise Refusal(_("This order has no customer to ask. Reject the request and make a new one."))
            fields["waiting_for"] = WaitingFor.CONSENT
        authors = [*approval.authors, actor.id]
        move(approval, Status.PENDING, Event.EDITED, actor, authors=authors, note=_tidy(note), **fields)
        if approval.waiting_for == WaitingFor.CONSENT:
            seek_consent(approval)
        return approval


def edit_and_approve(approval_id: int, revision: int, actor: Actor, action: Action, note: str = "") -> Approval:
    """Both or neither, so an edit over the editor's limit leaves the request as it was."""
    with locked_approval(approval_id):
        approval = edit_request(approval_id, revision, actor, action, note)
        if approval.waiting_for == WaitingFor.CONSENT:
            return approval
        return approve_request(approval_id, approval.revision, actor, note)


def ask_customer(approval_id: int, revision: int, actor: Actor, question: str) -> Approval:
    """The request goes on waiting, and can still be decided if no answer comes."""
    require_decider(actor)
    with locked_approval(approval_id) as approval:
        require_pending(approval, revision)
        if not _tidy(question):
            raise Refusal(_("Write the question to ask."))
        if approval.waiting_for == WaitingFor.CONSENT:
            raise Conflict(_("The customer has not agreed to the change yet."))
        move(approval, Status.PENDING, Event.ASKED, actor, waiting_for=WaitingFor.ANSWER)
        ask = Ask("answer", approval={"id": approval.pk, "revision": approval.revision})
        post(approval.conversation, Message.Author.STAFF, Reply(_tidy(question), ask), staff=actor.staff)
        return approval


def _without_refund(preview: Preview) -> Preview:
    return preview.model_copy(update={"refund": 0, "working": ()})


def _tidy(note: str) -> str:
    if len(note) > MAX_NOTE:
        raise Refusal(_("The message is too long: at most %(count)s characters.") % {"count": MAX_NOTE})
    return storable(note)
