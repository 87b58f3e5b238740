"""The kernels of a rollout: one game, played with the cube, and with its luck taken out.

Each turn finds the best play of all 21 rolls. That one piece of work gives the cube decision and
the roll's luck: its evaluation less the average roll's. Luck averages zero however wrong the nets
are, so subtracting it narrows the spread of results and adds no bias.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.cubeful import (
    EQUITY,
    EVALUATION_SIZE,
    Evaluation,
    Stakes,
    decide_cube,
    slot,
)
from rollwright_core.ai.backgammon.evaluator import CONTACT, FINISHED, OUTCOMES, WIN, stage_of
from rollwright_core.ai.backgammon.gammon_prices import PRICE_BYTE
from rollwright_core.ai.backgammon.lookahead import (
    Workspace,
    average_rolls,
    back_up,
    judge_boards,
    judge_plays,
    judge_rolls,
    look_ahead,
)
from rollwright_core.ai.backgammon.replies import CONTACT_WORK, Values, best_of, new_boards
from rollwright_core.ai.backgammon.rolls import DICE, ROLLS
from rollwright_core.ai.backgammon.two_sided import is_short
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import OPPONENT, Board, copy_board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS

_SHORTLIST = 4
_MARGINS = np.array([0.05, 0.02])
"""How far behind the best a play may be, and still get a first and a second turn of lookahead."""
_SCOUTED_TURNS = 8
"""So near the truncation, the plays that the scout misses are too few to add up."""
_SETTLED = 0.999
"""A race ends early when one outcome is this likely."""


class Cubes(NamedTuple):
    """The `Stakes` of every cube that a game can come to, in the order of `cube_index`."""

    payoffs: NDArray[np.float64]
    may_double: NDArray[np.bool_]
    owners: NDArray[np.int64]
    beavers: NDArray[np.bool_]
    serials: NDArray[np.int64]
    scales: Values
    """What an equity of 1 at that cube is worth at the first."""
    offsets: Values
    """What an equity of 0 there is worth to player 0 at the first: in a match, seldom nothing."""
    prices: NDArray[np.uint8]
    """Of each player's gammons."""


class Start(NamedTuple):
    """Where a trial begins: `player` is about to roll."""

    board: Board
    player: int
    doubles: int
    """How often the cube has been turned since the position. The opponent has taken it, if so."""
    may_double: bool
    """False if they have just decided not to."""


class TrialBuffers(NamedTuple):
    board: Board
    evaluation: Evaluation
    """One row, like `board`."""
    evaluations: Evaluation
    replies: Board
    shortlist: Board
    values: Values


def new_trial_buffers() -> TrialBuffers:
    return TrialBuffers(
        board=new_boards(1),
        evaluation=np.empty((1, EVALUATION_SIZE)),
        evaluations=np.empty((MAX_PLAYS, EVALUATION_SIZE)),
        replies=new_boards(ROLLS),
        shortlist=new_boards(_SHORTLIST),
        values=np.empty(_SHORTLIST),
    )


@kernel
def cube_index(doubles: int, owner: int) -> int:
    return slot(doubles, owner) - EQUITY


@kernel
def _stakes_at(cubes: Cubes, at: int) -> Stakes:
    payoffs, may_double = cubes.payoffs[at], cubes.may_double[at]
    return Stakes(payoffs, may_double, cubes.owners[at], cubes.beavers[at], cubes.serials[at])


@kernel
def add_to_result(
    result: Values, sign: float, evaluation: Evaluation, player: int, scale: float
) -> None:
    """Add the player's evaluation to a result that is player 0's."""
    for outcome in range(OUTCOMES):
        result[outcome] += sign * evaluation[OUTCOMES - 1 - outcome if player else outcome]
    result[EQUITY] += sign * (1 - 2 * player) * scale * evaluation[EQUITY]


