"""Collecting what customers ask in vain, and turning it into articles."""

import numpy as np
from django.db import transaction
from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from tickets.knowledge.models import Article, Gap, Question, live_articles
from tickets.models import Conversation

COMPARED = 500  # A new question is compared with this many of the latest.
SAME_MEANING, SAME_WORDING = 0.8, 88
MAX_QUESTION = 200
MAX_WORDINGS = 20


def record_question(
    conversation: Conversation, text: str, vector: np.ndarray | None = None, expired: Article | None = None
) -> Gap:
    """File a question with the others that ask the same, in either language."""
    text = " ".join(text.split())[:MAX_QUESTION]
    if expired and Article.objects.filter(pk=expired.pk).exists():
        gap = Gap.objects.filter(expired_article=expired).first() or Gap.objects.create(expired_article=expired)
    else:
        gap = _gap_like(text, vector) or Gap.objects.create()
    if not gap.questions.filter(conversation=conversation, text=text).exists():
        stored = None if vector is None else vector.astype(np.float16).tobytes()
        gap.questions.create(conversation=conversation, text=text, language=conversation.language, vector=stored)
    return gap


def _gap_like(text: str, vector: np.ndarray | None) -> Gap | None:
    latest = Question.objects.filter(gap__expired_article=None).order_by("-pk")[:COMPARED]
    for gap, other_text, other_vector in latest.values_list("gap", "text", "vector"):
        meaning = vector @ np.frombuffer(other_vector, np.float16) if vector is not None and other_vector else 0
        if meaning >= SAME_MEANING or fuzz.ratio(text, other_text, processor=default_process) >= SAME_WORDING:
            return Gap.objects.filter(pk=gap).first()
    return None


def draft_for(gap: Gap) -> dict[str, str]:
    """The fields of an article that would answer it, all but the answer."""
    questions = list(gap.questions.all()[:200])
    wordings = list(dict.fromkeys(question.text for question in questions))[:MAX_WORDINGS]
    if not questions:
        return {}
    return {"title": wordings[0], "language": questions[0].language, "questions": "\n".join(wordings)}


@transaction.atomic
def save_answer(article: Article, gap_id: int = 0) -> None:
    """Save an article, and strike off the questions that it was written or renewed for."""
    article.save()
    Gap.objects.filter(pk=gap_id).delete()
    Gap.objects.filter(expired_article__in=live_articles().filter(pk=article.pk)).delete()
