from django.contrib import admin
from django.urls import include, path

from console.api import api
from console.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", api.urls),
    path("", include("console.chat.urls")),
    path("staff/", include("console.staff.urls")),
    path("admin/", admin.site.urls),
]
