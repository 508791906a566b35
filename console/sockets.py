from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.urls import path, re_path

from console.chat.socket import ChatSocket


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


socket_routes: list[Any] = [
    path("ws/conversations/<int:conversation_id>", ChatSocket.as_asgi()),
    re_path("", NoSuchSocket.as_asgi()),
]
