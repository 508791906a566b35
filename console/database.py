"""Database work for async code."""

from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")

# A few long-lived threads keep their connections, where Django would start a thread and connect for each request.
POOL = ThreadPoolExecutor(4, thread_name_prefix="database")


def in_database(function: Callable[P, T]) -> Callable[P, Awaitable[T]]:
    return DatabaseSyncToAsync(function, thread_sensitive=False, executor=POOL)
