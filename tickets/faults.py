"""Naming an exception without quoting it. Its message may hold a customer's words, a row or a secret."""

import os
import traceback
from collections.abc import Iterator

# Where SQLite, PostgreSQL and HTTP clients say what went wrong, in a fixed vocabulary.
CODES = ("sqlite_errorname", "sqlstate", "status_code", "http_status")


def error_kind(error: BaseException) -> str:
    """Such as "OperationalError (SQLITE_FULL)"."""
    detail = next(filter(None, map(_safe_detail, causes(error))), "")
    return f"{type(error).__name__} ({detail})" if detail else type(error).__name__


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """An exception, and then each that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _safe_detail(error: BaseException) -> str:
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        return os.strerror(error.errno)
    if code := next(filter(None, (getattr(error, name, None) for name in CODES)), None):
        return str(code)
    # A message that stands word for word in the code that raised it quotes nobody.
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    message = error.args[0] if len(error.args) == 1 else None
    return message if frames and isinstance(message, str) and message in frames[-1].f_code.co_consts else ""
