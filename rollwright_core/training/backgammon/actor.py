"""Self-play in any game of the family, which gives a target for every position that it meets."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import OUTCOMES, POINTS_WON, RACE
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES, ROLLS, roll_index
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.substitution import substituted
from rollwright_core.games.backgammon.bits import BOARD_SIZE, Board, turn_board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, Plays, generate, make_play
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.batches import BatchEvaluator, local_board, stages_of
from rollwright_core.training.backgammon.starts import starting_boards
from rollwright_core.training.lockstep import (
    TURNS,
    Indexes,
    Played,
    add_corrections,
    best_plays,
    group_plays,
)

MAX_TURNS = 300
SCOUT_MARGIN = 0.06
MAX_SHORTLIST = 5

# The nets must also judge what people play, and the bad plays that a search will try. So the
# choice of play has noise of one of these sizes, in equity.
_SLIPS = [0.0] * 21 + [0.04] * 6 + [0.12] * 4 + [0.6]
_BLUNDER = 0.1
"""What follows a play that loses more says nothing of the position before it."""
_THROWS = [roll_index(die, other) for die in range(1, 7) for other in range(1, 7)]


class Games(NamedTuple):
    boards: Board
    turns: Indexes


def new_games(device: Device, variant: Variant, count: int, seed: int) -> Games:
    xp = device.xp
    return Games(xp.asarray(starting_boards(variant, count, seed)), xp.zeros(count, np.int64))


@kernel
def _list_plays(start: int, stop: int, boards: Board, plays: Plays, counts: Indexes) -> None:
    for group in range(start, stop):
        # Neighbouring threads of a GPU then have the same roll, and so run the same code.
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


def _take_turn(
    device: Device, evaluator: BatchEvaluator, boards: Board, plays: Plays, random: Any
) -> tuple[Floats, Board, NDArray[np.bool_]]:
    """The chances averaged over the best play of every roll; the next boards; and no blunder."""
    xp, count, steps = device.xp, len(boards), PARTS[evaluator.variant].steps
    counts = xp.empty(ROLLS * count, np.int64)
    device.run(
        substituted(_list_plays, generate=steps.generate), len(counts), boards, plays, counts
    )
    bounds, groups = group_plays(device, counts)
    after = xp.empty((len(groups), BOARD_SIZE), np.uint8)
    make_plays = substituted(_make_plays, make_play=steps.make_play)
    device.run(make_plays, len(after), boards, plays, bounds, groups, after)

    rough = evaluator.judge(after, scout=True)[1]
    listed = xp.zeros(len(after), np.bool_)
    device.run(_shortlist, len(counts), bounds, rough, listed)
    shortlist = xp.flatnonzero(listed)
    chances, worths = evaluator.judge(after.take(shortlist, axis=0))
    best = best_plays(device, xp.searchsorted(shortlist, bounds), worths)
    by_roll = chances.take(best, axis=0).reshape(ROLLS, count, OUTCOMES)
    means = (xp.asarray(ROLL_CHANCES, np.float32)[:, None, None] * by_roll).sum(axis=0)

    rolled = xp.asarray(_THROWS)[random.integers(0, 36, count)] * count + xp.arange(count)
    slips = xp.asarray(_SLIPS, np.float32)[random.integers(0, len(_SLIPS), count)]
    noise = slips[groups % count] * random.standard_normal(len(after), dtype=np.float32)
    right, slipped = shortlist[best[rolled]], best_plays(device, bounds, rough + noise)[rolled]
    chosen = xp.where(slips > 0, slipped, right)
    return means[:, ::-1], after.take(chosen, axis=0), rough[right] - rough[chosen] < _BLUNDER


def play(
    device: Device, evaluator: BatchEvaluator, games: Games, td_lambda: float, seed: int
) -> Played:
    """Go on with each game for some turns. One ends where the bear-off table takes over."""
    xp, (boards, turns), count = device.xp, games, len(games.boards)
    random = xp.random.default_rng(seed)
    starts = xp.asarray(starting_boards(evaluator.variant, count // 4 + 16, seed))
    starts = starts[stages_of(device, starts) >= RACE]
    plays = xp.empty((ROLLS * count, MAX_PLAYS), np.int64)
    positions = xp.empty((TURNS, count, BOARD_SIZE), np.uint8)
    targets = xp.empty((TURNS, count, OUTCOMES), np.float32)
    traces = xp.zeros((TURNS, count), np.float32)
    ended = 0
    for turn in range(TURNS):
        over = (stages_of(device, boards) < RACE) | (turns >= MAX_TURNS)
        fresh = starts.take(random.integers(0, len(starts), count), axis=0)
        positions[turn], turns = (
            xp.where(over[:, None], fresh, boards),
            xp.where(over, 0, turns + 1),
        )
        traces[turn - 1] *= ~over
        ended += over.sum()
        targets[turn], boards, sound = _take_turn(device, evaluator, positions[turn], plays, random)
        traces[turn] = td_lambda * sound

    positions = positions.reshape(-1, BOARD_SIZE)
    guesses = evaluator.judge(positions)[0].reshape(targets.shape)
    error = abs(((targets - guesses) * xp.asarray(POINTS_WON)).sum(axis=2)).mean()
    add_corrections(targets, guesses, traces, slice(None, None, -1))
    targets = targets.reshape(-1, OUTCOMES)
    return Played(Games(boards, turns), positions, targets, float(error), int(ended))
