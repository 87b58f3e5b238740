"""A game's options from keyword arguments, checked as strictly as a message's fields are."""

from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.games.errors import Reason, RuleError, quoted

E = TypeVar("E", bound=Enum)

_fields = cache(get_type_hints)


def options_of(game: str, given: dict[str, object]) -> Any:
    options = CATALOGUE[game].options
    fields = _fields(options)
    for name in given:
        if name not in fields:
            message = f"{game} has no option {quoted(name)}: it has {', '.join(fields) or 'none'}"
            raise RuleError(Reason.INVALID_OPTIONS, message, field=name)
    return options(**{name: converted(name, value, fields[name]) for name, value in given.items()})


def converted(field: str, value: object, hint: Any) -> Any:
    """An enum's member may be given by name, and numbers as NumPy's."""
    for kind in get_args(hint) or (hint,):
        if isinstance(value, str) and isinstance(kind, type) and issubclass(kind, Enum):
            return member(field, value, kind)
    try:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=lambda v: v.tolist()), hint)
    except (msgspec.ValidationError, AttributeError) as error:
        why = error if isinstance(error, msgspec.ValidationError) else "it is of the wrong type"
        raise RuleError(Reason.INVALID_OPTIONS, f"{field}: {why}", field=field) from None


def member(field: str, name: str, kind: type[E]) -> E:
    if name.upper() not in kind.__members__:
        known = ", ".join(kind.__members__).lower()
        message = f"{field} is one of {known}, not {quoted(name)}"
        raise RuleError(Reason.INVALID_OPTIONS, message, field=field, value=name)
    return kind[name.upper()]
