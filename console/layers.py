import asyncio
import time
from contextlib import suppress
from typing import Any

from channels.layers import InMemoryChannelLayer
from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError
from redis.connection import parse_url

EVERYONE = "processes"


class LocalChannelLayer(InMemoryChannelLayer):
    """The in-memory layer walks every channel on each send to drop what has expired. Once a second is enough."""

    cleaned_at = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self.cleaned_at > 1:
            self.cleaned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]


class SharedChannelLayer(LocalChannelLayer):
    """Groups are kept in each web process, which hears every event through one subscription to Redis.

    So sockets and long polls open and close without Redis, and go on, from the database, while it is away.
    """

    def __init__(self, url: str) -> None:
        super().__init__()
        number = parse_url(url).get("db", 0)  # type: ignore[no-untyped-call]
        # The other Redis layer times out after five idle seconds. Pub/sub itself ignores database numbers.
        self.redis = RedisPubSubChannelLayer(hosts=[url], prefix=f"handoff{number}")
        self.relaying: asyncio.Task[None] | None = None
        self.subscribed = asyncio.Event()

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await self.redis.group_send(EVERYONE, {"group": group, "message": message})

    async def group_add(self, group: str, channel: str) -> None:
        await super().group_add(group, channel)
        if self.relaying is None:
            self.relaying = asyncio.create_task(self._relay())
            with suppress(TimeoutError):
                await asyncio.wait_for(self.subscribed.wait(), 1)

    async def _relay(self) -> None:
        """Once subscribed, the Redis client subscribes again by itself whenever it has to reconnect."""
        while not self.subscribed.is_set():
            try:
                channel = await self.redis.new_channel()
                await self.redis.group_add(EVERYONE, channel)
                self.subscribed.set()
            except (RedisError, OSError):
                await self.redis.flush()
                await asyncio.sleep(1)
        while True:
            heard = await self.redis.receive(channel)
            await super().group_send(heard["group"], heard["message"])
