"""Links for use outside a page. Their host never comes from a request, whose sender chooses it."""

from django.conf import settings


def note_local_port(port: int) -> None:
    """Without HANDOFF_URL, this is how workers and commands learn where the desk is."""
    (settings.DATA_DIR / "port").write_text(str(port))


def full_link(path: str) -> str:
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    noted = settings.DATA_DIR / "port"
    return f"http://127.0.0.1:{noted.read_text() if noted.exists() else 8000}{path}"
