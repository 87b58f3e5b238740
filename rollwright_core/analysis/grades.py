"""Figures in words: how bad a move is, and what a cube's equities call for."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from rollwright_core.analysis.games import MEASURES
from rollwright_core.games.protocol import AnyGame
from rollwright_core.questions import Candidate, CubeEquities

PLACES = 9
"""Values that agree to this many places tie."""


class Grade(IntEnum):
    """Numbered as in the API."""

    UNCLEAR = 0
    """A rollout's trials are too few to tell."""
    GOOD = 1
    DOUBTFUL = 2
    ERROR = 3
    BLUNDER = 4


class CubeAction(IntEnum):
    """Numbered as in the API."""

    NO_DOUBLE = 1
    DOUBLE_TAKE = 2
    DOUBLE_PASS = 3
    TOO_GOOD = 4
    NO_DOUBLE_BEAVER = 5
    DOUBLE_BEAVER = 6


class MoveReason(NamedTuple):
    """One thing that tells two moves apart. As `Reason` in the API."""

    code: str
    facts: dict[str, str]
    text: str


class Graded(NamedTuple):
    """A candidate beside the best one."""

    candidate: Candidate
    loss: float
    grade: Grade
    reasons: tuple[MoveReason, ...] = ()
    standard_error: float | None = None
    """In a rollout, like the next."""
    trials: int = 0


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Those that tie keep their order."""
    return sorted(candidates, key=lambda candidate: -round(candidate.value, PLACES))


def graded(game: AnyGame, candidates: Sequence[Candidate]) -> list[Graded]:
    """Each one against the best of them."""
    best = max(candidate.value for candidate in candidates)
    result = []
    for candidate in candidates:
        loss = best - candidate.value
        loss = loss if round(loss, PLACES) else 0.0
        result.append(Graded(candidate, loss, _grade(game, loss)))
    return result


def grade_shown(game: AnyGame, least: float, most: float) -> Grade:
    """Of a loss that is known only to lie between these: no worse than it surely is."""
    grade = _grade(game, least)
    return Grade.UNCLEAR if grade == Grade.GOOD != _grade(game, most) else grade


def _grade(game: AnyGame, loss: float) -> Grade:
    return Grade(Grade.GOOD + sum(loss >= least for least in MEASURES[game.name].grades))


def proper_action(cube: CubeEquities) -> CubeAction:
    """The same from either player's figures."""
    doublers_side = 1 if cube.double_pass > 0 else -1
    beavered = cube.double_take if cube.double_beaver is None else cube.double_beaver
    no_double, passed, taken, beavered = (
        round(doublers_side * equity, PLACES)
        for equity in (cube.no_double, cube.double_pass, cube.double_take, beavered)
    )
    if beavered < min(taken, passed):
        return CubeAction.DOUBLE_BEAVER if beavered >= no_double else CubeAction.NO_DOUBLE_BEAVER
    if taken <= passed:
        return CubeAction.DOUBLE_TAKE if taken >= no_double else CubeAction.NO_DOUBLE
    return CubeAction.DOUBLE_PASS if passed >= no_double else CubeAction.TOO_GOOD
