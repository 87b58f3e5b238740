"""A rollout's trials added up, in the order of their numbers however they arrive."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.questions import Candidate, Trial

ROUND = 36
"""Moves are compared after each round of trials, in which the first rolls are spread evenly."""

TRIALS_BEFORE_STOPPING = 2 * ROUND
CLEARLY_BEATEN = 3.5
"""In standard errors of the gap. It is high because the test is made again after every round."""

SURE = 2.576
"""The standard errors either side of a mean that hold it 99 times in 100."""

_EXACT = 1e-6
"""A gap with no error to it must still be more than rounding."""


class Estimate(NamedTuple):
    """The mean of a move's trials."""

    candidate: Candidate
    values: NDArray[np.float64]
    """Of each trial."""

    @property
    def standard_error(self) -> float:
        return _standard_error(self.values)

    @property
    def trials(self) -> int:
        return len(self.values)


def gap_bounds(best: Estimate, other: Estimate) -> tuple[float, float]:
    """The least and the most that `other` loses, by the trials that both have had."""
    trials = min(best.trials, other.trials)
    gaps = best.values[:trials] - other.values[:trials]
    # Wallace's bound on Student's t: a few trials say little even of their own error.
    t = math.sqrt((trials - 1) * math.expm1(SURE**2 / (trials - 1.5)))
    gap, margin = float(gaps.mean()), t * _standard_error(gaps)
    return gap - margin, gap + margin


class TrialTally:
    """Which moves stop, and where, depends only on the trials' results."""

    def __init__(self, moves: Sequence[str], players: int, trials: int, stop_early: bool) -> None:
        self.running = list(moves)
        """The moves that need more trials."""
        self.done = 0
        """How many trials all of them have had."""
        self._players = players
        self._trials = trials
        self._stop_early = stop_early
        self._rows: dict[str, NDArray[np.float64]] = {}
        self._counts = dict.fromkeys(moves, 0)

    def add(self, move: str, trials: Sequence[Trial]) -> None:
        """Take a move's next trials. Those of a move that has since been stopped are ignored."""
        if move not in self.running or not trials:
            return
        rows = [_figures(trial) for trial in trials]
        if move not in self._rows:
            self._rows[move] = np.empty((self._trials, len(rows[0])))
        first = self._counts[move]
        self._counts[move] += len(rows)
        self._rows[move][first : self._counts[move]] = rows
        while self.done < (reached := min(self._counts[each] for each in self.running)):
            self.done = min(reached, self.done - self.done % ROUND + ROUND)
            if self._stop_early and self.done >= TRIALS_BEFORE_STOPPING and self.done % ROUND == 0:
                self._stop_the_beaten()

    def estimate(self, move: str) -> Estimate:
        """Needs two trials or more."""
        count = self.done if move in self.running else self._counts[move]
        rows = self._rows[move][:count]
        value, *means = rows.mean(axis=0).tolist()
        wins, gammons, backgammons = _possible(means, self._players)
        candidate = Candidate(move, wins, value, 0, gammons, backgammons, *means[3 * len(wins) :])
        return Estimate(candidate, rows[:, 0])

    def _stop_the_beaten(self) -> None:
        values = {move: self._rows[move][: self.done, 0] for move in self.running}
        leader = max(values.values(), key=lambda each: float(each.mean()))
        for move, own in values.items():
            # The moves share their dice, so the gap is known better than either of them.
            gaps = leader - own
            if gaps.mean() > CLEARLY_BEATEN * _standard_error(gaps) + _EXACT:
                self.running.remove(move)
                self._counts[move] = self.done


def _figures(trial: Trial) -> tuple[float, ...]:
    chances = trial.win_probabilities + trial.gammon_probabilities + trial.backgammon_probabilities
    cubeless = () if trial.cubeless_equity is None else (trial.cubeless_equity,)
    return trial.value, *chances, *cubeless


def _standard_error(values: NDArray[np.float64]) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values))


def _possible(means: list[float], players: int) -> list[tuple[float, ...]]:
    """Wins, gammons and backgammons. With the luck taken out, a mean can stray past its bounds."""
    wins = [max(chance, 0.0) for chance in means[:players]]
    levels = [tuple(chance / max(sum(wins), 1.0) for chance in wins)]
    for at in (players, 2 * players):
        pairs = zip(means[at : at + players], levels[-1], strict=False)
        levels.append(tuple(min(max(chance, 0.0), most) for chance, most in pairs))
    return levels
