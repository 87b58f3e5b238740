"""Expectimax that deepens a turn at a time, over fewer and fewer plays, until its deadline."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.bearoff import rolls_to_go
from rollwright_core.ai.backgammon.cubeful import EQUITY, EVALUATION_SIZE, Evaluation, Stakes
from rollwright_core.ai.backgammon.evaluator import FINISHED, OUTCOMES, POINTS_WON, stage_of
from rollwright_core.ai.backgammon.levels import MoveFilter
from rollwright_core.ai.backgammon.lookahead import (
    Workspace,
    back_up,
    judge_boards,
    judge_plays,
    judge_rolls,
    look_ahead,
)
from rollwright_core.ai.backgammon.rolls import DICE, OPENING_CHANCES, ROLL_CHANCES
from rollwright_core.ai.backgammon.two_sided import solve
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, Plays
from rollwright_core.games.backgammon.points import PINNED
from rollwright_core.games.protocol import Dice

_TIE = 1e-9
_DICE = [tuple(dice) for dice in DICE.tolist()]
_NARROWING = (
    ([1, 6, 11, 16], 0.55),
    ([4, 8, 13, 18], 0.35),
    ([3, 10, 15, 19], 0.22),
    ([7, 12, 17, 20], 0.12),
)
"""Groups of rolls, and the share of the filter's width that a play may trail by after each."""


class _OutOfTimeError(Exception):
    pass


class Choices(NamedTuple):
    """The plays of a roll, the turned boards that they leave, and the mover's evaluations."""

    plays: Plays
    boards: Board
    evaluations: Evaluation
    points: Evaluation
    """What each would win if gammons counted, with no lookahead. It only breaks ties."""
    depths: list[int]
    """How many turns past each play its evaluation looks."""


