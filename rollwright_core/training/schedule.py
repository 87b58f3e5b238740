"""How much is played and learned in a round, and how that changes over a run."""

from typing import NamedTuple

from rollwright_core.training.lockstep import TURNS
from rollwright_core.training.replay_buffer import ReplayBuffer

PEAK_RATE = 1.2e-3
STEADY_SHARE = 0.5
"""The part of a run in which the rate holds. Then it falls in a line, almost to nothing."""
_ENOUGH, _ROUNDS_TO_MIX, _WINDOWS_IN_A_RUN = 200_000, 6, 16


class Sizes(NamedTuple):
    """They suit the device, and not the number of cores, so a seed gives the same games on any."""

    actors: int
    games: int
    """Of each actor."""
    batch: int
    window: int
    """How many of the newest positions are learned from, at most."""
    reuse: int
    """How many times a target is learned from, on average."""
    depth: float
    """How many turns a target looks ahead on average, which is 1 / (1 - lambda). A deeper one is
    truer but noisier, and a larger batch bears more noise."""
    tuning_rate: float
    """The peak when starting from trained weights."""

    @property
    def positions(self) -> int:
        """Of a round."""
        return TURNS * self.actors * self.games

    @property
    def steps(self) -> int:
        """Of a round."""
        return self.reuse * self.positions // self.batch


def rate_at(sizes: Sizes, progress: float, tuning: bool) -> float:
    fall = min(1.0, (1.005 - progress) / (1 - STEADY_SHARE))
    return (sizes.tuning_rate if tuning else PEAK_RATE) * fall


def window_at(sizes: Sizes, buffer: ReplayBuffer, positions: int, tuning: bool) -> int:
    """How many positions to draw from, or 0 while so few would only undo what the nets know."""
    if tuning:
        # All the games start together, so the first rounds hold only their openings.
        enough = max(_ENOUGH, _ROUNDS_TO_MIX * TURNS * sizes.games)
        return sizes.window if buffer.added >= min(sizes.window // 2, enough) else 0
    # Results pass back only a few turns each time that the window fills anew, so it starts small.
    window = min(sizes.window, sizes.positions + positions // _WINDOWS_IN_A_RUN)
    return window if buffer.added > min(positions // _WINDOWS_IN_A_RUN // 2, _ENOUGH) else 0
