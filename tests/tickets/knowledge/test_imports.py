from datetime import date
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

import console
from tickets.knowledge.imports import import_articles
from tickets.knowledge.models import Article, live_articles
from tickets.shop.errors import Refusal

pytestmark = pytest.mark.django_db


@pytest.fixture
def imported(tmp_path):
    def write_and_import(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return vars(import_articles(tmp_path / name))

    return write_and_import


def test_markdown_takes_its_topic_and_language_from_the_file_name(imported):
    imported(
        "returns.zh.md", "---\nvalid_until: 2030-01-31\nquestions: [能退吗, 怎么退]\n---\n# 退货\n\n30 天内可退。\n"
    )
    assert Article.objects.values_list("topic", "language", "title", "body", "questions", "valid_until").get() == (
        *("returns", "zh-hans", "退货", "30 天内可退。", "能退吗\n怎么退"),
        date(2030, 1, 31),
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_markdown_saved_on_windows_reads_the_same(imported, encoding):
    imported("退货.md", "---\r\ndraft: true\r\n---\r\n# 退货政策\r\n签收后三十天内可以退货。\r\n运费自理。", encoding)
    article = Article.objects.get()
    assert (article.title, article.body) == ("退货政策", "签收后三十天内可以退货。\n运费自理。")
    assert (article.language, article.published) == ("zh-hans", False)


def test_a_sheet_of_questions_and_answers_becomes_articles(imported):
    imported(
        "faq.csv", 'Question;Answer;Expires\nDo you wrap?;"Yes.\r\nIt is $4.";31/12/2030\n包邮吗;满 60 包邮;01/02/2031'
    )
    assert list(Article.objects.order_by("pk").values_list("topic", "language", "body", "valid_until")) == [
        ("do-you-wrap", "en", "Yes.\nIt is $4.", date(2030, 12, 31)),
        ("包邮吗", "zh-hans", "满 60 包邮", date(2031, 2, 1)),
    ]


def test_importing_again_changes_only_what_differs(imported):
    imported("faq.csv", "title,body\nA,one\nB,two")
    assert imported("faq.csv", "title,body\nA,one\nB,three\nC,four") == {"added": 1, "changed": 1, "unchanged": 1}
    assert Article.objects.get(title="B").passages == [["", "three"]]


def test_a_file_without_dates_or_status_revives_nothing(imported):
    imported("faq.csv", "title,body,published,valid_until\nA,one,no,\nB,two,yes,2020-01-01")
    imported("faq.csv", "title,body\nA,new\nB,new")
    assert not live_articles().exists()
    imported("faq.csv", "title,body,published,valid_until\nA,new,,\nB,new,,")
    assert live_articles().count() == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "title,body,valid_until\nA,one,\nB,two,01/02/2030", "row 3: valid_until is “01/02/2030”. The day or"),
        ("a.csv", "title,body,language\nA,one,fr", "row 2: language is “fr”. Write one of: en, zh"),
        ("a.csv", "title,body,published\nA,one,maybe", "published is “maybe”"),
        ("a.csv", "title,body\nA,one\nB,", "row 3: body: This field cannot be blank"),
        ("a.csv", "title,body\nA?,one\nA!,two", "row 2 has the same topic and language"),
        ("a.csv", "title,body,valid_from,valid_until\nA,one,2030-02-01,2030-01-01", "last day is before the first"),
        ("a.csv", "title,body\n", "No articles were found"),
        ("a.md", "---\ntitle: a: b\n---\ntext", "must be “name: value”"),
        ("a.md", "---\ntitle: " + "[" * 4000 + "\n---\ntext", "must be “name: value”"),
        ("a.md", "# Title\n" + "x" * 100_001, "at most 100000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_and_nothing_is_stored(imported, name, text, cause):
    with pytest.raises(Refusal, match=cause):
        imported(name, text)
    assert not Article.objects.exists()


def test_the_command_imports_the_demo_folder(capsys):
    call_command("import_articles", Path(console.__file__).parent / "demo/articles")
    assert "45 added" in capsys.readouterr().out
    assert set(Article.objects.exclude(pk__in=live_articles()).values_list("topic", flat=True)) == {"holiday-sale"}


def test_the_command_names_a_missing_file():
    with pytest.raises(CommandError, match=r"nowhere\.md: No such file"):
        call_command("import_articles", "nowhere.md")
