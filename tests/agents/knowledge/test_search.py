from datetime import date, timedelta

import pytest

from agents.knowledge import search as searching
from agents.knowledge import vectors
from agents.knowledge.search import search
from agents.understanding.encoder import Encoder
from tests.support.articles import DELIVERY, make_articles, write_article
from tests.support.work import run_jobs
from tickets.knowledge.models import Article
from tickets.shop.models import Shop


@pytest.fixture(params=["with the encoder", "without it"])
def articles(db, request, monkeypatch):
    if request.param == "without it":
        for module in (searching, vectors):
            monkeypatch.setattr(module, "get_encoder", lambda: None)
    make_articles()


def answer(question, language="en"):
    found = search(question, language)
    return found.answer and found.answer.title


def test_the_passage_that_answers_is_found(articles):
    assert search("how long does shipping take", "en").passage.text == DELIVERY
    assert search("which courier", "en").passage.heading == "Which carriers do you use?"


def test_a_question_about_a_whole_topic_gets_its_opening(articles):
    write_article("Wholesale", "## Who can buy?\nAny business.\n## How do I apply?\nWrite to wholesale@example.com.")
    assert search("do you do wholesale", "en").passage.text == "Any business."


def test_an_article_is_found_from_the_other_language_and_despite_a_typo(articles):
    assert (
        answer("保修多久", "zh-hans")
        == answer("保修期多長", "zh-hans")
        == answer("how long is the warrenty")
        == "Warranty"
    )


def test_a_translation_is_given_in_the_readers_language(articles):
    assert search("which courier", "zh-hans").passage.heading == "发什么快递？"


@pytest.mark.parametrize(
    "question", ["do you have a student discount", "what voltage is the kettle", "可以刻字吗", "?", ""]
)
def test_what_no_article_covers_gets_none(articles, question):
    assert answer(question) is None


def test_an_expired_best_match_is_no_answer_until_it_has_a_successor(articles):
    found = search("black friday sale", "en")
    assert (found.sure, found.expired, found.answer) == (True, True, None)
    write_article("Black Friday sale", "On Black Friday all teaware is 20% off.", topic="this-year")
    assert "20%" in search("black friday sale", "en").passage.text


def test_edits_are_noticed_with_nothing_but_the_database_to_tell(articles):
    article = write_article("Engraving", "We engrave teapots for $5.")
    assert answer("do you engrave") == "Engraving"
    article.body = "We engrave teapots for $6."
    article.save()
    assert search("do you engrave", "en").passage.text == article.body
    for change in ({"published": False}, {"published": True, "valid_from": date(2999, 1, 1)}):
        vars(article).update(change)
        article.save()
        assert answer("do you engrave") is None
    Article.objects.filter(title="Warranty").delete()
    assert answer("how long is the warranty") is None


def test_an_article_expires_at_the_end_of_its_last_day(articles, monkeypatch):
    today = Shop.load().today
    write_article("Engraving", "We engrave teapots.", valid_until=today)
    assert answer("do you engrave") == "Engraving"
    monkeypatch.setattr(Shop, "today", today + timedelta(days=1))
    assert answer("do you engrave") is None


def test_vectors_are_made_by_a_job_and_a_search_encodes_only_the_question(db, monkeypatch, django_assert_num_queries):
    Article.objects.create(title="Engraving", body="We engrave teapots.")
    assert Article.objects.get().vectors is None
    run_jobs()
    assert Article.objects.get().vectors
    encoded, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts))
    search("do you engrave", "en")
    assert encoded == ["do you engrave"]
    with django_assert_num_queries(3):
        search("do you engrave", "en")


def test_words_that_only_share_a_stem_are_kept_apart(articles):
    write_article("Import duty", "Customers pay any duty. Keep the original packaging.")
    assert answer("do customers pay duties") == "Import duty"
    assert answer("what is the origin of your goods") is None


def test_a_country_that_no_article_names_finds_the_one_about_countries(articles):
    write_article("Destinations", "## Which countries do you ship to?\nOnly the United States and China.")
    assert answer("do you ship to New Zealand") == answer("能寄到葡萄牙吗", "zh-hans") == "Destinations"


def test_naming_a_thing_that_an_article_mentions_is_not_enough(articles):
    assert answer("who designed the kettle") is None
