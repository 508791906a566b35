from django.urls import path

from console.chat import pages
from console.chat.calls import calls

app_name = "chat"
urlpatterns = [
    path("widget.js", pages.widget, name="widget"),
    path("chat/", pages.page, name="page"),
    path("chat/api/", calls.urls),
    path("chat/attachments/<uuid:key>", pages.attachment, name="attachment"),
]
