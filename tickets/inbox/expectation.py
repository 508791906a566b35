"""What a customer who has been handed over can expect, in their language."""

from datetime import datetime, timedelta

from babel.dates import format_datetime, format_timedelta
from django.utils import timezone
from django.utils.translation import get_language, to_locale
from django.utils.translation import gettext as _

from tickets.inbox.assignment import staff_on_duty
from tickets.inbox.hours import DAY, Schedule
from tickets.mail import mail_is_set_up
from tickets.models import Conversation


def what_to_expect(conversation: Conversation) -> str:
    schedule, now = Schedule.load(), timezone.now()
    if not schedule.is_open(now):
        return _away(conversation, schedule.reply_due(now), schedule)
    if not staff_on_duty().exists():  # Today's hours say nothing, so count on the same time tomorrow.
        return _away(conversation, schedule.reply_due(now + DAY), schedule)
    due = schedule.reply_due(now)
    if due - now > schedule.reply_time:
        return _("A person will reply here by %(time)s.") % {"time": _spell_out(due, schedule)}
    wait = format_timedelta(schedule.reply_time, threshold=2, locale=to_locale(get_language()))
    return _("A person will reply here, usually within %(wait)s.") % {"wait": wait}


def _away(conversation: Conversation, due: datetime, schedule: Schedule) -> str:
    names = {"time": _spell_out(due, schedule)}
    if conversation.customer_id and mail_is_set_up():
        return _("Nobody is available right now. You can expect an answer by %(time)s, here or by email.") % names
    return _("Nobody is available right now. You can expect an answer here by %(time)s.") % names


def _spell_out(moment: datetime, schedule: Schedule) -> str:
    """Rounded up to a quarter of an hour, with its zone, since the customer may be in another."""
    moment += (datetime.fromtimestamp(0, moment.tzinfo) - moment) % timedelta(minutes=15)
    pattern = _("EEEE d MMMM, HH:mm (zzzz)")  # Translators: a CLDR date pattern.
    return format_datetime(moment, pattern, schedule.zone, to_locale(get_language()))
