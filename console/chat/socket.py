"""The chat's WebSocket. Stored messages reach it once each and in order, whatever the channel layer drops."""

import asyncio
import json
import logging
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import DatabaseError
from django.utils.translation import gettext as _

from console.database import in_database
from tickets.conversations.inbound import Incoming, receive_message
from tickets.conversations.transcript import message_json, messages_after
from tickets.events import conversation_group
from tickets.models import Conversation
from tickets.shop.errors import Refusal
from tickets.tokens import find_token

HEARTBEAT_SECONDS = 20

logger = logging.getLogger(__name__)


class ChatSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        self.conversation_id: int = self.scope["url_route"]["kwargs"]["conversation_id"]
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        self.sent = int(after) if after.isdecimal() and len(after) < 10 else 0
        self.sending = asyncio.Lock()
        self.beating: asyncio.Task[None] | None = None
        last_seq = await in_database(self.last_seq_if_allowed)()
        if last_seq is None:
            await self.close()
            return
        self.sent = min(self.sent, last_seq)
        self.groups = [conversation_group(self.conversation_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        await self.catch_up()
        self.beating = asyncio.create_task(self.beat())

    async def disconnect(self, code: int) -> None:
        if self.beating:
            self.beating.cancel()

    async def dispatch(self, message: Any) -> None:
        # Channels would first hop to a thread to close old connections; `in_database` does that where it is needed.
        await getattr(self, message["type"].replace(".", "_"))(message)

    def last_seq_if_allowed(self) -> int | None:
        scheme, _space, secret = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1").partition(" ")
        if scheme.lower() != "bearer" or not find_token(secret):
            return None
        return Conversation.objects.filter(pk=self.conversation_id).values_list("last_seq", flat=True).first()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        incoming = None
        try:
            incoming = Incoming.read(text_data or bytes_data or "")
            message = await in_database(receive_message)(self.conversation_id, incoming)
        except Refusal as refusal:
            await self.refuse(str(refusal), refusal.status, incoming)
        except DatabaseError:
            logger.exception("Could not store a message for conversation %s", self.conversation_id)
            await self.refuse(_("Your message could not be saved. Please send it again."), 503, incoming)
        else:
            await self.relay({"event": {"type": "message"} | message_json(message)})

    async def refuse(self, detail: str, status: int, incoming: Incoming | None) -> None:
        client_id = incoming.client_id if incoming else None
        await self.push({"type": "error", "detail": detail, "status": status, "client_id": client_id})

    async def relay(self, envelope: dict[str, Any]) -> None:
        event = envelope["event"]
        if event["type"] != "message":
            await self.push(event)
            return
        async with self.sending:
            if event["seq"] == self.sent + 1:
                self.sent += 1
                await self.push(event)
        if event["seq"] > self.sent:
            await self.catch_up()

    async def catch_up(self) -> None:
        async with self.sending:
            while messages := await in_database(messages_after)(self.conversation_id, self.sent):
                for message in messages:
                    await self.push({"type": "message"} | message_json(message))
                self.sent = messages[-1].seq

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            try:
                last_seq = await in_database(self.last_seq_if_allowed)()
                if last_seq is None:
                    await self.close()
                    return
                if last_seq > self.sent:
                    await self.catch_up()
            except DatabaseError:
                continue
            await self.push({"type": "heartbeat", "seq": last_seq})

    async def push(self, event: dict[str, Any]) -> None:
        await self.send(json.dumps(event, ensure_ascii=False))
