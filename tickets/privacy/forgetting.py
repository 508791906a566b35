"""Deleting conversations and files, for erasure and for retention. Callers hold the conversations' locks."""

from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.files.storage import default_storage
from django.db.models import Model, QuerySet, TextField
from django.db.models.functions import Cast

from tickets import jobs
from tickets.inbox.states import ticket_changed
from tickets.knowledge.models import Gap, Question
from tickets.models import Approval, Attachment, Conversation, Correction, DiscardedFile, Job
from tickets.models.job import Lane

DELETE_FILES = "delete_files"


def forget_conversations(ids: Collection[int]) -> None:
    """Requests move to an empty conversation, so that a job still at work on the old one can store nothing."""
    conversations = Conversation.objects.filter(pk__in=ids)
    for old in conversations.filter(approvals__isnull=False).distinct():
        empty = Conversation.objects.create(
            customer_id=old.customer_id, language=old.language, created_at=old.created_at, updated_at=old.updated_at
        )
        Approval.objects.filter(conversation=old).update(conversation=empty, words="")
    for ticket_id in conversations.filter(ticket__isnull=False).values_list("pk", flat=True):
        ticket_changed(ticket_id)
    discard_files(Attachment.objects.filter(message__conversation__in=ids))
    forget_questions(Question.objects.filter(conversation__in=ids))
    conversations.delete()
    forget_admin_history(Correction)


def forget_questions(questions: QuerySet[Question]) -> None:
    gaps = list(questions.values_list("gap", flat=True))
    questions.delete()
    Gap.objects.filter(pk__in=gaps, questions=None).delete()


def forget_admin_history(model: type[Model]) -> None:
    """The admin's log names whatever was edited, and keeps the name after the row has gone."""
    still_there = model._default_manager.values(key=Cast("pk", TextField()))
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
    entries.exclude(object_id__in=still_there).delete()


def discard_files(attachments: QuerySet[Attachment]) -> None:
    """Storage has no transactions, so the files' names are kept until a job has deleted them."""
    if DiscardedFile.objects.bulk_create(
        DiscardedFile(name=name) for name in attachments.values_list("file", flat=True)
    ):
        attachments.delete()
        jobs.enqueue(DELETE_FILES, 0, Lane.SLOW)


def delete_discarded_files(job: Job) -> None:
    for file in DiscardedFile.objects.all():
        default_storage.delete(file.name)
        file.delete()
        jobs.renew(job)
