import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickets.knowledge.markdown import PASSAGE_LENGTH, as_html, split_passages, split_sentences


def test_each_section_is_a_passage_of_plain_text():
    body = "Intro.\n\n## Costs\n\n**Bold** [link](https://example.com/a)\n\n1. one\n2. two\n\n|a|b|\n|-|-|\n|1|2|"
    assert split_passages(body) == [
        ("", "Intro."),
        ("Costs", "Bold link (https://example.com/a)\n1. one\n2. two\na | b\n1 | 2"),
    ]


def test_html_from_another_help_centre_is_read_as_text():
    assert split_passages("<p>Tea &amp; cups</p><script>x()</script><p>Two</p>") == [("", "Tea & cups\nTwo")]


def test_a_long_section_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"Sentence number {number} costs $1.50." for number in range(100))
    passages = [passage.text for passage in split_passages(text)]
    assert " ".join(passages) == text
    assert all(len(passage) <= PASSAGE_LENGTH and passage.endswith("$1.50.") for passage in passages)


@given(st.text(" .!\n。a1好"))
def test_sentences_join_up_to_the_text(text):
    assert "".join(split_sentences(text)) == text


@pytest.mark.parametrize(
    "body",
    [
        "[x](javascript:alert(1))",
        '<a href="JaVaScRiPt:alert(1)">x</a>',
        "![x](https://example.com/pixel.png)",
        '<img src="https://example.com/pixel.png" onerror="alert(1)">',
        "<script>alert(1)</script><iframe src='https://example.com'></iframe>",
    ],
)
def test_a_page_has_nothing_that_runs_or_loads(body):
    assert not [part for part in ("href=", "src=", "<script", "onerror") if part in as_html(body)]
