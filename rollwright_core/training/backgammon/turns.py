"""A turn of self-play in each of many games. On a processor the engine's own search takes it."""

import pickle
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import OUTCOMES, WIN, Evaluator, evaluate
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.loading import build_evaluator
from rollwright_core.ai.backgammon.lookahead import SCOUT_MARGIN
from rollwright_core.ai.backgammon.marks import MARK_BYTE, PINS
from rollwright_core.ai.backgammon.replies import (
    PlayBuffers,
    expand,
    find_replies,
    new_boards,
    new_play_buffers,
    worth_to_mover,
)
from rollwright_core.ai.backgammon.rolls import DICE, ROLLS
from rollwright_core.ai.nets.net import Floats, Net
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array
from rollwright_core.games.backgammon.bits import OPPONENT, Board, copy_board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.lockstep import Indexes

local_payoffs = local_array(np.float64, OUTCOMES)


class Taken(NamedTuple):
    chances: Floats
    """By game and roll: those of the board that the best play leaves, turned."""
    boards: Board
    """After the play that was chosen, turned."""
    losses: Floats
    """What that play lost, by the scout."""


class Turns(Protocol):
    """It holds a copy of the nets."""

    variant: Variant

    def take(self, boards: Board, rolls: Indexes, slips: Floats, random: Any) -> Taken:
        """Play each game's roll, with noise of the size of its slip in each play's equity."""

    def chances(self, boards: Board) -> Floats: ...


@kernel
def write_payoffs(board: Board, side: int, payoffs: NDArray[np.float64]) -> None:
    """What each outcome is worth to a side, at the board's gammon prices."""
    for sign, winner in (1, side), (-1, OPPONENT - side):
        price, single = gammon_price(board, winner), WIN if sign > 0 else WIN - 1
        payoffs[single], payoffs[single + sign] = sign, sign * (1 + price)
        # In Plakoto the outer outcomes are a draw.
        paid = board[MARK_BYTE] & PINS == 0
        payoffs[single + 2 * sign] = paid * sign * (1 + price + min(price, 1.0))


@kernel
def _take_turns(
    evaluator: Evaluator,
    buffers: PlayBuffers,
    boards: Board,
    rolls: Indexes,
    slips: Floats,
    noise: Floats,
    replies: Board,
    taken: Taken,
) -> None:
    payoffs = local_payoffs()
    for game in range(len(boards)):
        board, roll = boards[game], rolls[game]
        write_payoffs(board, 0, payoffs)
        find_replies(evaluator, buffers, board, payoffs, SCOUT_MARGIN, replies, taken.chances[game])
        copy_board(replies[roll], taken.boards[game])
        if slips[game]:
            count = expand(evaluator, buffers, board, DICE[roll, 0], DICE[roll, 1], 0)
            evaluate(evaluator, evaluator.scout, buffers.boards[:count], buffers.chances)
            best = liked = chosen = -np.inf
            for play in range(count):
                worth = worth_to_mover(payoffs, buffers.chances[play])
                best = max(best, worth)
                if worth + slips[game] * noise[game + play] > liked:
                    liked, chosen = worth + slips[game] * noise[game + play], worth
                    copy_board(buffers.boards[play], taken.boards[game])
            taken.losses[game] = best - chosen


class ProcessorTurns:
    def __init__(self, nets: dict[str, Net], variant: Variant) -> None:
        self.variant = variant
        self._nets = {name: net._replace(weights=net.weights.copy()) for name, net in nets.items()}

    @cached_property
    def _search(self) -> tuple[Evaluator, PlayBuffers]:
        return build_evaluator(self._nets, self.variant), new_play_buffers()

    def __reduce__(self) -> tuple[Callable[[bytes], "ProcessorTurns"], tuple[bytes]]:
        return _received, (pickle.dumps((self._nets, self.variant)),)

    def take(self, boards: Board, rolls: Indexes, slips: Floats, random: Any) -> Taken:
        count = len(boards)
        chances = np.empty((count, ROLLS, OUTCOMES), np.float32)
        taken = Taken(chances, new_boards(count), np.zeros(count, np.float32))
        noise = random.standard_normal(count + MAX_PLAYS, dtype=np.float32)
        _take_turns(*self._search, boards, rolls, slips, noise, new_boards(ROLLS), taken)
        return taken

    def chances(self, boards: Board) -> Floats:
        evaluator, chances = self._search[0], np.empty((len(boards), OUTCOMES), np.float32)
        evaluate(evaluator, evaluator.contact, boards, chances)
        return chances


@lru_cache(maxsize=1)
def _received(nets: bytes) -> ProcessorTurns:
    """The actors that one process runs in a round share one evaluator."""
    return ProcessorTurns(*pickle.loads(nets))
