"""Ways in which a rule says no. Each message names the cause and is fit to show to whoever asked."""

from collections.abc import Iterable
from itertools import islice

from pydantic import ValidationError


class Refusal(Exception):
    """What was asked cannot be done."""

    status = 422


class Forbidden(Refusal):
    """It can be done, but not by this person."""

    status = 403


class NotFound(Refusal):
    """There is no such thing, or it is someone else's; the two are never told apart."""

    status = 404


class Conflict(Refusal):
    """Someone else got there first."""

    status = 409


class TooFast(Refusal):
    status = 429


class Unavailable(Refusal):
    """The database or the disk failed. The same thing can be asked again later."""

    status = 503


def name_faults(faults: Iterable[tuple[Iterable[object], str]]) -> str:
    """The first few things wrong with a body, each with its place in it."""
    named = ((".".join(map(str, place))[:80], why.removeprefix("Value error, ")) for place, why in islice(faults, 3))
    return "; ".join(f"{place}: {why}" if place else why for place, why in named)


def name_json_fault(why: str) -> str:
    """Pydantic's parser has a fixed limit on nesting, which it words for programmers."""
    return why.replace("recursion limit exceeded", "nested more than 200 levels deep")


def malformed(error: ValidationError) -> Refusal:
    return Refusal(name_faults((fault["loc"], name_json_fault(fault["msg"])) for fault in error.errors()))
