"""The kernels of the search: verdicts on boards, with no lookahead or with one turn of it.

Boards are turned for the player about to roll, as the evaluator takes them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.backgammon.cubeful import (
    CONTACT_EFFICIENCY,
    VERDICT_SIZE,
    Stakes,
    Verdict,
    decide_cube,
    fill_equities,
    turn_verdict,
)
from ai_worker.backgammon.evaluator import (
    CONTACT,
    FINISHED,
    OUTCOMES,
    RACE,
    Evaluator,
    evaluate,
    look_up,
    stage_of,
)
from ai_worker.backgammon.planes import checkers_left, pips
from ai_worker.backgammon.replies import Bench, find_replies, lay_out, new_bench, new_boards
from ai_worker.backgammon.rolls import ROLL_CHANCES, ROLLS
from ai_worker.nets.net import Floats, aligned
from engine_service.compiling.kernels import (
    kernel,
)
from engine_service.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board

SCOUT_MARGIN = 0.08
CACHE_SIZE = 1 << 15
NEGLIGIBLE = 1e-4
"""In a race, a smaller chance from the net counts as none, so that settled results tie."""


class Desk(NamedTuple):
    """All that a search reads and writes: one thread may use it at a time."""

    evaluator: Evaluator
    bench: Bench
    replies: Board
    chances: Floats
    verdicts: Verdict
    """Of the replies."""
    keys: NDArray[np.int64]
    cached: Verdict


def new_desk(evaluator: Evaluator) -> Desk:
    return Desk(
        evaluator,
        new_bench(),
        replies=new_boards(ROLLS),
        chances=aligned(ROLLS, OUTCOMES),
        verdicts=np.zeros((ROLLS, VERDICT_SIZE)),
        keys=np.zeros(CACHE_SIZE, np.int64),
        cached=np.zeros((CACHE_SIZE, VERDICT_SIZE)),
    )


@kernel
def _efficiency(board: Board, stage: int) -> float:
    """The cube is used less exactly when single rolls swing more, as a race nears its end."""
    if stage == CONTACT:
        return CONTACT_EFFICIENCY
    if stage == FINISHED or min(checkers_left(board, 0), checkers_left(board, OPPONENT)) <= 2:
        return 0.0
    return min(max(0.55 + 0.00125 * pips(board, 0), 0.6), 0.7)


@kernel
def _weigh(stakes: Stakes, player: int, boards: Board, chances: Floats, verdicts: Verdict) -> None:
    for index in range(len(boards)):
        stage = stage_of(boards[index])
        total = 0.0
        for outcome in range(OUTCOMES):
            chance = chances[index, outcome]
            verdicts[index, outcome] = 0 if stage == RACE and chance < NEGLIGIBLE else chance
            total += verdicts[index, outcome]
        for outcome in range(OUTCOMES):
            verdicts[index, outcome] /= total
        fill_equities(stakes, player, _efficiency(boards[index], stage), verdicts[index])


@kernel
def hand_back(stakes: Stakes, player: int, verdicts: Verdict) -> None:
    """Let `player` use the cube, and make the verdicts those of the player who has just moved."""
    for index in range(len(verdicts)):
        decide_cube(stakes, player, verdicts[index])
        turn_verdict(verdicts[index])


@kernel
def judge_boards(desk: Desk, stakes: Stakes, player: int, boards: Board, verdicts: Verdict) -> None:
    """The player's verdicts with no lookahead, supposing that they do not double."""
    evaluate(desk.evaluator, desk.evaluator.contact, boards, desk.bench.chances)
    _weigh(stakes, player, boards, desk.bench.chances, verdicts)


@kernel
def judge_plays(
    desk: Desk, stakes: Stakes, player: int, board: Board, die: int, other: int, verdicts: Verdict
) -> int:
    """Lay the roll's plays out on the bench, with the mover's verdicts, and count them."""
    count = lay_out(desk.bench, board, die, other)
    judge_boards(desk, stakes, 1 - player, desk.bench.boards[:count], verdicts)
    hand_back(stakes, 1 - player, verdicts[:count])
    return count


@kernel
def judge_rolls(desk: Desk, stakes: Stakes, player: int, board: Board) -> None:
    """Put on the desk the best reply with each roll, and the mover's verdict on it."""
    prizes = stakes.prizes[player, 0]
    # While the cube can still be turned, gammons count even if they would not yet be paid.
    if prizes[-1] == 1 and prizes[0] == -1 and stakes.may_double[player, 0]:
        prizes = stakes.prizes[player, 1]
    margin = SCOUT_MARGIN * prizes[OUTCOMES // 2]
    find_replies(desk.evaluator, desk.bench, board, prizes, margin, desk.replies, desk.chances)
    _weigh(stakes, 1 - player, desk.replies, desk.chances, desk.verdicts)
    hand_back(stakes, 1 - player, desk.verdicts)


@kernel
def _key(stakes: Stakes, player: int, board: Board) -> int:
    key = 2 * stakes.serial + player
    for at in range(BOARD_SIZE):
        key = (key ^ key >> 29) * 0x2545F4914F6CDD1D + board[at]
    return key


@kernel
def look_ahead(desk: Desk, stakes: Stakes, player: int, boards: Board, verdicts: Verdict) -> None:
    """As `judge_boards`, but averaged over the player's best play of every roll."""
    for index in range(len(boards)):
        board = boards[index]
        if stage_of(board) == FINISHED:
            look_up(desk.evaluator.bearoff, board, desk.chances[0])
            _weigh(stakes, player, boards[index : index + 1], desk.chances, verdicts[index:])
            continue
        key = _key(stakes, player, board)
        line = key & CACHE_SIZE - 1
        if desk.keys[line] != key:
            judge_rolls(desk, stakes, player, board)
            desk.keys[line] = key
            for at in range(VERDICT_SIZE):
                mean = 0.0
                for roll in range(ROLLS):
                    mean += ROLL_CHANCES[roll] * desk.verdicts[roll, at]
                desk.cached[line, at] = mean
        for at in range(VERDICT_SIZE):
            verdicts[index, at] = desk.cached[line, at]
