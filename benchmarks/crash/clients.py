"""The public API and the chat's socket, used as the manual says: what goes unanswered is sent again, unchanged."""

import asyncio
import json
import random
from collections.abc import Callable
from typing import NamedTuple

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.crash.journal import Journal, Json

PAUSE = 1


class Surprise(Exception):
    pass


class Answer(NamedTuple):
    status: int
    body: Json
    retried: bool


class Api:
    """Each try goes to any of the web processes, as it would behind a load balancer."""

    def __init__(self, ports: list[int], token: str, journal: Journal) -> None:
        self.ports, self.journal, self.headers = ports, journal, {"Authorization": f"Bearer {token}"}
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=10)
        self.http = httpx.AsyncClient(headers=self.headers, timeout=30, limits=limits, trust_env=False)

    @property
    def host(self) -> str:
        return f"127.0.0.1:{random.choice(self.ports)}"

    async def answer(self, path: str, body: Json | None = None) -> Answer:
        retried = False
        while True:
            try:
                method = "GET" if body is None else "POST"
                response = await self.http.request(method, f"http://{self.host}/api/v1{path}", json=body)
                if response.status_code < 500 and response.status_code != 429:
                    return Answer(response.status_code, response.json(), retried)
            except httpx.TransportError:
                pass
            retried = True
            self.journal.counts["calls sent again"] += 1
            await asyncio.sleep(PAUSE)

    async def call(self, path: str, body: Json | None = None) -> Json:
        answer = await self.answer(path, body)
        if answer.status >= 400:
            raise Surprise(f"{path} answered {answer.status}: {answer.body}")
        return answer.body


class HttpChat:
    def __init__(self, api: Api, conversation: int) -> None:
        self.api, self.id, self.path = api, conversation, f"/conversations/{conversation}/messages"
        self.heard = api.journal.heard[conversation]

    @property
    def seen(self) -> int:
        return self.heard[-1]["seq"] if self.heard else 0

    async def send(self, body: Json) -> Json:
        return await self.api.call(self.path, body)

    async def hear(self, wanted: Callable[[Json], object]) -> Json:
        while not (message := next(filter(wanted, self.heard), None)):
            await self._listen()
        return message

    async def close(self) -> None:
        pass

    async def _listen(self) -> None:
        self.heard += (await self.api.call(f"{self.path}?after={self.seen}&wait=20"))["items"]


class SocketChat(HttpChat):
    socket: ClientConnection | None = None
    unacknowledged: Json | None = None

    async def send(self, body: Json) -> Json:
        self.unacknowledged = body
        await self._listen(send=True)
        message = await self.hear(lambda message: message["client_id"] == body["client_id"])
        self.unacknowledged = None
        return message

    async def close(self) -> None:
        if self.socket:
            socket, self.socket = self.socket, None
            await socket.close()

    async def _listen(self, *, send: bool = False) -> None:
        try:
            if not self.socket:
                url, send = f"ws://{self.api.host}/ws/conversations/{self.id}?after={self.seen}", True
                options = {"proxy": None, "ping_interval": None, "close_timeout": 1}
                self.socket = await connect(url, additional_headers=self.api.headers, **options)
                self.api.journal.counts["sockets opened"] += 1
            if send and self.unacknowledged:
                await self.socket.send(json.dumps(self.unacknowledged))
            event = json.loads(await self.socket.recv())
        except (OSError, WebSocketException):
            event = {"type": "error", "status": 503}
        if event["type"] == "message":
            self.heard.append({name: value for name, value in event.items() if name != "type"})
        elif event["type"] == "error":
            if event["status"] < 500:
                raise Surprise(f"The socket of conversation {self.id} answered {event}")
            await self.close()
            await asyncio.sleep(PAUSE)
