"""Fits fully connected layers by gradient descent."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rollwright_core.ai.nets.files import Arrays
from rollwright_core.ai.nets.layers import SQUARED_CLIP
from rollwright_core.ai.nets.net import Floats, Net, build_net, matrices
from rollwright_core.compiling.devices import Device
from rollwright_core.training.optimiser import Optimiser

AVERAGED_STEPS = 200
LARGE_ERROR = 0.05
"""In equity. The loss grows as the square of a smaller error, and in line with a larger one."""
CROSS_ENTROPY_SHARE = 0.1
"""It keeps small chances true, which hardly move an equity."""


def random_net(widths: Sequence[int], outcomes: int, random: np.random.Generator) -> Net:
    """A net to start from, which finds every outcome equally likely."""
    net = build_net(widths, outcomes, squared=True)
    for matrix in matrices(net)[:-1]:
        matrix[:-1] = random.normal(0, len(matrix) ** -0.5, matrix[:-1].shape)
    return net


def signals_through(
    device: Device, layers: Sequence[Floats], inputs: Floats, squared: bool = False
) -> list[Floats]:
    """The inputs, and what comes out of each layer. All but the last end in a ReLU."""
    signals = [inputs]
    for matrix in layers:
        signals.append(signals[-1] @ matrix[:-1])
        floor = -np.inf if matrix is layers[-1] else 0.0
        cap = SQUARED_CLIP if squared and matrix is layers[0] else 0.0
        device.activate(signals[-1], matrix[-1], floor, cap)
    return signals


def chances_from(device: Device, logits: Floats) -> Floats:
    """The softmax of each row."""
    xp = device.xp
    # Sums along short rows are slow.
    columns = xp.ascontiguousarray(logits.T, np.float32)
    shares: Floats = xp.exp(xp.maximum(columns - columns.max(axis=0), -25))
    shares /= shares.sum(axis=0)
    return shares.T


def pass_back(
    device: Device,
    optimisers: Sequence[Optimiser],
    signals: Sequence[Floats],
    error: Floats,
    rate: float,
    squared: bool = False,
) -> Floats:
    """Update the layers by the gradient at their outputs. Return it at the first one's sums."""
    xp = device.xp
    ones = xp.ones((1, len(error)), np.float32)
    for depth in reversed(range(len(optimisers))):
        optimiser = optimisers[depth]
        gradient = xp.concatenate([signals[depth].T @ error, ones @ error])
        if depth:
            error = error @ optimiser.matrix[:-1].T
            signal = signals[depth]
            if squared and depth == 1:
                error *= xp.sqrt(4 * signal)
                error *= signal < SQUARED_CLIP**2
            else:
                error *= signal > 0
        optimiser.step(gradient, rate)
    return error


def follow(average: Floats, latest: Floats, steps: int) -> None:
    """A running average is free of the noise of the last few steps: play with it, and ship it."""
    average += (latest - average) / min(AVERAGED_STEPS, 1 + steps / 20)


def optimisers_state(optimisers: Sequence[Optimiser]) -> Arrays:
    return {
        f"{depth}.{name}": getattr(optimiser, name)
        for depth, optimiser in enumerate(optimisers)
        for name in Optimiser.STATE
    }


class NetLearner:
    """Fits a copy of a net to target chances. `net` is the running average, on the device.

    Each row of `payoffs` gives the chances an equity. Errors in those decide plays, so they are
    most of the loss.
    """

    def __init__(self, device: Device, net: Net, payoffs: ArrayLike) -> None:
        self._device = device
        self._payoffs = device.xp.asarray(payoffs, np.float32)
        self.net = net._replace(weights=device.xp.array(net.weights))
        self._latest = net._replace(weights=device.xp.array(net.weights))
        self._layers = matrices(self._latest)
        self._optimisers = [Optimiser(device, matrix) for matrix in self._layers]

    def step(self, inputs: Floats, targets: Floats, rate: float) -> None:
        """Lower the loss on one batch."""
        device, xp, net = self._device, self._device.xp, self.net
        signals = signals_through(device, self._layers, inputs, net.squared)
        chances = chances_from(device, signals[-1][:, : net.outcomes])
        gaps = (chances - targets) @ self._payoffs.T
        slopes = (gaps / xp.sqrt(1 + (gaps / LARGE_ERROR) ** 2)) @ self._payoffs
        slopes -= (slopes * chances).sum(axis=1, keepdims=True)
        error = xp.zeros_like(signals[-1])
        error[:, : net.outcomes] = slopes * chances + CROSS_ENTROPY_SHARE * (chances - targets)
        pass_back(device, self._optimisers, signals, error, rate, net.squared)
        follow(self.net.weights, self._latest.weights, int(self._optimisers[0].steps))

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        weights = {"average": self.net.weights, "latest": self._latest.weights}
        return weights | optimisers_state(self._optimisers)
