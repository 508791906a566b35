import time

from channels.layers import InMemoryChannelLayer


class LocalChannelLayer(InMemoryChannelLayer):
    """The in-memory layer walks every channel on each send to drop what has expired. Once a second is enough."""

    cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self.cleaned_at > 1:
            self.cleaned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
