"""Level 8: truncated rollouts of the decisions that the search leaves close.

Work is counted in trials and not in time, and the dice are fixed, so the answer is always the same.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ai_worker.backgammon.cubeful import EQUITY, Evaluation
from ai_worker.backgammon.evaluator import OUTCOMES
from ai_worker.backgammon.levels import MoveFilter
from ai_worker.backgammon.lookahead import Workspace
from ai_worker.backgammon.normal import expected_excess
from ai_worker.backgammon.rollout import Rollout
from ai_worker.backgammon.search import Choices, Search
from ai_worker.backgammon.stakes import stakes_of
from engine_service.games.backgammon.state import State

T = TypeVar("T")

DEPTHS_OF_PLAY = np.array([1, 1, 0, 0, 0, 0, 0, 0])
"""For each turn of a trial. An error in the first replies favours one candidate over another."""
MAX_TRIALS = 504
"""Of all the moves of one decision together."""

_CLOSE_PLAYS = MoveFilter(4, 0.03)
_CLOSE_CUBE = 0.04
_ROUND = 36
_SEARCH_WEIGHT = 18
"""How many trials the search's own evaluation counts for."""
_LEAST_GAIN = 1e-4
"""A play gets no more trials once knowing its true equity would gain less than this."""


class CloseDecisions:
    """Refines what `search` has found, and keeps its `depth` and `cut_short` true."""

    def __init__(self, workspace: Workspace, state: State, search: Search) -> None:
        self._rollout = Rollout(workspace, state, 0, DEPTHS_OF_PLAY)
        self._state = state
        self._search = search

    def refine_plays(self, choices: Choices, ranking: list[int], named: Sequence[int]) -> list[int]:
        """Improve the evaluations, if the best plays are close, and rank them all again."""
        evaluations, leader = choices.evaluations, ranking[0]
        searched = evaluations.copy()
        deepest = [at for at in ranking if choices.depths[at] == self._search.depth]
        alive = _CLOSE_PLAYS.select(deepest, evaluations[:, EQUITY])
        if len(alive) < 2:
            return ranking
        alive += [at for at in dict.fromkeys(named) if at not in alive]
        trials, spent = np.empty((len(alive), 0, evaluations.shape[1])), 0
        while len(alive) > 1 and (not spent or spent + _ROUND * len(alive) <= MAX_TRIALS):
            boards = list(choices.boards[alive])
            if (more := self._round(self._rollout.after_play, boards, trials.shape[1])) is None:
                break
            trials, spent = np.concatenate([trials, more], axis=1), spent + _ROUND * len(alive)
            means = _mean(searched[alive], trials)
            # The plays that were left behind keep their distance from the one that beat them.
            evaluations += means[alive.index(leader)] - evaluations[leader]
            evaluations[alive] = means
            for at in alive:
                choices.depths[at] = self._search.depth
            best = int(means[:, EQUITY].argmax())
            errors = (trials - trials[best])[..., EQUITY].std(axis=1)
            errors /= math.sqrt(trials.shape[1] + _SEARCH_WEIGHT)
            gains = map(expected_excess, means[best, EQUITY] - means[:, EQUITY], errors)
            kept = [row for row, gain in enumerate(gains) if row == best or gain > _LEAST_GAIN]
            leader, alive, trials = alive[best], [alive[row] for row in kept], trials[kept]
        if spent:
            self._keep_possible(evaluations, searched)
        return self._search.ranked(choices)

    def refine_cube(self, actions: dict[str, Evaluation]) -> dict[str, Evaluation]:
        """Improve the doubler's evaluations of `roll` and each answer, if the choice is close."""
        answers = sorted(each[EQUITY] for word, each in actions.items() if word != "roll")
        rival = answers[1] if self._state.doubled else actions["roll"][EQUITY]
        if abs(answers[0] - rival) > _CLOSE_CUBE:
            return actions
        words = [word for word in actions if word != "drop"]
        rounds: list[Evaluation] = []
        for first in range(0, MAX_TRIALS // len(words) - _ROUND + 1, _ROUND):
            if (more := self._round(self._rollout.after_cube, words, first)) is None:
                break
            rounds.append(more)
        if not rounds:
            return actions
        searched = np.array([actions[word] for word in words])
        means = _mean(searched, np.concatenate(rounds, axis=1))
        self._keep_possible(means, searched)
        return actions | dict(zip(words, means, strict=True))

    def _round(
        self, play: Callable[[T, int], Evaluation], moves: Sequence[T], first: int
    ) -> Evaluation | None:
        """The next trials by move, with each first roll once; or None if time ran out."""
        results = []
        for trial in range(first, first + _ROUND):
            if time.monotonic() > self._search.deadline:
                self._search.cut_short = True
                return None
            results.append([play(move, trial) for move in moves])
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
