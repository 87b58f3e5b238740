"""The kernels of the search: evaluations of boards, with no lookahead or with one turn of it.

Boards are turned for the player about to roll, as the evaluator takes them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.cube_net import CubeNet, find_terms, load_cube_net, ready_to_run
from rollwright_core.ai.backgammon.cubeful import (
    EVALUATION_SIZE,
    Evaluation,
    Stakes,
    decide_cube,
    fill_equities,
    fill_without_cube,
    turn_evaluation,
)
from rollwright_core.ai.backgammon.evaluator import (
    FINISHED,
    LOSE_GAMMON,
    OUTCOMES,
    RACE,
    WIN_GAMMON,
    Evaluator,
    look_up,
    stage_of,
)
from rollwright_core.ai.backgammon.replies import (
    PlayBuffers,
    expand,
    find_replies,
    new_boards,
    new_play_buffers,
)
from rollwright_core.ai.backgammon.rolls import ROLL_CHANCES, ROLLS
from rollwright_core.ai.backgammon.transpositions import evaluate_once, key_of
from rollwright_core.ai.nets.layers import TILE
from rollwright_core.ai.nets.net import Floats, Net, aligned
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import Board

SCOUT_MARGIN = 0.06
CACHE_SIZE = 1 << 15
ROLLS_CACHE_SIZE = 1 << 11
NEGLIGIBLE = 1e-4
"""In a race, a smaller chance from the net counts as none, so that settled results tie."""


class Workspace(NamedTuple):
    """All that a search reads and writes: one thread may use it at a time."""

    evaluator: Evaluator
    cube: CubeNet
    buffers: PlayBuffers
    chances: Floats
    roll_keys: NDArray[np.int64]
    """A cache of what `judge_rolls` finds: its lines are the rows of this and the next three."""
    replies: Board
    evaluations: Evaluation
    roll_work: NDArray[np.int64]
    keys: NDArray[np.int64]
    """A larger cache of their averages, in `cached`."""
    cached: Evaluation
    work: NDArray[np.int64]


def new_workspace(evaluator: Evaluator, cube: Net | None = None) -> Workspace:
    return Workspace(
        evaluator,
        ready_to_run(cube or load_cube_net()),
        new_play_buffers(),
        chances=aligned(ROLLS, OUTCOMES),
        roll_keys=np.zeros(ROLLS_CACHE_SIZE, np.int64),
        replies=new_boards(ROLLS_CACHE_SIZE, ROLLS),
        evaluations=np.zeros((ROLLS_CACHE_SIZE, ROLLS, EVALUATION_SIZE)),
        roll_work=np.zeros(ROLLS_CACHE_SIZE, np.int64),
        keys=np.zeros(CACHE_SIZE, np.int64),
        cached=np.zeros((CACHE_SIZE, EVALUATION_SIZE)),
        work=np.zeros(CACHE_SIZE, np.int64),
    )


@kernel
def _add_equities(
    workspace: Workspace,
    stakes: Stakes,
    player: int,
    boards: Board,
    chances: Floats,
    evaluations: Evaluation,
) -> None:
    for index in range(len(boards)):
        stage = stage_of(boards[index])
        total = 0.0
        for outcome in range(OUTCOMES):
            chance = chances[index, outcome]
            evaluations[index, outcome] = 0 if stage == RACE and chance < NEGLIGIBLE else chance
            total += evaluations[index, outcome]
        for outcome in range(OUTCOMES):
            evaluations[index, outcome] /= total
    live, cube = stakes.may_double[0, 0] or stakes.may_double[1, 0], workspace.cube
    for index in range(len(boards)):
        if live and index % TILE == 0:
            tile = boards[index : index + TILE]
            find_terms(cube, workspace.evaluator, tile, evaluations[index:])
        if live and stage_of(boards[index]) != FINISHED:
            fill_equities(stakes, player, cube.terms[index % TILE], evaluations[index])
        else:
            fill_without_cube(stakes, player, evaluations[index])


@kernel
def back_up(stakes: Stakes, player: int, evaluations: Evaluation) -> None:
    """Let `player` use the cube, and turn the evaluations for the player who has just moved."""
    for index in range(len(evaluations)):
        decide_cube(stakes, player, evaluations[index])
        turn_evaluation(evaluations[index])


@kernel
def judge_boards(
    workspace: Workspace, stakes: Stakes, player: int, boards: Board, evaluations: Evaluation
) -> None:
    """The player's evaluations with no lookahead, supposing that they do not double."""
    evaluate_once(workspace.evaluator, workspace.buffers.known, boards, workspace.buffers.chances)
    _add_equities(workspace, stakes, player, boards, workspace.buffers.chances, evaluations)


