"""The job that gives articles their vectors, so that no turn has to."""

import numpy as np

from agents.understanding.encoder import DIMENSIONS, get_encoder
from tickets import jobs
from tickets.knowledge.markdown import split_sentences
from tickets.knowledge.models import Article, embed_soon, new_stamp
from tickets.models import Job

WHOLE_ARTICLE = -1


def wordings(article: Article) -> list[tuple[int, str]]:
    """What gets a vector, each with the number of its passage. A question is short, so it is matched to short texts."""
    texts = [(WHOLE_ARTICLE, line) for line in [article.title, *article.questions.splitlines()] if line.strip()]
    for number, (heading, text) in enumerate(article.passages):
        sentences = [sentence.strip() for sentence in split_sentences(text)]
        parts = [f"{article.title}: {heading} {text}", heading, *sentences]
        texts += [(number, part) for part in parts if part]
    return texts


def stored_vectors(stored: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(stored, np.float16).reshape(-1, DIMENSIONS)


def embed_articles(job: Job | None = None) -> None:
    if not (waiting := list(Article.objects.filter(vectors=None).values_list("pk", flat=True))):
        return
    if (encoder := get_encoder()) is None:
        return
    for pk in waiting:
        if article := Article.objects.filter(pk=pk, vectors=None).first():
            texts = [text for _passage, text in wordings(article)]
            vectors = encoder.encode(texts).astype(np.float16).tobytes()
            # If it was edited meanwhile, the edit has asked for this job again.
            Article.objects.filter(pk=pk, stamp=article.stamp).update(vectors=vectors, stamp=new_stamp())
        if job and not jobs.renew(job):
            return


def embed_missing() -> None:
    """For articles that were written while the desk had no encoder."""
    if Article.objects.filter(vectors=None).exists():
        embed_soon()
