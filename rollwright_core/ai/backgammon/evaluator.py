"""The chances of each outcome of a board, with no lookahead and no cube.

The side at offset 0 is about to roll, and chances are that side's. They run from losing a
backgammon to winning one, so the other side's are the same six reversed. Plakoto has no
backgammons, and their two places each hold half the chance of a draw.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import bearoff_chances
from rollwright_core.ai.backgammon.marks import MARK_BYTE, NO_TRIPLES, PINS, SAME_DIRECTION
from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.nets.quantised import QuantisedNet, forward_quantised
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.masks import highest
from rollwright_core.compiling.substitution import by_address
from rollwright_core.games.backgammon import plakoto
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_with
from rollwright_core.games.backgammon.hitless import HEAD
from rollwright_core.games.backgammon.kernels import win_size
from rollwright_core.games.backgammon.points import BAR, OFF

OUTCOMES = 6
LOSE_BACKGAMMON, LOSE_GAMMON, LOSE, WIN, WIN_GAMMON, WIN_BACKGAMMON = range(OUTCOMES)
POINTS_WON = np.array([-3, -2, -1, 1, 2, 3], np.float64)

FINISHED, BEAROFF, RACE, CONTACT = range(4)

address_of_writer, _write = by_address(None, np.empty(0, np.uint8), np.empty(0, np.float32))


class Evaluator(NamedTuple):
    """One game's nets and kernels, with room to work in: one thread may use it at a time."""

    contact: QuantisedNet
    scout: QuantisedNet
    """A small net for contact, which picks the plays worth a proper look."""
    race: QuantisedNet
    bearoff: Floats
    list_plays: int
    """With the next two, the address of one of the game's own kernels."""
    write_quick: int
    write_tactics: int
    inputs: Floats
    outputs: Floats
    waiting: NDArray[np.int64]


@kernel
def stage_of(board: Board) -> int:
    mine, theirs = points_with(board, 0, 1), points_with(board, OPPONENT, 1)
    mark = board[MARK_BYTE]
    if mark & PINS and plakoto.pinned(board, 0) | plakoto.pinned(board, OPPONENT):
        return FINISHED if plakoto.win_size(board, OPPONENT) else CONTACT
    if theirs <= 1 << OFF:
        return FINISHED
    if mine | theirs < 1 << 7:
        return BEAROFF
    if mark & SAME_DIRECTION:
        # Each side's second half is the other's first.
        return CONTACT if mine | theirs >= 1 << 13 else RACE
    return CONTACT if highest(mine) + highest(theirs) > BAR else RACE


@kernel
def _size_of_loss(board: Board) -> int:
    """What the side that has just moved has won, as the game's `win_size` has it."""
    if board[MARK_BYTE] & PINS:
        return plakoto.win_size(board, OPPONENT)
    return min(win_size(board, OPPONENT), 2 if board[MARK_BYTE] & NO_TRIPLES else 3)


@kernel
def look_up(table: Floats, board: Board, chances: Floats) -> None:
    """The chances of a board that needs no net."""
    for outcome in range(OUTCOMES):
        chances[outcome] = 0
    size = _size_of_loss(board)
    if size == plakoto.DRAWN:
        chances[LOSE_BACKGAMMON] = chances[WIN_BACKGAMMON] = 0.5
    elif size:
        chances[WIN - size] = 1
    else:
        win, gammon, gammoned = bearoff_chances(table, board)
        chances[WIN], chances[WIN_GAMMON] = win - gammon, gammon
        chances[LOSE], chances[LOSE_GAMMON] = 1 - win - gammoned, gammoned


@kernel
def keep_possible(board: Board, guessed: Floats, chances: Floats) -> None:
    for outcome in range(OUTCOMES):
        chances[outcome] = guessed[outcome]
    pins = board[MARK_BYTE] & PINS != 0
    if board[MARK_BYTE] & NO_TRIPLES:
        lost, won = chances[LOSE_BACKGAMMON], chances[WIN_BACKGAMMON]
        chances[LOSE_BACKGAMMON] = chances[WIN_BACKGAMMON] = 0
        if not pins:
            chances[LOSE_GAMMON] += lost
            chances[WIN_GAMMON] += won
        elif board[HEAD] and board[OPPONENT + HEAD]:
            chances[LOSE_BACKGAMMON] = chances[WIN_BACKGAMMON] = (lost + won) / 2
        else:
            chances[LOSE] += (lost + won) / 2
            chances[WIN] += (lost + won) / 2
    # On a board that was set up, a side may have borne off and still have a mother to lose.
    if board[OFF] and not (pins and board[HEAD]):
        chances[LOSE] += chances[LOSE_GAMMON] + chances[LOSE_BACKGAMMON]
        chances[LOSE_GAMMON] = chances[LOSE_BACKGAMMON] = 0
    if board[OPPONENT + OFF] and not (pins and board[OPPONENT + HEAD]):
        chances[WIN] += chances[WIN_GAMMON] + chances[WIN_BACKGAMMON]
        chances[WIN_GAMMON] = chances[WIN_BACKGAMMON] = 0


@kernel
def write_inputs(evaluator: Evaluator, board: Board, row: Floats) -> None:
    """All that the contact net reads."""
    _write(evaluator.write_quick, (board, row))
    _write(evaluator.write_tactics, (board, row))


@kernel
def evaluate(evaluator: Evaluator, contact: QuantisedNet, boards: Board, chances: Floats) -> None:
    """Fill a row of `chances` for each board. `contact` is the contact net or the scout."""
    inputs, outputs, waiting = evaluator.inputs, evaluator.outputs, evaluator.waiting
    races = False
    for wanted in range(CONTACT, BEAROFF, -1):
        net = evaluator.race if wanted == RACE else contact
        rows = 0
        for index in range(len(boards)):
            board = boards[index]
            stage = stage_of(board)
            races |= stage == RACE
            if stage == wanted:
                _write(evaluator.write_quick, (board, inputs[rows]))
                if net.widths[0] == inputs.shape[1]:
                    _write(evaluator.write_tactics, (board, inputs[rows]))
                waiting[rows] = index
                rows += 1
            elif stage < RACE and wanted == CONTACT:
                look_up(evaluator.bearoff, board, chances[index])
            if rows == len(waiting) or (rows and index == len(boards) - 1):
                forward_quantised(net, inputs, rows, outputs)
                for row in range(rows):
                    keep_possible(boards[waiting[row]], outputs[row], chances[waiting[row]])
                rows = 0
        if not races:
            break
