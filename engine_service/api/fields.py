"""Reading request fields whose absence or range matters."""

from enum import IntEnum
from typing import Any, TypeVar

from google.protobuf.message import Message

from engine_service.api.refusals import bad_request

E = TypeVar("E", bound=IntEnum)


def optional(message: Message, field: str) -> Any:
    """The field's value, or None if it is unset."""
    return getattr(message, field) if message.HasField(field) else None


def known(kind: type[E], value: int, field: str) -> E | None:
    """An enum field's value, or None if it is unspecified. proto3 lets any number through."""
    try:
        return kind(value) if value else None
    except ValueError:
        raise bad_request(
            f"{value} is not a known value of {field}", field=field, value=value
        ) from None
