import secrets
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models, transaction
from django.db.models import Case, Value, When
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tickets import jobs
from tickets.knowledge.markdown import split_passages
from tickets.models import Conversation
from tickets.models.job import Lane
from tickets.shop.models import Shop

EMBED = "embed_articles"
MAX_BODY = 100_000


def new_stamp() -> int:
    return secrets.randbits(31)


def topic_named(name: str) -> str:
    return slugify(name, allow_unicode=True)[:200]


class Article(models.Model):
    class State(models.TextChoices):
        LIVE = "live", pgettext_lazy("article", "Live")
        DRAFT = "draft", pgettext_lazy("article", "Draft")
        SCHEDULED = "scheduled", pgettext_lazy("article", "Scheduled")
        EXPIRED = "expired", pgettext_lazy("article", "Expired")

    title = models.CharField(_("title"), max_length=200)
    body = models.TextField(
        _("text"),
        validators=[MaxLengthValidator(MAX_BODY)],
        help_text=_("Markdown. The assistant quotes one section, so give each question a “## heading” of its own."),
    )
    questions = models.TextField(
        _("also asked as"),
        blank=True,
        validators=[MaxLengthValidator(5000)],
        help_text=_("Other ways in which customers ask this, one on each line. They help search and are not shown."),
    )
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, default="en")
    topic = models.SlugField(
        _("topic"),
        max_length=200,
        allow_unicode=True,
        blank=True,
        help_text=_("Part of the article's address. Give its translation the same topic. If empty, the title is used."),
    )
    published = models.BooleanField(_("published"), default=True)
    valid_from = models.DateField(_("valid from"), null=True, blank=True)
    valid_until = models.DateField(
        _("valid until"), null=True, blank=True, help_text=_("After this day, questions about it go to a person.")
    )
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    # For search: [heading, text] pairs, and their vectors once a job has made them.
    passages = models.JSONField(default=list, editable=False)
    vectors = models.BinaryField(null=True, editable=False)
    # New with every change. The sum over all articles tells any process whether its index is still true.
    stamp = models.IntegerField(default=new_stamp, editable=False, db_index=True)

    class Meta:
        ordering = ["topic", "language"]
        verbose_name = _("article")
        verbose_name_plural = _("articles")
        constraints = [
            models.UniqueConstraint(
                fields=["topic", "language"],
                name="one_article_per_topic_and_language",
                violation_error_message=_("This topic already has an article in this language."),
            )
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.prepare()
        with transaction.atomic():
            super().save(*args, **kwargs)
            embed_soon()

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.language, self.topic])

    def clean(self) -> None:
        self.topic = self.topic or topic_named(self.title)
        if self.title and not self.topic:
            raise ValidationError({"topic": _("Give a topic, or a title with a letter in it.")})
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValidationError({"valid_until": _("The last day is before the first.")})

    def prepare(self) -> None:
        """Bring what is derived up to date, as `save` does. For bulk writes."""
        self.topic = self.topic or topic_named(self.title)
        self.passages, self.vectors, self.stamp = split_passages(self.body), None, new_stamp()


def state_today() -> Case:
    """An article's state, for a query. Both of its dates count as valid, in the shop's time zone."""
    today, state = Shop.load().today, Article.State
    return Case(
        When(published=False, then=Value(state.DRAFT)),
        When(valid_from__gt=today, then=Value(state.SCHEDULED)),
        When(valid_until__lt=today, then=Value(state.EXPIRED)),
        default=Value(state.LIVE),
    )


def live_articles() -> models.QuerySet[Article]:
    return Article.objects.alias(state=state_today()).filter(state=Article.State.LIVE)


def embed_soon() -> None:
    jobs.enqueue(EMBED, 0, Lane.SLOW)


class Gap(models.Model):
    """One thing that customers ask, in whatever words, and that no article answers."""

    expired_article = models.ForeignKey(
        Article, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("expired article")
    )

    class Meta:
        verbose_name = _("unanswered question")
        verbose_name_plural = _("unanswered questions")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Question(models.Model):
    """A customer's own words, which go when their conversation does."""

    gap = models.ForeignKey(Gap, models.CASCADE, related_name="questions")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    text = models.TextField()
    language = models.CharField(max_length=10, choices=settings.LANGUAGES)
    vector = models.BinaryField(null=True)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text[:80]