@kernel
def judge_plays(
    workspace: Workspace,
    stakes: Stakes,
    player: int,
    board: Board,
    die: int,
    other: int,
    evaluations: Evaluation,
) -> int:
    """List the roll's plays in the buffers, with the mover's evaluations, and count them."""
    count = expand(workspace.evaluator, workspace.buffers, board, die, other, np.int64(0).item())
    judge_boards(workspace, stakes, 1 - player, workspace.buffers.boards[:count], evaluations)
    back_up(stakes, 1 - player, evaluations[:count])
    return count


@kernel
def _key(stakes: Stakes, player: int, board: Board) -> int:
    return key_of(board, 2 * stakes.serial + player)


@kernel
def judge_rolls(workspace: Workspace, stakes: Stakes, player: int, board: Board) -> int:
    """Find the best reply with each roll, and the mover's evaluation of it.

    Returns the line of the workspace that holds them until the next search.
    """
    key = _key(stakes, player, board)
    line = key & ROLLS_CACHE_SIZE - 1
    if workspace.roll_keys[line] == key:
        return line
    payoffs = stakes.payoffs[player, 0]
    # While the cube can still be turned, gammons count even if they would not yet be paid.
    if payoffs[WIN_GAMMON] == 1 and payoffs[LOSE_GAMMON] == -1 and stakes.may_double[player, 0]:
        payoffs = stakes.payoffs[player, 1]
    margin = SCOUT_MARGIN * payoffs[OUTCOMES // 2]
    replies, chances = workspace.replies[line], workspace.chances
    workspace.roll_work[line] = find_replies(
        workspace.evaluator, workspace.buffers, board, payoffs, margin, replies, chances
    )
    _add_equities(workspace, stakes, 1 - player, replies, chances, workspace.evaluations[line])
    back_up(stakes, 1 - player, workspace.evaluations[line])
    workspace.roll_keys[line] = key
    return line


@kernel
def average_rolls(by_roll: Evaluation, average: Evaluation) -> None:
    for at in range(EVALUATION_SIZE):
        mean = 0.0
        for roll in range(ROLLS):
            mean += ROLL_CHANCES[roll] * by_roll[roll, at]
        average[at] = mean


@kernel
def look_ahead(
    workspace: Workspace, stakes: Stakes, player: int, boards: Board, evaluations: Evaluation
) -> int:
    """As `judge_boards`, but averaged over the player's best play of every roll.

    Returns the work as `find_replies` counts it, whatever the caches have saved.
    """
    work = 0
    for index in range(len(boards)):
        board = boards[index]
        if stage_of(board) == FINISHED:
            look_up(workspace.evaluator.bearoff, board, workspace.chances[0])
            finished = boards[index : index + 1]
            _add_equities(
                workspace, stakes, player, finished, workspace.chances, evaluations[index:]
            )
            continue
        key = _key(stakes, player, board)
        line = key & CACHE_SIZE - 1
        if workspace.keys[line] != key:
            rolls = judge_rolls(workspace, stakes, player, board)
            average_rolls(workspace.evaluations[rolls], workspace.cached[line])
            workspace.keys[line], workspace.work[line] = key, workspace.roll_work[rolls]
        work += workspace.work[line]
        for at in range(EVALUATION_SIZE):
            evaluations[index, at] = workspace.cached[line, at]
    return work
