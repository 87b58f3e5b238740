"""Checker plays as text: `24/18 13/11`, `bar/22*`, `6/off(2)`, `24/18*/13`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Step
from rollwright_core.games.errors import Reason, RuleError, quoted

_NAMES = ["off", *map(str, range(1, BAR)), "bar"]
_POINTS = {name: point for point in range(BAR + 1) for name in (str(point), f"{point:02}")}
_POINTS |= {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}

_POINT = r"(?:[0-9]+|bar|b|off|o)"
_PATH = re.compile(
    rf"({_POINT}(?: ?[/-] ?{_POINT}(?: ?\*)?)+)(?: ?\( ?([1-4]) ?\))?( ?\*)?(?:[ ,;]+|$|(?<=[*)]))"
)
_STOP = re.compile(rf"({_POINT}) ?(\*?)")
_LONGEST = 200


class Leg(NamedTuple):
    """A checker's way from one point that the player names to the next: one die or several."""

    start: int
    end: int
    die: int = 0
    """Set if the player said which."""
    starred: bool = False


def span(start: int, end: int) -> str:
    """`bar/22`, for a message."""
    return f"{_NAMES[start]}/{_NAMES[end]}"


def read(text: str) -> tuple[Leg, ...]:
    """The legs that the text names, in its order, whether or not they can be played."""
    words = " ".join(text.lower().split())
    legs = _read(words) if len(words) <= _LONGEST else ()
    if not legs:
        raise RuleError(
            Reason.INVALID_MOVE,
            f"{quoted(text)} is not a move: write a play such as 24/18 13/11, bar/22* or "
            "6/off(2), or a word such as pass or double",
            rule="unreadable",
            text=text,
        )
    return legs


@lru_cache(maxsize=4096)
def _read(words: str) -> tuple[Leg, ...]:
    legs: list[Leg] = []
    at = 0
    while at < len(words):
        path = _PATH.match(words, at)
        if not path:
            return ()
        at = path.end()
        stops = _STOP.findall(path[1] + (path[3] or ""))
        for name, _ in stops:
            if name not in _POINTS:
                raise RuleError(
                    Reason.INVALID_MOVE,
                    f"there is no point {quoted(name)}: they run from 1 to 24",
                    rule="no_point",
                    text=name,
                )
        legs += [
            Leg(_POINTS[start], _POINTS[end], starred=bool(star))
            for (start, _), (end, star) in pairwise(stops)
        ] * int(path[2] or 1)
    return tuple(legs)


def write(steps: Sequence[Step], *, every_stop: bool = False) -> str:
    """A play as players write it: rearmost checker first, and each checker's steps joined."""
    hits = {step.end for step in steps if step.hit}
    paths: list[list[int]] = []
    for start, end, _, _ in sorted(steps, reverse=True):
        for path in paths:
            if path[-1] == start:
                if not (every_stop or start in hits):
                    path.pop()
                path.append(end)
                break
        else:
            paths.append([start, end])

    parts = []
    for index, path in enumerate(paths):
        if paths.index(path) == index:
            part = _NAMES[path[0]]
            for stop in path[1:]:
                part += f"/{_NAMES[stop]}*" if stop in hits else f"/{_NAMES[stop]}"
                hits.discard(stop)
            times = paths.count(path)
            parts.append(part if times == 1 else f"{part}({times})")
    return " ".join(parts)


def other_stop(steps: Sequence[Step]) -> int:
    """Where a checker that plays two different dice would stop with them in the other order.

    With a blot there, `24/13` is ambiguous and needs `every_stop`. `OFF` if there is no such point.
    """
    if len(steps) != 2:
        return OFF
    second, first = sorted(steps)
    if first.end != second.start or first.die == second.die:
        return OFF
    return max(first.start - second.die, OFF)
