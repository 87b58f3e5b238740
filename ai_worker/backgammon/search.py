"""Expectimax that deepens a turn at a time, over fewer and fewer plays, until its deadline."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai_worker.backgammon.bearoff import rolls_to_go
from ai_worker.backgammon.cubeful import EQUITY, VERDICT_SIZE, Stakes, Verdict
from ai_worker.backgammon.ending import solve_ending
from ai_worker.backgammon.evaluator import FINISHED, OUTCOMES, POINTS_WON, stage_of
from ai_worker.backgammon.levels import Sieve
from ai_worker.backgammon.lookahead import (
    Desk,
    hand_back,
    judge_boards,
    judge_plays,
    judge_rolls,
    look_ahead,
)
from ai_worker.backgammon.rolls import ROLL_CHANCES
from engine_service.games.backgammon.bits import OPPONENT, Board
from engine_service.games.backgammon.kernels import MAX_PLAYS, Plays
from engine_service.games.protocol import Dice

_TIE = 1e-9


class _OutOfTimeError(Exception):
    pass


class Choices(NamedTuple):
    """The plays of a roll, the turned boards that they leave, and the mover's verdicts."""

    plays: Plays
    boards: Board
    verdicts: Verdict
    points: Verdict
    """What each would win if gammons counted, with no lookahead. It only breaks ties."""
    depths: list[int]
    """How many turns past each play its verdict looks."""


class Search:
    """The search for one question. `depth` and `cut_short` say how far it got."""

    def __init__(self, desk: Desk, stakes: Stakes, deadline: float) -> None:
        self._desk = desk
        self._stakes = stakes
        self._deadline = deadline
        self.depth = 0
        self.cut_short = False

    def before_roll(self, board: Board, player: int, depth: int) -> Verdict:
        """The player's verdict if they roll without doubling."""
        successors = self._desk.evaluator.successors
        if depth > 1 and time.monotonic() < self._deadline:
            solved = solve_ending(successors, self._stakes, player, board)
            if solved is not None:
                self.depth = depth
                return solved
        verdict = self._ahead(board[None], player, 0)
        try:
            for deeper in range(1, depth + 1):
                verdict = self._ahead(board[None], player, deeper)
                self.depth = deeper
        except _OutOfTimeError:
            self.cut_short = True
        return verdict.ravel()

    def each_roll(self, board: Board, player: int) -> Verdict:
        """The player's verdict after their best play of each roll, with no more lookahead."""
        judge_rolls(self._desk, self._stakes, player, board)
        return self._desk.verdicts.copy()

    def choices(self, board: Board, player: int, dice: Dice) -> Choices:
        """Every play, judged with no lookahead."""
        bench = self._desk.bench
        verdicts: Verdict = np.empty((MAX_PLAYS, VERDICT_SIZE))
        count = judge_plays(self._desk, self._stakes, player, board, dice[0], dice[1], verdicts)
        verdicts = verdicts[:count]
        points = verdicts[:, :OUTCOMES] @ POINTS_WON
        plays, boards = bench.plays[:count].copy(), bench.boards[:count].copy()
        return Choices(plays, boards, verdicts, points, [0] * count)

    def deepen(
        self, choices: Choices, player: int, sieves: tuple[Sieve, ...], named: Sequence[int] = ()
    ) -> list[int]:
        """Improve the verdicts of the best plays and of those named; rank them all."""
        ranking = self._ranked(choices)
        for sieve in sieves:
            least = choices.verdicts[ranking[0], EQUITY] - sieve.margin
            chosen = [at for at in ranking[: sieve.most] if choices.verdicts[at, EQUITY] >= least]
            if len(chosen) < sieve.fewest:
                break
            chosen += [at for at in dict.fromkeys(named) if at not in chosen]
            # A depth counts only once it is complete: half of one would compare unlike things.
            deeper = choices._replace(verdicts=choices.verdicts.copy())
            try:
                ranking = self._rejudge(deeper, player, chosen)
            except _OutOfTimeError:
                self.cut_short = True
                break
            choices.verdicts[:] = deeper.verdicts
            self.depth += 1
            for at in chosen:
                choices.depths[at] = self.depth
        return ranking

    def _rejudge(self, choices: Choices, player: int, chosen: list[int]) -> list[int]:
        """Adds to `chosen` any other play that it had to judge."""
        depth = self.depth + 1
        waiting = chosen
        while True:
            choices.verdicts[waiting] = self._after(choices.boards[waiting], player, depth)
            ranking = self._ranked(choices)
            if ranking[0] in chosen:
                return ranking
            # A play that was left behind leads now, but must earn that at this depth.
            waiting = ranking[:1]
            chosen.extend(waiting)

    def _ranked(self, choices: Choices) -> list[int]:
        equities = choices.verdicts[:, EQUITY]
        ranking: list[int] = (-equities).argsort(kind="stable").tolist()
        least = equities[ranking[0]] - _TIE
        if len(ranking) > 1 and equities[ranking[1]] > least:
            tied = np.flatnonzero(equities > least).tolist()
            equities[tied] = equities[ranking[0]]
            ranking[: len(tied)] = sorted(tied, key=lambda at: self._untidiness(choices, at))
        return ranking

    def _untidiness(self, choices: Choices, at: int) -> tuple[float, float]:
        """When the result is settled, people still play for the gammon, and then to finish."""
        rolls = rolls_to_go(self._desk.evaluator.bearoff, choices.boards[at, OPPONENT:])
        return -round(float(choices.points[at]), 2), rolls

    def _after(self, boards: Board, mover: int, depth: int) -> Verdict:
        """The mover's verdicts on boards that they have left."""
        verdicts = self._ahead(boards, 1 - mover, depth)
        hand_back(self._stakes, 1 - mover, verdicts)
        return verdicts

    def _ahead(self, boards: Board, player: int, depth: int) -> Verdict:
        verdicts = np.empty((len(boards), VERDICT_SIZE))
        if depth and time.monotonic() > self._deadline:
            raise _OutOfTimeError
        if depth <= 1:
            judge = look_ahead if depth else judge_boards
            judge(self._desk, self._stakes, player, boards, verdicts)
            return verdicts
        for index, board in enumerate(boards):
            if stage_of(board) == FINISHED:
                verdicts[index] = self._ahead(board[None], player, 0)
            else:
                judge_rolls(self._desk, self._stakes, player, board)
                replies = self._desk.replies.copy()
                verdicts[index] = ROLL_CHANCES @ self._after(replies, player, depth - 1)
        return verdicts
