from django.urls import path

from console.staff import navigation

app_name = "staff"
urlpatterns = [
    path("counts", navigation.counts, name="counts"),
    path("preferences", navigation.preferences, name="preferences"),
]
