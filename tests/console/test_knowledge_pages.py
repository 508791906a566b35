from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tickets.conversations.transcript import start_conversation
from tickets.knowledge.gaps import record_question
from tickets.knowledge.models import Article, Gap
from tickets.shop.models import Shop

ARTICLES, GAPS = "/admin/knowledge/article/", "/admin/knowledge/gap/"


@pytest.fixture
def supervisor(client, shop):
    client.force_login(shop.supervisor)
    return client


def test_anyone_can_read_a_live_article_and_reach_its_translation(client, shop):
    today = Shop.load().today
    article = Article.objects.create(title="Tea <b>", body="## Hot\n\nWater", valid_from=today, valid_until=today)
    chinese = Article.objects.create(title="茶", body="水", topic=article.topic, language="zh-hans")
    page = client.get(article.get_absolute_url()).text
    assert "<h1>Tea &lt;b&gt;</h1>" in page
    assert "<h2>Hot</h2>" in page
    assert chinese.get_absolute_url() in page


@pytest.mark.parametrize(("field", "days"), [("valid_until", -1), ("valid_from", 1), ("published", None)])
def test_an_expired_scheduled_or_draft_article_has_no_page(client, shop, field, days):
    value = Shop.load().today + timedelta(days=days) if days else False
    response = client.get(Article.objects.create(title="Secret", body="Plan", **{field: value}).get_absolute_url())
    assert response.status_code == 404
    assert "Secret" not in response.text


def test_one_click_starts_an_article_that_strikes_the_question_off(supervisor, shop):
    for text in ("Do you engrave teapots?", "do you engrave teapots"):
        gap = record_question(start_conversation(shop.alice), text)
    link = f"{ARTICLES}add/?gap={gap.pk}"
    assert link in supervisor.get(GAPS).text
    draft = supervisor.get(link).context["adminform"].form.initial
    assert draft["title"] == "Do you engrave teapots?"
    supervisor.post(link, draft | {"body": "Yes, for $5.", "published": "on"})
    assert Article.objects.get().questions == "Do you engrave teapots?\ndo you engrave teapots"
    assert not Gap.objects.exists()


def test_renewing_an_expired_article_strikes_its_questions_off(supervisor, shop):
    article = Article.objects.create(title="Sale", body="Half price", valid_until=date(2020, 1, 1))
    record_question(start_conversation(None), "Is there a sale?", expired=article)
    form, link = (
        {"title": "Sale", "body": "Half price", "language": "en", "published": "on"},
        f"{ARTICLES}{article.pk}/change/",
    )
    assert link in supervisor.get(GAPS).text
    supervisor.post(link, form | {"valid_until": "2020-01-02"})
    assert Gap.objects.exists()
    supervisor.post(link, form)
    assert not Gap.objects.exists()


def test_a_second_article_on_a_topic_is_refused_in_words(supervisor):
    Article.objects.create(title="Sale", body="Half price")
    response = supervisor.post(f"{ARTICLES}add/", {"title": "Sale", "body": "Again", "language": "en"})
    assert "already has an article in this language" in response.text


def test_questions_can_be_dismissed(supervisor):
    gap = record_question(start_conversation(None), "asdf")
    supervisor.post(GAPS, {"action": "delete_selected", "_selected_action": [gap.pk], "post": "yes"})
    assert not Gap.objects.exists()


def test_questions_go_with_their_conversation(supervisor):
    conversation = start_conversation(None)
    record_question(conversation, "Can <i>Ann</i> visit?")
    assert "Can &lt;i&gt;Ann" in supervisor.get(GAPS).text
    conversation.delete()
    assert "Ann" not in supervisor.get(GAPS).text


def test_lists_take_the_same_queries_however_long(supervisor):
    def queries(*topics):
        for topic in topics:
            Article.objects.create(title=topic, body=topic)
            record_question(start_conversation(None), topic)
        with CaptureQueriesContext(connection) as captured:
            assert {supervisor.get(url).status_code for url in (ARTICLES, GAPS)} == {200}
        return len(captured)

    assert queries("tea") == queries("cups", "kettles", "spoons")


def test_uploads_are_imported_or_refused_by_name(supervisor):
    def upload(**files):
        uploads = [SimpleUploadedFile(name.replace("_", "."), text.encode()) for name, text in files.items()]
        return supervisor.post(f"{ARTICLES}import/", {"files": uploads}, follow=True).text

    assert "faq.csv, row 2" in upload(tea_en_md="# Tea\nHot", faq_csv="title,body\nCups,")
    assert "2 added" in upload(tea_en_md="# Tea\nHot", faq_csv="title,body\nCups,Small")


def test_an_agent_may_read_but_not_import(client, shop):
    client.force_login(shop.agent)
    assert client.get(GAPS).status_code == 200
    assert client.post(f"{ARTICLES}import/").status_code == 403
