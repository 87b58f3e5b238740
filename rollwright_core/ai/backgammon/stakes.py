"""What each outcome of a game is worth, under its rules and at its score."""

from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.cubeful import CENTRED, Stakes
from rollwright_core.ai.backgammon.evaluator import LOSE, WIN, WIN_GAMMON
from rollwright_core.ai.backgammon.gammon_prices import price_byte
from rollwright_core.ai.backgammon.match_equity import (
    doubling_rights,
    games_of,
    match_chances,
    match_equities,
    points_at_stake,
)
from rollwright_core.games.backgammon.state import Rules, State

Terms = tuple[Rules, int, tuple[int, int], bool, int, int | None]
"""The rules, Tavli's rotation, the scores, if it is the Crawford game, the cube and its owner."""

_serials = count(1)


def stakes_of(state: State) -> Stakes:
    """Scaled so that a single game at the present cube is worth 1 to its winner."""
    return _stakes(*_terms(state))


def cubeless_payoffs(state: State) -> NDArray[np.float64]:
    """By player and outcome, scaled as in `stakes_of`. With no cube, there is no Jacoby rule."""
    if state.rules.jacoby:
        state = state._replace(cube_owner=0)
    return stakes_of(state).payoffs[:, 0]


def gammon_prices(state: State) -> tuple[int, ...]:
    """Each player's, as a board holds it. A live cube in the middle is expected to be turned."""
    return _gammon_prices(_terms(state))


def _terms(state: State) -> Terms:
    scores = state.scores_before if state.result else state.scores
    return (
        state.rules,
        state.rotation,
        scores,
        state.crawford_game,
        state.cube_value,
        state.cube_owner,
    )


@lru_cache(maxsize=4096)
def _gammon_prices(terms: Terms) -> tuple[int, ...]:
    stakes = _stakes(*terms)
    level = int(stakes.owner == CENTRED and (stakes.may_double[0, 0] or stakes.may_double[1, 0]))
    return tuple(
        price_byte(2 * (gammon - win) / (win - loss))
        for loss, win, gammon in stakes.payoffs[:, level, LOSE : WIN_GAMMON + 1].tolist()
    )


def worth_of_equity(state: State) -> float:
    """What an equity of 1 is worth: the cube's value in points, or in a match, match chances."""
    length = state.rules.match_length
    if not length:
        return state.cube_value
    scores = state.scores_before if state.result else state.scores
    points = points_at_stake(state.rules, state.playing, state.cube_value)[0]
    away = length - scores[0], length - scores[1]
    chances = match_chances(match_equities(state.rules, state.rotation + 1), points, away)
    return float(chances[WIN] - chances[LOSE]) / 2


@lru_cache(maxsize=4096)
def _stakes(
    rules: Rules,
    rotation: int,
    scores: tuple[int, int],
    crawford_game: bool,
    cube: int,
    owner: int | None,
) -> Stakes:
    points = points_at_stake(rules, games_of(rules)[rotation], cube)
    if rules.jacoby and owner is None:
        points[0] = cube * np.sign(points[0])
    length = rules.match_length
    away = (length - scores[0], length - scores[1]) if length else (0, 0)
    payoffs = match_chances(match_equities(rules, rotation + 1), points, away) if length else points
    win, loss = payoffs[0, WIN], payoffs[0, LOSE]
    payoffs = 2 * (payoffs - loss) / (win - loss) - 1
    return Stakes(
        payoffs=np.array([payoffs, -payoffs[:, ::-1]]),
        may_double=doubling_rights(rules, cube, away) & (not crawford_game),
        owner=CENTRED if owner is None else owner,
        beavers=rules.beavers and 4 * cube <= rules.cube_limit,
        serial=next(_serials),
    )
