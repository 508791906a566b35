from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.sessions import SessionMiddlewareStack
from django.urls import path, re_path

from console.chat.socket import ChatSocket
from console.staff.inbox.socket import WatchingSocket


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


socket_routes: list[Any] = [
    path("ws/conversations/<int:conversation_id>", ChatSocket.as_asgi()),
    path("ws/staff", SessionMiddlewareStack(WatchingSocket.as_asgi())),
    re_path("", NoSuchSocket.as_asgi()),
]
