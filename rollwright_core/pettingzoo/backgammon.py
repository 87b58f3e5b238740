"""The tables games' actions and arrays. docs/library.md has the layout."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.backgammon import board, plays, words
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.options import MAX_CUBE, MAX_MATCH_LENGTH
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Move, Side, State, Step, Variant
from rollwright_core.games.backgammon.step_graph import step_graph
from rollwright_core.games.backgammon.turns import turn_of
from rollwright_core.games.protocol import MoveKind, Phase, WinType
from rollwright_core.pettingzoo.encoding import Taken

_STEPS = 6 * BAR
_WORDS = [
    MoveKind[word]
    for word in ("PASS", "ROLL", "DOUBLE", "TAKE", "DROP", "BEAVER", "ACCEPT", "DECLINE")
]
_GAMES = [variant for variant in Variant if variant is not Variant.TAVLI]
_CHECKERS = board.CHECKERS[Variant.STANDARD]
_POINT_UNITS = np.array(
    [(n >= 1, n >= 2, n >= 3, max(n - 3, 0) / (_CHECKERS - 3), 0) for n in range(_CHECKERS + 1)]
)

_graph = lru_cache(maxsize=256)(step_graph)


class BackgammonEncoding:
    """See `rollwright_core.pettingzoo.encoding.Encoding`."""

    actions = _STEPS + len(_WORDS)

    def legal(self, state: State, taken: Taken) -> list[int]:
        if state.phase == Phase.MOVE:
            return list(_walk(state, taken)[1]) or [_STEPS + _WORDS.index(MoveKind.PASS)]
        return [_STEPS + _WORDS.index(move.kind) for move in GAME.legal_moves(state)]

    def move(self, state: State, taken: Taken) -> Move | None:
        if taken[0] >= _STEPS:
            return words.MOVES[_WORDS[taken[0] - _STEPS], state.player]
        steps, following = _walk(state, taken)
        return None if following else plays.play_of(state, steps)

    def observe(self, state: State, player: int, taken: Taken) -> NDArray[np.float32]:
        sides, dice = list(state.sides), list(state.dice) * (2 if len({*state.dice}) == 1 else 1)
        if taken:
            turn, mover = turn_of(state), state.on_roll
            for start, _, die, _ in _walk(state, taken)[0]:
                after = turn.after_step(sides[mover], sides[1 - mover], start, die)
                sides[mover], sides[1 - mover] = after
                dice.remove(die)
        seats, length = (player, 1 - player), state.rules.match_length
        rest = [
            *(dice.count(die) / 4 for die in range(1, 7)),
            state.on_roll == player,
            (state.cube_value.bit_length() - 1) / (MAX_CUBE.bit_length() - 1),
            *(state.cube_owner == seat for seat in seats),
            state.doubled,
            state.resignation.win_type / WinType.BACKGAMMON if state.resignation else 0,
            *(length and (length - state.scores[seat]) / MAX_MATCH_LENGTH for seat in seats),
            state.crawford_game,
            *(state.playing is variant for variant in _GAMES),
        ]
        return np.concatenate([*(_units(sides[seat]) for seat in seats), rest], dtype=np.float32)


def _walk(state: State, taken: Taken) -> tuple[tuple[Step, ...], dict[int, tuple[Step, int]]]:
    """The steps made, and for each action that may follow, its step and where that leads."""
    steps, nodes = _graph(state)

    def choices(node: int) -> dict[int, tuple[Step, int]]:
        pairs = ((steps[at], leads) for at, leads in zip(*nodes[node], strict=True))
        return {6 * (step.start - 1) + step.die - 1: (step, leads) for step, leads in pairs}

    made, following = [], choices(0)
    for action in taken:
        step, node = following[action]
        made.append(step)
        following = choices(node)
    return tuple(made), following


def _units(side: Side) -> NDArray[np.float64]:
    counts = board.counts(side)
    points = _POINT_UNITS[list(counts[1:BAR])]
    points[[point - 1 for point in board.pinned(side)], -1] = 1
    return np.append(points, (counts[BAR] / _CHECKERS, counts[OFF] / _CHECKERS))
