"""Level 8: truncated rollouts of the decisions that the search leaves close.

Work is counted in evaluations and not in time, and the dice are fixed, so the answer never varies.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from rollwright_core.ai.backgammon.cubeful import EQUITY, Evaluation
from rollwright_core.ai.backgammon.evaluator import OUTCOMES
from rollwright_core.ai.backgammon.levels import MoveFilter
from rollwright_core.ai.backgammon.lookahead import Workspace
from rollwright_core.ai.backgammon.normal import expected_excess
from rollwright_core.ai.backgammon.rollout import Rollout
from rollwright_core.ai.backgammon.search import Choices, Search
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.games.backgammon.state import State

T = TypeVar("T")

DEPTHS_OF_PLAY = np.array([1, 1, 0, 0, 0, 0])
"""For each turn of a trial. An error in the first replies favours one candidate over another.

Later turns would add as much noise as these do, and find little that tells the candidates apart.
"""
MAX_WORK = 5_000_000
"""For one decision, as `Rollout.work` counts it: a second or so."""

_CLOSE_PLAYS = MoveFilter(5, 0.03, 0.5)
_CLOSE_CUBE = 0.04
_ROUND = 36
_SEARCH_WEIGHT = 30
"""How many trials the search's own evaluation counts for."""
_LEAST_GAIN = 2e-5
"""A move gets no more trials once knowing its true equity would gain less than this."""


class CloseDecisions:
    """Refines what `search` has found, and keeps its `depth` and `cut_short` true."""

    def __init__(self, workspace: Workspace, state: State, search: Search) -> None:
        self._rollout = Rollout(workspace, state, 0, DEPTHS_OF_PLAY)
        self._state = state
        self._search = search
        self._work_of_round = 0
        """For one move, in the last round."""

    def refine_plays(self, choices: Choices, ranking: list[int], named: Sequence[int]) -> list[int]:
        """Improve the evaluations, if the best plays are close, and rank them all again."""
        evaluations, leader = choices.evaluations, ranking[0]
        searched = evaluations.copy()
        deepest = [at for at in ranking if choices.depths[at] == self._search.depth]
        alive = _CLOSE_PLAYS.select(deepest, evaluations[:, EQUITY], self._search.swing)
        if len(alive) < 2:
            return ranking
        # Where trials cost much, two rounds of the best plays tell more than one round of them all.
        self._rollout.after_play(choices.boards[leader], 0)
        del alive[max(2, MAX_WORK // (2 * _ROUND * self._rollout.work)) :]
        alive += [at for at in dict.fromkeys(named) if at not in alive]
        trials = np.empty((len(alive), 0, evaluations.shape[1]))
        while len(alive) > 1:
            boards = list(choices.boards[alive])
            if (more := self._round(self._rollout.after_play, boards, trials.shape[1])) is None:
                break
            trials = np.concatenate([trials, more], axis=1)
            means = _mean(searched[alive], trials)
            # The plays that were left behind keep their distance from the one that beat them.
            evaluations += means[alive.index(leader)] - evaluations[leader]
            evaluations[alive] = means
            for at in alive:
                choices.depths[at] = self._search.depth
            best = int(means[:, EQUITY].argmax())
            kept = [
                row
                for row in range(len(alive))
                if row == best or _undecided(means[best] - means[row], trials[best] - trials[row])
            ]
            leader, alive, trials = alive[best], [alive[row] for row in kept], trials[kept]
        if trials.size:
            self._keep_possible(evaluations, searched)
        return self._search.ranked(choices)

    def refine_cube(self, actions: dict[str, Evaluation]) -> dict[str, Evaluation]:
        """Improve the doubler's evaluations of `roll` and each answer, if the choice is close."""
        one, other = self._rivals(actions)
        if abs(actions[one][EQUITY] - actions[other][EQUITY]) > _CLOSE_CUBE:
            return actions
        words = [word for word in actions if word != "drop"]
        searched = np.array([actions[word] for word in words])
        trials = np.empty((len(words), 0, searched.shape[1]))
        while (more := self._round(self._rollout.after_cube, words, trials.shape[1])) is not None:
            trials = np.concatenate([trials, more], axis=1)
            means = _mean(searched, trials)
            self._keep_possible(means, searched)
            actions = actions | dict(zip(words, means, strict=True))
            results = actions | dict(zip(words, trials, strict=True))
            one, other = self._rivals(actions)
            if not _undecided(actions[one] - actions[other], results[one] - results[other]):
                break
        return actions

    def _rivals(self, actions: dict[str, Evaluation]) -> tuple[str, str]:
        """The best answer to a double, and the action that the player to act weighs against it."""
        answers = [word for word in actions if word != "roll"]
        answers.sort(key=lambda word: actions[word][EQUITY])
        return answers[0], answers[1] if self._state.doubled else "roll"

    def _round(
        self, play: Callable[[T, int], Evaluation], moves: Sequence[T], first: int
    ) -> Evaluation | None:
        """The next trials by move, with each first roll once; or None if work or time ran out."""
        results, before = [], self._rollout.work
        if before + len(moves) * self._work_of_round > MAX_WORK:
            return None
        for trial in range(first, first + _ROUND):
            if time.monotonic() > self._search.deadline:
                self._search.cut_short = True
                return None
            if self._rollout.work > MAX_WORK:
                return None
            results.append([play(move, trial) for move in moves])
        self._work_of_round = (self._rollout.work - before) // len(moves)
        self._search.depth = len(DEPTHS_OF_PLAY)
        return np.array(results).swapaxes(0, 1)

    def _keep_possible(self, evaluations: Evaluation, searched: Evaluation) -> None:
        """With luck taken out, a chance near 0 may stray below it, or up from a true 0."""
        chances = evaluations[:, :OUTCOMES]
        chances[:] = np.where(searched[:, :OUTCOMES] > 0, np.maximum(chances, 1e-15), 0)
        chances /= chances.sum(axis=1, keepdims=True)
        stakes = stakes_of(self._state)
        if not stakes.may_double.any():
            evaluations[:, EQUITY] = chances @ stakes.payoffs[self._state.on_roll, 0]


def _mean(searched: Evaluation, trials: Evaluation) -> Evaluation:
    total: Evaluation = _SEARCH_WEIGHT * searched + trials.sum(axis=1)
    return total / (_SEARCH_WEIGHT + len(trials[0]))


def _undecided(gap: Evaluation, gaps_by_trial: Evaluation) -> bool:
    """Whether more trials could still gain enough in the choice between two moves."""
    error = gaps_by_trial[:, EQUITY].std() / math.sqrt(len(gaps_by_trial) + _SEARCH_WEIGHT)
    return expected_excess(abs(gap[EQUITY]), error) > _LEAST_GAIN