class Search:
    """The search for one question. `depth`, `cut_short` and `solved` say how far it got."""

    def __init__(self, workspace: Workspace, stakes: Stakes, deadline: float) -> None:
        self._workspace = workspace
        self._stakes = stakes
        self.deadline = deadline
        self.depth = 0
        self.cut_short = False
        self.solved = False
        self.swing = 0.0
        """How far the last turn of lookahead moved the best plays' equities, on average.

        Where it moved them far, the nets are unsure, and the next may do so too.
        """

    def before_roll(self, board: Board, player: int, depth: int) -> Evaluation:
        """The player's evaluation if they roll without doubling."""
        if solved := solve(self._stakes, player, board):
            self.depth, self.solved = depth, True
            return solved.before_roll
        evaluation = self._ahead(board[None], player, 0)
        try:
            for deeper in range(1, depth + 1):
                evaluation = self._ahead(board[None], player, deeper)
                self.depth = deeper
        except _OutOfTimeError:
            self.cut_short = True
        return evaluation.ravel()

    def before_opening_roll(self, board: Board, player: int, depth: int) -> Evaluation:
        """As `before_roll`, for a roll that cannot be a double."""
        self.depth, evaluations = min(depth, 1), self.each_roll(board, player)
        if depth > 1 and not solve(self._stakes, player, board):
            line = judge_rolls(self._workspace, self._stakes, player, board)
            try:
                evaluations = self._after(self._workspace.replies[line].copy(), player, depth - 1)
                self.depth = depth
            except _OutOfTimeError:
                self.cut_short = True
        return OPENING_CHANCES @ evaluations

    def each_roll(self, board: Board, player: int) -> Evaluation:
        """The player's evaluation after their best play of each roll, with no more lookahead."""
        if solved := solve(self._stakes, player, board):
            by_roll = (solved.after(self._listed(board, player, dice).boards) for dice in _DICE)
            return np.array([plays[plays[:, EQUITY].argmax()] for plays in by_roll])
        line = judge_rolls(self._workspace, self._stakes, player, board)
        evaluations: Evaluation = self._workspace.evaluations[line].copy()
        return evaluations

    def choices(self, board: Board, player: int, dice: Dice) -> Choices:
        """Every play, judged with no lookahead."""
        choices = self._listed(board, player, dice)
        if solved := solve(self._stakes, player, board):
            choices.evaluations[:], self.solved = solved.after(choices.boards), True
        return choices

    def _listed(self, board: Board, player: int, dice: Dice) -> Choices:
        buffers = self._workspace.buffers
        evaluations: Evaluation = np.empty((MAX_PLAYS, EVALUATION_SIZE))
        count = judge_plays(
            self._workspace, self._stakes, player, board, dice[0], dice[1], evaluations
        )
        evaluations = evaluations[:count]
        points = evaluations[:, :OUTCOMES] @ POINTS_WON
        plays, boards = buffers.plays[:count].copy(), buffers.boards[:count].copy()
        return Choices(plays, boards, evaluations, points, [0] * count)

    def deepen(
        self,
        choices: Choices,
        player: int,
        filters: tuple[MoveFilter, ...],
        named: Sequence[int] = (),
        shown: int = 1,
    ) -> list[int]:
        """Improve the evaluations of the best plays and of those named; rank them all.

        Only the order of the first `shown` is to be relied on.
        """
        ranking = self.ranked(choices)
        if self.solved:
            self.depth = len(filters)
            choices.depths[:] = [self.depth] * len(ranking)
            return ranking
        for move_filter in filters:
            best = move_filter.select(ranking, choices.evaluations[:, EQUITY], self.swing)
            # A depth counts only once it is complete: half of one would compare unlike things.
            deeper = choices._replace(evaluations=choices.evaluations.copy())
            try:
                beaten = []
                if move_filter.narrows and len(best) > shown:
                    width = move_filter.width(self.swing)
                    beaten = self._beaten(choices.boards, player, best, width, shown)
                    beaten = [at for at in beaten if at not in named]
                    best = [at for at in best if at not in beaten]
                chosen = [*dict.fromkeys([*best, *named])]
                ranking = self._rejudge(deeper, player, chosen, beaten)
            except _OutOfTimeError:
                self.cut_short = True
                break
            swings = deeper.evaluations[best, EQUITY] - choices.evaluations[best, EQUITY]
            self.swing = float(abs(swings).mean())
            choices.evaluations[:] = deeper.evaluations
            self.depth += 1
            for at in chosen:
                choices.depths[at] = self.depth
        return ranking

    def _beaten(
        self, boards: Board, player: int, plays: list[int], width: float, kept: int
    ) -> list[int]:
        """The plays that a second turn of lookahead rules out before it has tried every roll."""
        if any(stage_of(boards[at]) == FINISHED for at in plays):
            return []
        workspace, stakes, listed = self._workspace, self._stakes, []
        for at in plays:
            line = judge_rolls(workspace, stakes, 1 - player, boards[at])
            listed.append((workspace.replies[line].copy(), workspace.evaluations[line].copy()))
        replies, by_roll = map(np.array, zip(*listed, strict=True))
        alive = np.arange(len(plays))
        for rolls, share in _NARROWING:
            if len(alive) > kept:
                now = np.ix_(alive, np.array(rolls))
                deeper = self._after(np.concatenate(replies[now]), 1 - player, 1)
                by_roll[now] = deeper.reshape(len(alive), len(rolls), -1)
                so_far = ROLL_CHANCES @ by_roll[alive]
                back_up(stakes, 1 - player, so_far)
                best_first = np.sort(so_far[:, EQUITY])[::-1]
                least = min(best_first[0] - share * width, best_first[kept - 1])
                alive = alive[so_far[:, EQUITY] >= least]
        return [at for index, at in enumerate(plays) if index not in alive]

    def _rejudge(
        self, choices: Choices, player: int, chosen: list[int], beaten: list[int]
    ) -> list[int]:
        """Adds to `chosen` any other play that it had to judge."""
        depth = self.depth + 1
        waiting = chosen
        while True:
            choices.evaluations[waiting] = self._after(choices.boards[waiting], player, depth)
            ranking = [at for at in self.ranked(choices) if at not in beaten] + beaten
            if ranking[0] in chosen:
                return ranking
            # A play that was left behind leads now, but must earn that at this depth.
            waiting = ranking[:1]
            chosen.extend(waiting)

    def ranked(self, choices: Choices) -> list[int]:
        equities = choices.evaluations[:, EQUITY]
        ranking: list[int] = (-equities).argsort(kind="stable").tolist()
        least = equities[ranking[0]] - _TIE
        if len(ranking) > 1 and equities[ranking[1]] > least:
            tied = np.flatnonzero(equities > least).tolist()
            equities[tied] = equities[ranking[0]]
            ranking[: len(tied)] = sorted(tied, key=lambda at: self._tie_break(choices, at))
        return ranking

    def _tie_break(self, choices: Choices, at: int) -> tuple[float, float]:
        """When the result is settled, people still play for the gammon, and then to finish."""
        side = choices.boards[at, OPPONENT:]
        rolls = rolls_to_go(self._workspace.evaluator.bearoff, np.where(side == PINNED, 1, side))
        return -round(float(choices.points[at]), 2), rolls

    def _after(self, boards: Board, mover: int, depth: int) -> Evaluation:
        """The mover's evaluations of boards that they have left."""
        evaluations = self._ahead(boards, 1 - mover, depth)
        back_up(self._stakes, 1 - mover, evaluations)
        return evaluations

    def _ahead(self, boards: Board, player: int, depth: int) -> Evaluation:
        evaluations = np.empty((len(boards), EVALUATION_SIZE))
        if depth and time.monotonic() > self.deadline:
            raise _OutOfTimeError
        if depth <= 1:
            judge = look_ahead if depth else judge_boards
            judge(self._workspace, self._stakes, player, boards, evaluations)
            return evaluations
        for index, board in enumerate(boards):
            if stage_of(board) == FINISHED:
                evaluations[index] = self._ahead(board[None], player, 0)
            else:
                line = judge_rolls(self._workspace, self._stakes, player, board)
                replies = self._workspace.replies[line].copy()
                evaluations[index] = ROLL_CHANCES @ self._after(replies, player, depth - 1)
        return evaluations
