"""Backgammon self-play, which gives a target for every position that it meets.

A target starts as the average, over all rolls, of the net's view after the best play. To that is
added part of the correction found in the same way at the next position, and so on down the game:
a short rollout with the luck of the dice taken out.
"""

import numpy as np

from ai_worker.backgammon.evaluator import (
    OUTCOMES,
    POINTS_WON,
    RACE,
    Evaluator,
    evaluate,
    stage_of,
)
from ai_worker.backgammon.replies import (
    PlayBuffers,
    Values,
    best_of,
    expand,
    find_replies,
    judge,
    new_boards,
    new_play_buffers,
)
from ai_worker.backgammon.rolls import DICE, ROLL_CHANCES, ROLLS
from ai_worker.nets.net import Floats, aligned
from engine_service.compiling.kernels import (
    kernel,
)
from engine_service.games.backgammon.bits import OPPONENT, Board, copy_board
from engine_service.games.backgammon.points import BAR

MAX_TURNS = 250
SCOUT_MARGIN = 0.07

_STANDARD = [24] * 2 + [13] * 5 + [8] * 3 + [6] * 5
_NACKGAMMON = [24] * 2 + [23] * 2 + [13] * 4 + [8] * 3 + [6] * 4
_HYPERGAMMON = [24, 23, 22]


def starting_board(random: np.random.Generator) -> Board:
    """Mostly the usual start; otherwise a variant, a back game in the making, or any board."""
    board = new_boards()
    kind = random.choice(5, p=[0.68, 0.05, 0.05, 0.07, 0.15])
    for side in (0, OPPONENT):
        points = list((_STANDARD, _NACKGAMMON, _HYPERGAMMON, _STANDARD, [])[kind])
        if kind == 3 and (side or random.random() < 0.2):
            for checker in random.choice(range(2, 15), random.integers(1, 6), replace=False):
                points[checker] = int(random.integers(20, BAR))
        if kind == 4:
            free = np.setdiff1d(np.arange(1, BAR + 1), BAR - 1 - np.flatnonzero(board[1:BAR]))
            leaning = np.exp(-free * random.uniform(-0.15, 0.4))
            places = random.choice(free, random.integers(1, 12), p=leaning / leaning.sum())
            left = 15 if random.random() < 0.7 else random.integers(1, 15)
            points = random.choice(places, left).tolist()
            board[side] = 15 - left
        np.add.at(board, side + np.array(points), 1)
    return board


@kernel
def _play(
    evaluator: Evaluator,
    buffers: PlayBuffers,
    rolls: Board,
    slips: Values,
    noise: Values,
    carry: float,
    replies: Board,
    chances: Floats,
    boards: Board,
    targets: Floats,
    guesses: Floats,
) -> int:
    turns = 0
    while turns < MAX_TURNS and stage_of(boards[turns]) >= RACE:
        board, roll = boards[turns], rolls[turns]
        find_replies(evaluator, buffers, board, POINTS_WON, SCOUT_MARGIN, replies, chances)
        for outcome in range(OUTCOMES):
            mean = 0.0
            for each in range(ROLLS):
                mean += ROLL_CHANCES[each] * chances[each, OUTCOMES - 1 - outcome]
            targets[turns, outcome] = mean
        copy_board(replies[roll], boards[turns + 1])
        if slips[turns]:
            count = expand(buffers, board, DICE[roll, 0], DICE[roll, 1])
            judge(evaluator, evaluator.scout, buffers, buffers.boards[:count], POINTS_WON)
            for index in range(count):
                buffers.values[index] += slips[turns] * noise[(turns * 31 + index) % len(noise)]
            copy_board(buffers.boards[best_of(buffers.values[:count])], boards[turns + 1])
        turns += 1
    evaluate(evaluator, evaluator.contact, boards[:turns], guesses)
    for turn in range(turns - 1, 0, -1):
        for outcome in range(OUTCOMES):
            correction = targets[turn, outcome] - guesses[turn, outcome]
            targets[turn - 1, OUTCOMES - 1 - outcome] += carry * correction
    return turns


class SelfPlay:
    def __init__(self, evaluator: Evaluator, random: np.random.Generator) -> None:
        self._evaluator = evaluator
        self._random = random
        self._buffers = new_play_buffers()
        self._replies = new_boards(ROLLS), aligned(ROLLS, OUTCOMES)

    def game(self, carry: float) -> tuple[Board, Floats, Floats]:
        """The positions of one game, until the table takes over, their targets, and what the
        nets made of them.

        `carry` is the share of each correction that is passed back to the position before.
        """
        random = self._random
        boards = new_boards(MAX_TURNS + 1)
        boards[0] = starting_board(random)
        targets, guesses = np.zeros((2, MAX_TURNS, OUTCOMES), np.float32)
        rolls = random.choice(ROLLS, MAX_TURNS, p=ROLL_CHANCES).astype(np.uint8)
        # The nets must also judge what people play, and the bad plays that search will try.
        slips = random.choice([0, 0.04, 0.12, 0.6], MAX_TURNS, p=[0.6, 0.22, 0.15, 0.03])
        noise = random.normal(size=1024)
        turns = _play(
            self._evaluator,
            self._buffers,
            rolls,
            slips,
            noise,
            carry,
            *self._replies,
            boards,
            targets,
            guesses,
        )
        targets = np.maximum(targets[:turns], 0)
        return boards[:turns], targets / targets.sum(axis=1, keepdims=True), guesses[:turns]
