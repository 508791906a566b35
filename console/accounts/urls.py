from allauth.account import urls as allauth_urls
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from console.accounts import views

# Of allauth's pages, these alone exist: nobody signs up, and addresses come from invitations.
PAGES = {
    "account_login",
    "account_logout",
    "account_reauthenticate",
    "account_change_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

admin.site.unregister([Authenticator, EmailAddress])  # These would show an owner everyone's second factor.

urlpatterns = [
    path("", views.home, name="home"),
    path("staff/", views.home),
    path("setup/<secret>/", views.first_owner, name="first_owner"),
    path("staff/join/<secret>/", views.join, name="join"),
    path("staff/account/", include([page for page in allauth_urls.urlpatterns if page.name in PAGES])),
    path("staff/account/two-factor/", include("allauth.mfa.urls")),
    # The admin's own forms know nothing of throttling or second factors.
    path("admin/login/", RedirectView.as_view(pattern_name="account_login", query_string=True)),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
]
