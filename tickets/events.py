"""Live updates. They may be lost on the way, so whoever listens also catches up from the database."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import Any

from channels.layers import get_channel_layer
from django.db import transaction

STAFF = "staff"

logger = logging.getLogger(__name__)
_loop: asyncio.AbstractEventLoop | None = None
_starting = threading.Lock()


def conversation_group(conversation_id: int) -> str:
    return f"conversation.{conversation_id}"


def use_loop(loop: asyncio.AbstractEventLoop) -> None:
    """Publish on the web server's loop, which the in-memory channel layer requires."""
    global _loop
    _loop = loop


def process_loop() -> asyncio.AbstractEventLoop:
    """The one loop on which this process publishes and keeps its timers."""
    global _loop
    with _starting:
        if _loop is None or _loop.is_closed():
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="events", daemon=True).start()
        return _loop


def publish(group: str, event: dict[str, Any]) -> None:
    """Send an event once the transaction in hand has committed. Consumers get it in their `relay` method."""

    def send() -> None:
        layer = get_channel_layer()
        assert layer is not None
        sending = layer.group_send(group, {"type": "relay", "event": event})
        asyncio.run_coroutine_threadsafe(sending, process_loop()).add_done_callback(_note_loss)

    transaction.on_commit(send)


def _note_loss(sent: Future[None]) -> None:
    if not sent.cancelled() and sent.exception():
        logger.warning("A live update was lost: %r", sent.exception())
