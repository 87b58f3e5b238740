"""Fits `Habits` to decisions, for the likelihood of the moves that people made."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.people.habits import HEADS, Habits, costs_of
from rollwright_core.compiling.devices import Cpu
from rollwright_core.training.optimiser import Optimiser

_BATCH = 256
_RATE = 0.004


class Example(NamedTuple):
    facts: Callable[[], tuple[Floats, Floats]]
    """Of the moves and of their setting. They take thirty times the room of their boards."""
    losses: Floats
    chosen: int


def new_habits(example: Example, widths: tuple[int, int]) -> Habits:
    moves, setting = example.facts()
    first, second = widths
    shapes = (moves.shape[1], first), (len(setting), first), (first, second), (second, HEADS)
    random = np.random.default_rng(0)
    return Habits(*(random.normal(0, 0.5 / s[0] ** 0.5, s).astype(np.float32) for s in shapes))


def learned(start: Habits, examples: Sequence[Example], passes: int) -> Habits:
    habits = Habits(*(matrix.copy() for matrix in start))
    optimisers = [Optimiser(Cpu(), matrix) for matrix in habits]
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(examples)) for _ in range(passes)])
    for at, stop in pairwise(range(0, len(order) + _BATCH, _BATCH)):
        batch = [examples[index] for index in order[at:stop]]
        for optimiser, gradient in zip(optimisers, gradients(habits, batch), strict=True):
            optimiser.step(gradient, _RATE * (1 - at / len(order)))
    return habits


def gradients(habits: Habits, batch: Sequence[Example]) -> Habits:
    """Of two surprises at the moves made: by their looks alone, and with their losses too."""
    rows, settings = zip(*(example.facts() for example in batch), strict=True)
    moves, setting = np.concatenate(rows), np.array(settings)
    counts = np.array([len(each) for each in rows])
    starts = counts.cumsum() - counts
    chosen = starts + [example.chosen for example in batch]

    def slopes(scores: Floats) -> Floats:
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(counts))
        chances = odds / np.add.reduceat(odds, starts).repeat(counts)
        chances[chosen] -= 1
        return np.asarray(chances / len(batch), np.float32)

    first = np.maximum(moves @ habits.moves + (setting @ habits.setting).repeat(counts, 0), 0)
    second = np.maximum(first @ habits.hidden, 0)
    heads = second @ habits.heads
    slight, steep = costs_of(heads, np.concatenate([example.losses for example in batch]))
    full = slopes(heads[:, 0] + heads[:, 1] - slight - steep)
    at_heads = np.stack([slopes(heads[:, 0]) + full, full, -full * slight, -full * steep], axis=1)
    at_second = at_heads @ habits.heads.T * (second > 0)
    at_first = at_second @ habits.hidden.T * (first > 0)
    return Habits(
        moves.T @ at_first,
        setting.T @ np.add.reduceat(at_first, starts),
        first.T @ at_second,
        second.T @ at_heads,
    )
