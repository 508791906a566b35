"""Links for use outside a page. Their host never comes from a request, whose sender chooses it."""

from django.conf import settings

from tickets.models import Installation


def note_local_port(port: int) -> None:
    """Without HANDOFF_URL, this is how workers and commands learn where the desk is."""
    Installation.objects.update_or_create(pk=1, defaults={"port": port})


def full_link(path: str) -> str:
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    return f"http://127.0.0.1:{(Installation.objects.first() or Installation()).port}{path}"
