"""One decision by someone of a given PR, in any game."""

import random
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, TypeVar

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.people.model import model_in_use
from rollwright_core.questions import Analyse, Choose
from rollwright_core.strengths import SIGHT, Strengths

MOST_MOVES = 16
"""A person chooses among this many of the best moves."""

_UNHEARD_OF = 0.01
"""A move that is less likely than this is never made."""

T = TypeVar("T")


def pr_asked(question: Choose | Analyse, strengths: Strengths, state: Any) -> float | None:
    """None if the AI is to do its best."""
    if not isinstance(question, Choose):
        return None
    if question.level < SIGHT:
        return strengths.range_at(state).levels[question.level - 1]
    return question.pr


class Person:
    def __init__(self, question: Choose, scale: str, pr: float) -> None:
        self._question = question
        self.care = model_in_use().care(scale, pr)
        """1 for the people whose habits were fitted. At 0, a move is chosen by its looks alone."""
        self.chances: tuple[float, ...] = (1.0,)
        """As `Choice.chances`, once they have chosen."""

    def pick(self, ranking: Sequence[T], scores: Floats) -> list[T]:
        """The ranking with their choice moved to the front. Its first moves have these log-odds."""
        odds = np.exp(scores - scores.max())
        odds[odds < _UNHEARD_OF * odds.sum()] = 0
        sums = odds.cumsum()
        chosen = int(sums.searchsorted(self._uniform() * float(sums[-1]), side="right"))
        chosen = min(chosen, int(sums.argmax()))
        moves, chances = list(ranking), (odds / sums[-1]).tolist()
        moves.insert(0, moves.pop(chosen))
        self.chances = (chances.pop(chosen), *chances)[: self._question.max_candidates]
        return moves

    def _uniform(self) -> float:
        """One seed gives different slips in different positions."""
        seed = self._question.seed
        if seed is None:
            return _UNSEEDED.random()
        digest = blake2b(b"%d " % seed + self._question.position, digest_size=6).digest()
        return int.from_bytes(digest) / 2**48


_UNSEEDED = random.SystemRandom()
