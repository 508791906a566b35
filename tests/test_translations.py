import re
import shutil
import subprocess
import sys

from babel.messages.pofile import read_po

from tests.support.desk import ROOT
from tests.support.programs import require_program

CATALOGUE = "console/locale/zh_Hans/LC_MESSAGES/django.po"
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|\{\w+\}")


def test_every_string_has_a_chinese_translation_with_its_placeholders(tmp_path):
    require_program("xgettext", "gettext")
    for folder in ("agents", "console", "templates", "tickets"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "examples"))
    extract = [
        "-c",
        "from console.cli import main; main()",
        "makemessages",
        "-l",
        "zh_Hans",
        "--settings=console.settings",
    ]
    subprocess.run([sys.executable, *extract], cwd=tmp_path, check=True)

    with (tmp_path / CATALOGUE).open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    pairs = [(m.id[-1], m.string[0], m.fuzzy) if m.pluralizable else (m.id, m.string, m.fuzzy) for m in messages]
    assert len(pairs) > 500
    assert [english for english, chinese, fuzzy in pairs if fuzzy or not chinese] == []
    assert [
        english
        for english, chinese, _ in pairs
        if set(PLACEHOLDER.findall(english)) != set(PLACEHOLDER.findall(chinese))
    ] == []


def test_no_template_has_english_words_outside_a_translation_tag():
    unshown = (
        r"\{% comment.*?endcomment %\}|\{#.*?#\}|\{% blocktrans.*?endblocktrans\w* %\}"
        r"|\{% block \w*class\w* %\}.*?%\}|<(pre|code|kbd|svg)\b.*?</\1>"
    )
    stray = {}
    for path in (ROOT / "templates").rglob("*.html"):
        source = re.sub(
            r"\{%.*?%\}|\{\{.*?\}\}", " ", re.sub(unshown, " ", path.read_text(), flags=re.DOTALL), flags=re.DOTALL
        )
        labels = re.findall(r'\b(?:aria-label|placeholder|title|alt)="([^"]*)"', source)
        shown = re.sub(r"""<(?:"[^"]*"|'[^']*'|[^>"'])*>|&\w+;""", " ", source) + " ".join(labels)
        if words := set(re.findall(r"\b[A-Za-z][a-z]{2,}\b", shown)) - {"Handoff", "Shopify", "Stripe"}:
            stray[str(path.relative_to(ROOT))] = words
    assert stray == {}
