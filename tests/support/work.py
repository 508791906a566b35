"""Running jobs in the test's own thread, for tests of rules. `tests/e2e` runs real workers."""

import uuid

from django.conf import settings
from django.utils.module_loading import import_string

from tickets import jobs
from tickets.actors import CUSTOMER, Actor
from tickets.approvals.decide import approve_request
from tickets.approvals.propose import propose_request
from tickets.conversations.inbound import Incoming, receive_message
from tickets.conversations.transcript import start_conversation
from tickets.models import Job
from tickets.shop.actions import parse_action


def run_jobs():
    """Run every job until none is left that has not just been put off."""
    tried = set()
    while waiting := [job for job in Job.objects.order_by("pk") if _attempt(job) not in tried]:
        for job in waiting:
            jobs.run(job.task, job.subject, job.lane, import_string(settings.HANDOFF_JOBS[job.task]))
        tried |= {_attempt(job) for job in Job.objects.filter(pk__in=[job.pk for job in waiting], attempts__gt=0)}


def _attempt(job):
    return job.pk, job.call, job.lane


def propose(customer, kind, order=None, *, actor=CUSTOMER, **fields):
    action = parse_action({"kind": kind, "order": order and order.number} | fields)
    approval = propose_request(action, customer, actor).approval
    run_jobs()
    approval.refresh_from_db()
    return approval


def approve(approval, staff):
    approve_request(approval.pk, approval.revision, Actor.of(staff))
    run_jobs()
    approval.refresh_from_db()
    return approval


def last_words(conversation):
    return conversation.messages.last().text


class Chat:
    """A customer's side of one conversation. `say` and `choose` return the last message after the turn."""

    def __init__(self, customer=None, conversation=None):
        self.conversation = conversation or start_conversation(customer)

    def say(self, text):
        return self._send(text=text)

    def choose(self, choice):
        return self._send(choice=choice, answers=self.conversation.messages.exclude(ask=None).last().seq)

    def _send(self, **body):
        receive_message(self.conversation.pk, Incoming(client_id=uuid.uuid4().hex, **body))
        run_jobs()
        self.conversation.refresh_from_db()
        return self.conversation.messages.last()
