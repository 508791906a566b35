"""The public page of an article, which citations link to."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from tickets.knowledge.markdown import as_html
from tickets.knowledge.models import live_articles
from tickets.shop.models import Shop


@require_safe
def article(request: HttpRequest, language: str, topic: str) -> HttpResponse:
    live = {one.language: one for one in live_articles().filter(topic=topic).defer("vectors", "passages")}
    shown = live.pop(language, None)
    if shown is None:  # A draft looks the same as an article that was never written.
        return render(request, "article.html", {"shop": Shop.load()}, status=404)
    body = mark_safe(as_html(shown.body))
    with translation.override(language):
        context = {"shop": Shop.load(), "article": shown, "body": body, "translations": live.values()}
        return render(request, "article.html", context)
