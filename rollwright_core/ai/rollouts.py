"""What rollouts of every game share: the dice, the depth of play, and the loop over a slice."""

import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.questions import RollOut, Trial, Trials

Integers = NDArray[np.int64]

MAX_TURNS = 1000
"""A trial that has not ended by then is truncated."""

_DEEPEST_TURNS = 8


def trial_rolls(seed: int, trial: int, faces: int, turns: int) -> Integers:
    """A trial's rolls, each one of `faces` that are equally likely, counted from 0.

    Any `faces` trials in a row hold each first roll once. Later rolls are not spread so: with the
    luck taken out it gains little, and it makes a short trial's standard error an overestimate.
    """
    random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(trial,)))
    rolls = random.integers(faces, size=turns)
    rolls[0] = _first_rolls(seed, faces)[trial % faces]
    return rolls


@lru_cache(maxsize=16)
def _first_rolls(seed: int, faces: int) -> Integers:
    return np.random.default_rng(seed).permutation(faces)


def depths_of_play(question: RollOut) -> Integers:
    """For each turn of a trial, how many turns ahead its player looks."""
    depths = np.full(min(question.truncate or MAX_TURNS, MAX_TURNS), int(question.level > 5))
    depths[:_DEEPEST_TURNS] += question.level > 6
    return depths


def play_slice(question: RollOut, deadline: float, play: Callable[[str, int], Trial]) -> Trials:
    """Call `play(move, trial)` for the whole slice, or until the deadline."""
    rows: list[list[Trial]] = []
    for trial in range(question.first, question.first + question.count):
        row = [play(move, trial) for move in question.moves if time.monotonic() < deadline]
        if len(row) < len(question.moves):
            break
        rows.append(row)
    by_move = tuple(tuple(row[at] for row in rows) for at in range(len(question.moves)))
    return Trials(by_move, cut_short=len(rows) < question.count)
