"""Changing what a product function does, from outside and in this process only."""

import functools
import pkgutil
import sys
from collections.abc import Callable
from typing import Any


def wrap(path: str, wrapper: Callable[..., Any]) -> None:
    """Have `wrapper(original, …)` stand for a function or method, in every module that has imported it too."""
    home, _dot, name = path.rpartition(".")
    owner = pkgutil.resolve_name(home)
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    product = [each for key, each in sys.modules.items() if key.startswith(("agents.", "console.", "tickets."))]
    for holder in (owner, *product):
        if vars(holder).get(name) is original:
            setattr(holder, name, wrapped)
