"""Hybrid search: a question must be close to an article both in meaning and in the words that matter."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.knowledge.index import Entry, Index, current_index
from agents.knowledge.terms import subjects, terms
from agents.knowledge.vectors import embed_missing
from agents.understanding.encoder import get_encoder
from agents.understanding.language import simplified
from tickets.knowledge.markdown import Passage
from tickets.knowledge.models import Article

MAX_QUESTION = 500
# The score that an answer needs, with and without vectors. `benchmarks/knowledge.py` measures both.
ENOUGH, ENOUGH_BY_WORDS = 0.65, 0.41
SUBJECT_WEIGHT = 1.6
PASSING_MENTION = 0.1
EXPIRED_HANDICAP = 0.03  # Lets this year's article win over last year's copy of it.

_CLAUSE_END = re.compile(r"[,.!;] |[，。！；\n]")


@dataclass(frozen=True)
class Found:
    """The nearest article, in the reader's language if it has been translated. Only a `sure` one may be used."""

    article: Article | None = None
    passage: Passage = Passage("", "")  # noqa: RUF009
    lead: float = -1  # How far its score is above what an answer needs.
    expired: bool = False
    vector: np.ndarray | None = None  # The question's.

    @property
    def sure(self) -> bool:
        return self.lead >= 0

    @property
    def answer(self) -> Article | None:
        return self.article if self.sure and not self.expired else None


@dataclass(frozen=True)
class Query:
    weights: dict[str, float]
    vector: np.ndarray | None
    # Whether it has a word that no article has.
    strays: bool

    @classmethod
    def of(cls, question: str, index: Index) -> Self:
        asked = [_respelt(term, index) for term in terms(question)]
        weights = {term: index.weight(term) * (SUBJECT_WEIGHT if term in subjects() else 1) for term in asked}
        encoder = get_encoder()
        vector = encoder.encode([simplified(question)])[0] if encoder else None
        return cls(weights, vector, strays=any(term not in index.postings for term in asked))

    def only_brushes(self, text: frozenset[str]) -> bool:
        """As "how heavy is the teapot?" does an article on washing one: it names one thing, and asks something else."""
        shared = text.intersection(self.weights)
        return self.strays and len(shared) <= 1 and shared.isdisjoint(subjects())

    def weight_in(self, *texts: frozenset[str]) -> float:
        """How much of the question's words the best of these texts has."""
        return max(sum(weight for term, weight in self.weights.items() if term in text) for text in texts)

    def share_in(self, *texts: frozenset[str]) -> float:
        return self.weight_in(*texts) / sum(self.weights.values()) if self.weights else 0


def search(question: str, language: str) -> Found:
    index, question = current_index(), question[-MAX_QUESTION:]
    query = Query.of(question, index)
    found = _nearest(query, index, language)
    if any(term in subjects() and term not in index.postings for term in query.weights):
        return replace(found, lead=-1)
    # People often tell a story first, and its words are in no article.
    last_clause = _CLAUSE_END.split(question.strip(" \n。！.!"))[-1]
    if not found.sure and len(query.weights) > len(terms(last_clause)) > 1:
        second = _nearest(Query.of(last_clause, index), index, language)
        return second if second.sure and second.article == found.article else found
    return found


def warm_up() -> None:
    terms("退货 returns")
    current_index()
    embed_missing()


def _respelt(term: str, index: Index) -> str:
    if term in index.postings or term in subjects() or len(term) < 6 or not term.isascii():
        return term
    near = process.extractOne(term, index.spellings, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else term


def _nearest(query: Query, index: Index, language: str) -> Found:
    leads = [(_lead(query, topic), topic) for topic in index.shortlist(query.weights, query.vector)]
    if not leads:
        return Found(vector=query.vector)
    lead, topic = max(leads, key=lambda pair: pair[0] - EXPIRED_HANDICAP * all(entry.expired for entry in pair[1]))
    entry = max(topic, key=lambda entry: entry.language == language)
    article = Article.objects.defer("vectors", "body").filter(pk=entry.pk).first()
    if article is None:
        return Found(vector=query.vector)
    passage = entry.passages[_best_passage(query, entry, topic)]
    return Found(article, passage, lead, entry.expired, query.vector)


def _lead(query: Query, topic: list[Entry]) -> float:
    """How far a topic's score is above what an answer needs. Its translations count as one text."""
    passages = [words for entry in topic for words in entry.passage_terms + entry.question_terms]
    all_words = frozenset[str]().union(*passages)
    words = (
        0.15 * query.share_in(all_words)
        + 0.15 * query.share_in(*passages)
        + 0.25 * math.sqrt(min(query.weight_in(*passages), 3))
        + 0.05 * query.weight_in(*(entry.title_terms for entry in topic))
        - PASSING_MENTION * query.only_brushes(all_words)
    )
    embedded = [(entry.vectors, entry.centres) for entry in topic if entry.vectors is not None]
    if query.vector is None or not embedded:
        return words - ENOUGH_BY_WORDS
    sentence = max(float((vectors @ query.vector).max()) for vectors, _centres in embedded)
    passage = max(float((centres @ query.vector).max()) for _vectors, centres in embedded)
    return words + 0.28 * sentence + 0.2 * passage - ENOUGH


def _best_passage(query: Query, entry: Entry, topic: list[Entry]) -> int:
    """A translation with as many passages is taken to have them in the same order, and gets a say."""
    asked, headings = query.weights.keys(), [words for other in topic for words in other.heading_terms]
    if any(asked <= other.title_terms for other in topic) and not any(asked <= words for words in headings):
        return 0  # A question about the topic as a whole.
    alike = [other for other in topic if len(other.passages) == len(entry.passages)]
    return int(np.argmax(sum(_passage_scores(query, other) for other in alike) + _passage_scores(query, entry)))


def _passage_scores(query: Query, entry: Entry) -> np.ndarray:
    pairs = zip(entry.passage_terms, entry.heading_terms, strict=True)
    scores = np.array([query.share_in(text) + query.share_in(heading) / 3 for text, heading in pairs])
    if query.vector is not None and entry.vectors is not None:
        nearness = entry.vectors @ query.vector
        scores += [nearness[entry.vector_passages == number].max() for number in range(len(scores))]
    return scores
