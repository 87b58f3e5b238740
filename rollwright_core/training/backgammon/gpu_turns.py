"""A turn of self-play on a GPU, which lists and judges all the plays of all the games at once."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import load_tables
from rollwright_core.ai.backgammon.evaluator import OUTCOMES, RACE, keep_possible, look_up, stage_of
from rollwright_core.ai.backgammon.lookahead import SCOUT_MARGIN
from rollwright_core.ai.backgammon.replies import MAX_SHORTLIST, worth_to_mover
from rollwright_core.ai.backgammon.rolls import DICE, ROLLS
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.net import Floats, Net, matrices
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.substitution import substituted
from rollwright_core.games.backgammon.bits import (
    BOARD_SIZE,
    OPPONENT,
    Board,
    copy_board,
    turn_board,
)
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, Plays, generate, make_play
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.batches import inputs_of, local_board, stages_of
from rollwright_core.training.backgammon.turns import (
    Taken,
    local_payoffs,
    write_payoffs,
)
from rollwright_core.training.learner import chances_from, signals_through
from rollwright_core.training.lockstep import Indexes, best_plays, group_plays

_BOARDS_AT_ONCE = 1 << 19
"""This bounds the memory that a net's layers take."""


@kernel
def _list_plays(start: int, stop: int, boards: Board, plays: Plays, counts: Indexes) -> None:
    for group in range(start, stop):
        # Neighbouring threads then have the same roll, and so run the same code.
        roll, game = group // len(boards), group % len(boards)
        counts[group] = generate(boards[game], DICE[roll, 0], DICE[roll, 1], plays[group])


@kernel
def _make_plays(
    start: int,
    stop: int,
    boards: Board,
    plays: Plays,
    bounds: Indexes,
    groups: Indexes,
    after: Board,
) -> None:
    board = local_board()
    for index in range(start, stop):
        group = groups[index]
        make_play(boards[group % len(boards)], plays[group, index - bounds[group]], board)
        turn_board(board, after[index])


@kernel
def _finish(
    start: int, stop: int, bearoff: Floats, boards: Board, chances: Floats, worths: Floats
) -> None:
    """`chances` holds the nets' guesses."""
    board, payoffs = local_board(), local_payoffs()
    for index in range(start, stop):
        copy_board(boards[index], board)
        if stage_of(board) >= RACE:
            keep_possible(board, chances[index], chances[index])
        else:
            look_up(bearoff, board, chances[index])
        write_payoffs(board, OPPONENT, payoffs)
        worths[index] = worth_to_mover(payoffs, chances[index])


@kernel
def _shortlist(
    start: int, stop: int, bounds: Indexes, worths: Floats, listed: NDArray[np.bool_]
) -> None:
    for group in range(start, stop):
        least = -np.inf
        for _ in range(MAX_SHORTLIST):
            best, most = -1, least
            for play in range(bounds[group], bounds[group + 1]):
                if worths[play] > most and not listed[play]:
                    best, most = play, worths[play]
            if best < 0:
                break
            listed[best] = True
            least = max(least, most - SCOUT_MARGIN)


@cache
def _bearoff_in(xp: Any) -> Any:
    return xp.asarray(load_tables()["bearoff"])


class GpuTurns:
    """See `rollwright_core.training.backgammon.turns.Turns`."""

    def __init__(self, device: Device, nets: dict[str, Net], variant: Variant) -> None:
        self.variant, self._device = variant, device
        self._nets = {name: net._replace(weights=net.weights.copy()) for name, net in nets.items()}
        self._bearoff = _bearoff_in(device.xp)

    def take(self, boards: Board, rolls: Indexes, slips: Floats, random: Any) -> Taken:
        device, xp, count = self._device, self._device.xp, len(boards)
        bounds, groups, after = self._all_plays(boards)
        rough = self._judge(after, scout=True)[1]
        listed = xp.zeros(len(after), np.bool_)
        device.run(_shortlist, ROLLS * count, bounds, rough, listed)
        shortlist = xp.flatnonzero(listed)
        chances, worths = self._judge(after.take(shortlist, axis=0))
        best = best_plays(device, xp.searchsorted(shortlist, bounds), worths)

        rolled = rolls * count + xp.arange(count)
        noise = slips[groups % count] * random.standard_normal(len(after), dtype=np.float32)
        right, slipped = shortlist[best[rolled]], best_plays(device, bounds, rough + noise)[rolled]
        chosen = xp.where(slips > 0, slipped, right)
        by_roll = chances.take(best, axis=0).reshape(ROLLS, count, OUTCOMES).swapaxes(0, 1)
        return Taken(by_roll, after.take(chosen, axis=0), rough[right] - rough[chosen])

    def chances(self, boards: Board) -> Floats:
        return self._judge(boards)[0]

    def _all_plays(self, boards: Board) -> tuple[Indexes, Indexes, Board]:
        """The groups, as `group_plays` gives them, and the board that each play leaves, turned."""
        device, xp, steps = self._device, self._device.xp, PARTS[self.variant].steps
        counts = xp.empty(ROLLS * len(boards), np.int64)
        plays = xp.empty((len(counts), MAX_PLAYS), np.int64)
        list_plays = substituted(_list_plays, generate=steps.generate)
        device.run(list_plays, len(counts), boards, plays, counts)
        bounds, groups = group_plays(device, counts)
        after = xp.empty((len(groups), BOARD_SIZE), np.uint8)
        make_plays = substituted(_make_plays, make_play=steps.make_play)
        device.run(make_plays, len(after), boards, plays, bounds, groups, after)
        return bounds, groups, after

    def _judge(self, boards: Board, scout: bool = False) -> tuple[Floats, Floats]:
        """Each board's chances, and its worth at its gammon prices to whoever has just moved."""
        device, kind = self._device, self._device.half if scout else np.float32
        races = device.xp.flatnonzero(stages_of(device, boards) == RACE)
        chances = self._guess("scout" if scout else "contact", boards, kind)
        chances[races] = self._guess("race", boards.take(races, axis=0), kind)
        worths = device.xp.empty(len(boards), np.float32)
        device.run(_finish, len(boards), self._bearoff, boards, chances, worths)
        return chances, worths

    def _guess(self, name: str, boards: Board, kind: Any) -> Floats:
        device, net = self._device, self._nets[name]
        layers = matrices(net._replace(weights=net.weights.astype(kind, copy=False)))
        chances: Floats = device.xp.empty((len(boards), OUTCOMES), np.float32)
        for first in range(0, len(boards), _BOARDS_AT_ONCE):
            some = boards[first : first + _BOARDS_AT_ONCE]
            inputs = inputs_of(device, self.variant, some, int(net.widths[0]), kind)
            logits = signals_through(device, layers, inputs, net.squared)[-1]
            chances[first : first + len(some)] = chances_from(
                device, logits[: len(some), :OUTCOMES]
            )
        return chances
