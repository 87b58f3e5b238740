"""A caller's numbers, checked alike for the library and the API. None is one that was not given."""

from operator import index

from rollwright_core.games.errors import Reason, RuleError


def within(field: str, given: int | None, allowed: range, default: int) -> int:
    if given is None:
        return default
    if given not in allowed:
        low, high = allowed[0], allowed[-1]
        message = f"{field} must be {low} to {high}, not {given!r}"
        raise RuleError(
            Reason.INVALID_REQUEST, message, field=field, value=given, min=low, max=high
        )
    return index(given)


def at_least(field: str, given: int | None, least: int, default: int) -> int:
    if given is None:
        return default
    if given < least:
        message = f"{field} must be {least} or more, not {given}"
        raise RuleError(Reason.INVALID_REQUEST, message, field=field, value=given, min=least)
    return index(given)


def at_most(size: int, limit: int, sentence: str, /, **facts: object) -> None:
    """Refuse what is too large. The sentence has `{}` for the limit, and then any for `size`."""
    if size > limit:
        raise RuleError(Reason.TOO_LARGE, sentence.format(limit, size), limit=limit, **facts)
