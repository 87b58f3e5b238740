"""Truncated rollouts of the decisions that the search leaves close.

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
from rollwright_core.ai.rollouts import Integers
from rollwright_core.games.backgammon.state import State

T = TypeVar("T")

DEPTHS_OF_PLAY = np.array([1, 1, 0, 0, 0, 0])
"""For each turn of a trial. An error in the first replies favours one candidate over another.

Later turns would add as much noise as these do, and find little that tells the candidates apart.
"""
DEPTHS_AFTER_CUBE = np.zeros(9, np.int64)
"""A cube decision needs the position's own worth, and the nets' error in that fades slowly."""
MAX_WORK = 9_000_000
"""For one decision, as `Rollout.work` counts it: about a second and a half."""

_CLOSE_PLAYS = MoveFilter(5, 0.03, 0.5)
_CLOSE_CUBE = 0.08
"""About twice the error of the search."""
_ROUND = 36
_SEARCH_WEIGHT, _SEARCH_WEIGHT_OF_CUBE = 30, 10
"""How many trials the search's own evaluation counts for."""
_LEAST_GAIN = 1e-5
"""A move gets no more trials once knowing its true equity would gain less than this."""


def is_close(actions: dict[str, Evaluation]) -> bool:
    """Whether either player's choice is, so that both are given the same figures."""
    best, second, *_ = sorted(each[EQUITY] for word, each in actions.items() if word != "roll")
    # Whether to beaver matters only after a double that was a blunder.
    gaps = abs(actions["roll"][EQUITY] - best), second - best if best > 0.5 else math.inf
    return bool(min(gaps) <= _CLOSE_CUBE)


class CloseDecisions:
    """Refines what `search` has found, and keeps its `depth` and `cut_short` true."""

    def __init__(
        self, workspace: Workspace, state: State, search: Search, depths: Integers
    ) -> None:
        self._rollout, self._turns = Rollout(workspace, state, 0, depths), len(depths)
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
            means = _mean(searched[alive], trials, _SEARCH_WEIGHT)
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

    def refine_cube(self, actions: dict[str, Evaluation], rounds: int) -> dict[str, Evaluation]:
        """Improve the doubler's evaluations of `roll` and each answer."""
        words = [word for word in actions if word != "drop"]
        # So it is in money play, unless the cube is near its limit.
        two_takes = "beaver" in words and math.isclose(
            actions["beaver"][EQUITY], 2 * actions["take"][EQUITY], abs_tol=1e-6
        )
        searched = np.array([actions[word] for word in words])
        played = words[:2] if two_takes else words
        trials = np.empty((len(words), 0, searched.shape[1]))
        payoffs = stakes_of(self._state).payoffs[self._state.on_roll, 0]
        for _ in range(rounds):
            if (more := self._round(self._rollout.after_cube, played, trials.shape[1])) is None:
                break
            if two_takes:
                more = more[[0, 1, 1]]
                more[2, :, EQUITY] *= 2
            trials = np.concatenate([trials, more], axis=1)
            means = _mean(searched, trials, _SEARCH_WEIGHT_OF_CUBE)
            self._keep_possible(means, searched)
            # Noise must not make a position too good to double, as only gammons can.
            most = means[0, :OUTCOMES] @ np.maximum(payoffs, 1)
            means[0, EQUITY] = min(means[0, EQUITY], most)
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
        self._search.depth = self._turns
        return np.array(results).swapaxes(0, 1)

    def _keep_possible(self, evaluations: Evaluation, searched: Evaluation) -> None:
        """With luck taken out, a chance near 0 may stray below it, or up from a true 0."""
        chances = evaluations[:, :OUTCOMES]
        chances[:] = np.where(searched[:, :OUTCOMES] > 0, np.maximum(chances, 1e-15), 0)
        chances /= chances.sum(axis=1, keepdims=True)
        stakes = stakes_of(self._state)
        if not stakes.may_double.any():
            evaluations[:, EQUITY] = chances @ stakes.payoffs[self._state.on_roll, 0]


def _mean(searched: Evaluation, trials: Evaluation, weight: int) -> Evaluation:
    total: Evaluation = weight * searched + trials.sum(axis=1)
    return total / (weight + len(trials[0]))


def _undecided(gap: Evaluation, gaps_by_trial: Evaluation) -> bool:
    """Whether more trials could still gain enough in the choice between two moves."""
    error = gaps_by_trial[:, EQUITY].std() / math.sqrt(len(gaps_by_trial) + _SEARCH_WEIGHT)
    return expected_excess(abs(gap[EQUITY]), error) > _LEAST_GAIN