@kernel
def _play_by_search(
    workspace: Workspace, buffers: TrialBuffers, stakes: Stakes, player: int, roll: int, depth: int
) -> int:
    """Make the roll's best play on `buffers.board`, up to two turns ahead. Return the work."""
    board, evaluation, evaluations = buffers.board[0], buffers.evaluation, buffers.evaluations
    count = judge_plays(workspace, stakes, player, board, DICE[roll, 0], DICE[roll, 1], evaluations)
    equities, values = workspace.buffers.values[:count], buffers.values[:count]
    for index in range(count):
        equities[index] = evaluations[index, EQUITY]
    for rank in range(len(values)):
        best = best_of(equities)
        copy_board(workspace.buffers.boards[best], buffers.shortlist[rank])
        values[rank], equities[best] = equities[best], -np.inf

    work = CONTACT_WORK * count
    for deeper in range(depth):
        least, close = values[best_of(values)] - _MARGINS[deeper], 0
        for value in values:
            close += value >= least
        for rank in range(len(values) if close > 1 else 0):
            after = buffers.shortlist[rank : rank + 1]
            if values[rank] < least:
                values[rank] = -np.inf
                continue
            if deeper and stage_of(after[0]) != FINISHED:
                line = judge_rolls(workspace, stakes, 1 - player, after[0])
                for each in range(ROLLS):
                    copy_board(workspace.replies[line, each], buffers.replies[each])
                work += look_ahead(workspace, stakes, player, buffers.replies, evaluations)
                back_up(stakes, player, evaluations[:ROLLS])
                average_rolls(evaluations, evaluation[0])
            else:
                work += look_ahead(workspace, stakes, 1 - player, after, evaluation)
            back_up(stakes, 1 - player, evaluation)
            values[rank] = evaluation[0, EQUITY]
    copy_board(buffers.shortlist[best_of(values)], board)
    return work


@kernel
def play_trial(
    workspace: Workspace,
    buffers: TrialBuffers,
    cubes: Cubes,
    start: Start,
    rolls: NDArray[np.int64],
    depths: NDArray[np.int64],
    result: Values,
) -> tuple[int, int, int]:
    """Play on `buffers.board`, and take each roll's luck from `result`, which is player 0's.

    Returns the work, as `look_ahead` counts it, the cube's index and the player on roll. Their
    evaluation is left in `buffers.evaluation`, and is not yet in the result.
    """
    board, evaluation = buffers.board[0], buffers.evaluation[0]
    copy_board(start.board, board)
    _, player, doubles, may_double = start
    at, turn, work = cube_index(doubles, 1 - player), 0, 0
    while True:
        board[PRICE_BYTE] = cubes.prices[at, player]
        board[OPPONENT + PRICE_BYTE] = cubes.prices[at, 1 - player]
        stakes, stage = _stakes_at(cubes, at), stage_of(board)
        last = stage == FINISHED or turn == len(rolls) or is_short(board)
        if last:
            judge_boards(workspace, stakes, player, buffers.board, buffers.evaluation)
        else:
            work += look_ahead(workspace, stakes, player, buffers.board, buffers.evaluation)
        undoubled = evaluation[EQUITY]
        if may_double:
            decide_cube(stakes, player, evaluation)
        doubled = evaluation[EQUITY] > undoubled
        dropped = doubled and evaluation[EQUITY] >= stakes.payoffs[player, 0, WIN]
        settled = stage != CONTACT and evaluation[best_of(evaluation[:OUTCOMES])] > _SETTLED
        if last or dropped or settled:
            return work, at, player
        if doubled:
            # The turn starts again, since its plays are now for other stakes.
            beaver, take = evaluation[slot(2, 1 - player)], evaluation[slot(1, 1 - player)]
            doubles, may_double = doubles + (2 if stakes.beavers and beaver < take else 1), False
            at = cube_index(doubles, 1 - player)
            continue

        line, roll = judge_rolls(workspace, stakes, player, board), rolls[turn]
        add_to_result(result, 1.0, evaluation, player, cubes.scales[at])
        add_to_result(result, -1.0, workspace.evaluations[line, roll], player, cubes.scales[at])
        # No play is chosen for a future that the truncation would not credit it with.
        left = len(rolls) - 1 - turn
        depth = min(depths[turn], left)
        if depth or left >= _SCOUTED_TURNS:
            work += _play_by_search(workspace, buffers, stakes, player, roll, depth)
        else:
            copy_board(workspace.replies[line, roll], board)
        player, may_double, turn = 1 - player, True, turn + 1
