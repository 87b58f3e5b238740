"""Games of Tandem that the evaluator plays against itself, and what they teach."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.tandem.choices import (
    HASTE,
    Choices,
    Turn,
    best_choice,
    judge_roll,
    make_play,
    new_choices,
)
from ai_worker.tandem.evaluator import DRAW, Evaluator, Numbers, plain_strength
from engine_service.compiling.kernels import (
    kernel,
)
from engine_service.games.tandem import kernels
from engine_service.games.tandem.board import board_of, starting_fences
from engine_service.games.tandem.kernels import MAX_PLAYS, SLOTS, Board, next_player

Positions = NDArray[np.int16]
"""Rows of the 16 slots, and then these."""
PLAYER, TURNS_LEFT, POSITION_SIZE = range(SLOTS, SLOTS + 3)

LONGEST_GAME = 600
NO_LIMIT = 30_000

# Noise on a move's log-odds. A little shows the net the moves that it almost makes; a careless
# seat shows it the lopsided games and cramped finish lines that come of playing people.
_CURIOUS, _CARELESS = 0.02, 0.3
_CARELESS_SHARE = 0.08
_RESIGNING_SHARE = 0.1
# Where both sides wait, no result ever corrects the net, and what it comes to believe there keeps
# them waiting. So a game that falls behind this pace, in turns saved a move, is hurried on; and one
# that still stands is broken off.
_PACE, _GRACE, _URGING, _DEADLOCK = 0.4, 15.0, 0.03, 60.0
_LIMITED_SHARE = 0.2
_LIMITS = (0.65, 1.7)
"""The range of turn limits, as multiples of the turns that all the fences would take alone."""


class Log(NamedTuple):
    """Each turn of a game."""

    positions: Positions
    """What the move left."""
    chosen: Numbers
    """The chances after the move that was made."""
    best: Numbers
    """The chances after the best move."""


class Lesson(NamedTuple):
    positions: Positions
    targets: Numbers
    surprise: float
    """The sum over positions of the squared gap between the evaluator and the target."""


class SelfPlay:
    def __init__(self, evaluator: Evaluator, random: np.random.Generator) -> None:
        self._evaluator = evaluator
        self._random = random
        self._choices = new_choices()
        chosen, best = np.zeros((2, LONGEST_GAME, DRAW))
        self._log = Log(np.zeros((LONGEST_GAME, POSITION_SIZE), np.int16), chosen, best)

    def game(self, players: int, carry: float) -> Lesson:
        """Play one game. `carry` is the share of each surprise that passes to the turn before."""
        random, board = self._random, board_of(starting_fences(players))
        player = int(random.integers(players))
        noise = np.where(random.random(4) < _CARELESS_SHARE, _CARELESS * random.random(4), _CURIOUS)
        seats, limit = players, NO_LIMIT
        while seats > 2 and random.random() < _RESIGNING_SHARE * (1 + 2 * (seats < players)):
            self._play(board, players, player, noise, int(random.integers(1, 40)), limit)
            leaver = next_player(board, players, int(random.integers(players)))
            board[4 * leaver : 4 * leaver + 4] = 0
            kernels.lay_out(board)
            player, seats = next_player(board, players, leaver), seats - 1
        if random.random() < _LIMITED_SHARE:
            alone = self._evaluator.lone[np.arange(SLOTS) >> 2, board[:SLOTS]].sum()
            limit = int(alone * random.uniform(*_LIMITS))
        turns = self._play(board, players, player, noise, LONGEST_GAME, limit)

        log = self._log
        positions, chosen, best = log.positions[:turns], log.chosen[:turns], log.best[:turns]
        targets = np.empty((turns - 1, DRAW))
        _fill_targets(chosen, best, carry, targets)
        surprise = float(np.square(targets - chosen[:-1]).sum())
        return Lesson(positions[:-1].copy(), targets, surprise)

    def _play(
        self, board: Board, players: int, player: int, noise: Numbers, turns: int, limit: int
    ) -> int:
        dice = self._random.integers(1, 7, turns)
        slips = self._random.gumbel(size=turns + MAX_PLAYS)
        turn = Turn(players, player, limit, may_pass=False)
        return _play(self._evaluator, self._choices, board, turn, dice, slips, noise, self._log)


@kernel
def _play(
    evaluator: Evaluator,
    choices: Choices,
    board: Board,
    turn: Turn,
    dice: NDArray[np.int64],
    slips: Numbers,
    noise: Numbers,
    log: Log,
) -> int:
    """Play until the game ends or stands still, or the dice end, and return the number of turns."""
    # With haste a net never finds out what patience is worth; but against a limit it must learn
    # the pace at which it will really play.
    calm = HASTE if turn.turns_left == NO_LIMIT else 0.0
    delay = 0.0
    for index in range(len(dice)):
        count = judge_roll(evaluator, board, turn, dice[index], choices)
        extra = _URGING * max(0.0, delay - _GRACE) - calm
        for choice in range(count):
            choices.scores[choice] += extra * plain_strength(choices.races[choice])
        best = best_choice(choices, count)
        for choice in range(count):
            choices.scores[choice] += noise[turn.player] * slips[index + choice]
        chosen = best_choice(choices, count)
        slot = kernels.slot_of(choices.plays[chosen])
        before = evaluator.lone[slot >> 2, board[slot]]
        make_play(board, choices.plays[chosen])
        delay = max(0.0, delay + _PACE - before + evaluator.lone[slot >> 2, board[slot]])
        following = next_player(board, turn.players, turn.player)
        turn = Turn(turn.players, following, turn.turns_left - 1, turn.may_pass)
        for slot in range(SLOTS):
            log.positions[index, slot] = board[slot]
        log.positions[index, PLAYER] = following
        log.positions[index, TURNS_LEFT] = turn.turns_left
        for seat in range(DRAW):
            log.chosen[index, seat] = choices.evaluations[chosen, seat]
            log.best[index, seat] = choices.evaluations[best, seat]
        if choices.final[chosen] or delay > _DEADLOCK:
            return index + 1
    return len(dice)


@kernel
def _fill_targets(chosen: Numbers, best: Numbers, carry: float, targets: Numbers) -> None:
    """TD(lambda) returns for the best moves, so that a slip is not blamed on the position."""
    for seat in range(DRAW):
        surprise = 0.0
        for index in range(len(targets) - 1, -1, -1):
            targets[index, seat] = best[index + 1, seat] + carry * surprise
            surprise = targets[index, seat] - chosen[index, seat]
