from collections.abc import Awaitable, Callable

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation
from django.utils.decorators import async_only_middleware

from tickets.models import Staff
from tickets.shop.models import Shop

View = Callable[[HttpRequest], Awaitable[HttpResponseBase]]


@async_only_middleware
def staff_locale(get_response: View) -> View:
    """Staff read pages in the language that they chose, with times in the shop's zone."""

    async def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith(("/staff/", "/admin/")):
            return await get_response(request)
        language, shop = await sync_to_async(_preferences)(request)
        with timezone.override(shop.zone):
            if language:
                translation.activate(language)
            return await get_response(request)

    return middleware


def _preferences(request: HttpRequest) -> tuple[str, Shop]:
    return request.user.language if isinstance(request.user, Staff) else "", Shop.load()
