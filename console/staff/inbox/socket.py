"""The staff socket of a page that has a conversation open.

It listens where the customer's chat does, so a turn does no more work for being watched, and none when it is not.
Who else is looking is passed from socket to socket and never stored.
"""

import secrets
import time
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from console.staff.socket import StaffSocket
from tickets.events import conversation_group

MAX_FRAME = 200
TYPING_SECONDS = 1


class Signal(BaseModel):
    type: Literal["watch", "typing", "noting"]
    id: int = Field(ge=1, lt=2**63)


def viewers_group(conversation_id: int) -> str:
    return f"viewers.{conversation_id}"


class WatchingSocket(StaffSocket):
    watching = 0
    typed_at = 0.0

    async def connect(self) -> None:
        self.page = secrets.token_hex(8)
        await super().connect()

    async def disconnect(self, code: int) -> None:
        await super().disconnect(code)
        await self.leave()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        try:
            signal = Signal.model_validate_json((text_data or "")[:MAX_FRAME])
        except ValidationError:
            return
        if signal.type == "watch":
            await self.watch(signal.id)
        elif signal.id == self.watching and time.monotonic() - self.typed_at > TYPING_SECONDS:
            await self.typing(to_customer=signal.type == "typing")

    async def watch(self, conversation_id: int) -> None:
        """Pages repeat this with every heartbeat, and forget a viewer who has stopped."""
        if not (self.staff and await self.still_signed_in()):
            return
        arrived = conversation_id != self.watching
        if arrived:
            await self.leave()
        self.watching = conversation_id
        for group in (conversation_group(conversation_id), viewers_group(conversation_id)):
            await self.channel_layer.group_add(group, self.channel_name)
        await self.show("arrived" if arrived else "here")
        if arrived:  # Something may have been said between the page's drawing and now.
            await self.send_json({"type": "conversation", "id": conversation_id})

    async def leave(self) -> None:
        if self.watching:
            for group in (conversation_group(self.watching), viewers_group(self.watching)):
                await self.channel_layer.group_discard(group, self.channel_name)
            await self.show("left")
            self.watching = 0

    async def typing(self, *, to_customer: bool) -> None:
        self.typed_at = time.monotonic()
        if await self.still_signed_in():
            await self.show("typing")
            if to_customer:
                event = {"type": "typing", "author": "staff", "id": self.watching}
                await self.publish(conversation_group(self.watching), event)

    async def show(self, state: str) -> None:
        who = {"staff": self.staff.pk, "name": self.staff.name} if self.staff else {}
        event = {"type": "viewer", "id": self.watching, "page": self.page, "state": state} | who
        await self.publish(viewers_group(self.watching), event)

    async def publish(self, group: str, event: dict[str, Any]) -> None:
        await self.channel_layer.group_send(group, {"type": "relay", "event": event})

    async def relay(self, envelope: dict[str, Any]) -> None:
        event = envelope["event"]
        if event["type"] in ("stream", "progress") or event.get("page") == self.page:
            return
        if event["type"] == "message":
            event = {"type": "conversation", "id": self.watching}
        await super().relay({"event": event})
        if self.staff and event.get("state") == "arrived" and event["id"] == self.watching:
            await self.show("here")
