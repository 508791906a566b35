from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase, JsonResponse

DETAILS = {404: "There is no such call.", 405: "This call does not take that method.", 500: "Handoff had a fault."}


class ApiHandler(ASGIHandler):
    """Serves the API without the pages' middleware, each of which would cost a call two hops between threads."""

    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[object] = []
        self._template_response_middleware: list[object] = []
        self._exception_middleware: list[object] = []
        self._middleware_chain = convert_exception_to_response(self._get_response_async)  # type: ignore[attr-defined]

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response = await super().get_response_async(request)
        if response.status_code in DETAILS and "json" not in response.get("Content-Type", ""):
            allowed = {"Allow": response["Allow"]} if "Allow" in response else {}
            response = JsonResponse(
                {"detail": DETAILS[response.status_code]}, status=response.status_code, headers=allowed
            )
        response["X-Content-Type-Options"] = "nosniff"
        response["Cache-Control"] = "no-store"
        return response
