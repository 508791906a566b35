from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from console.admin.audited import SettingAdmin
from console.admin.base import RecordAdmin
from tickets.models import BusinessHours, Holiday, SavedReply, Tag


@admin.register(BusinessHours)
class BusinessHoursAdmin(SettingAdmin[BusinessHours]):
    purpose = _("When staff answer, in the shop's time zone. With no hours set, the desk counts as always open.")
    list_display = ["weekday", "opens", "closes"]
    save_as = True


@admin.register(Holiday)
class HolidayAdmin(SettingAdmin[Holiday]):
    purpose = _("Days on which the desk does not open. Reply deadlines skip them.")
    list_display = ["date", "name"]


@admin.register(SavedReply)
class SavedReplyAdmin(RecordAdmin[SavedReply]):
    purpose = _("Staff insert these by typing / in a reply.")
    list_display = ["title", "text"]
    search_fields = ["title", "text", "text_zh"]


@admin.register(Tag)
class TagAdmin(RecordAdmin[Tag]):
    purpose = _("Staff make tags as they sort tickets. Rename or remove them here.")
    search_fields = ["name"]
