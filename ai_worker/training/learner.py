"""Fits fully connected layers by gradient descent."""

from collections.abc import Sequence

import numpy as np

from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Floats, Net, build_net, matrices
from ai_worker.training.optimiser import Optimiser
from engine_service.compiling.devices import Device

AVERAGED_STEPS = 200


def random_net(widths: Sequence[int], outcomes: int, random: np.random.Generator) -> Net:
    """A net to start from, which finds every outcome equally likely."""
    net = build_net(widths, outcomes)
    for matrix in matrices(net)[:-1]:
        matrix[:-1] = random.normal(0, len(matrix) ** -0.5, matrix[:-1].shape)
    return net


def signals_through(device: Device, layers: Sequence[Floats], inputs: Floats) -> list[Floats]:
    """The inputs, and what comes out of each layer. All but the last end in a ReLU."""
    signals = [inputs]
    for matrix in layers:
        signals.append(signals[-1] @ matrix[:-1])
        device.activate(signals[-1], matrix[-1], -np.inf if matrix is layers[-1] else 0.0)
    return signals


def chances_from(device: Device, logits: Floats) -> Floats:
    """The softmax of each row."""
    xp = device.xp
    # Sums along short rows are slow.
    columns = xp.ascontiguousarray(logits.T)
    shares: Floats = xp.exp(xp.maximum(columns - columns.max(axis=0), -25))
    shares /= shares.sum(axis=0)
    return shares.T


def pass_back(
    device: Device,
    optimisers: Sequence[Optimiser],
    signals: Sequence[Floats],
    error: Floats,
    rate: float,
) -> Floats:
    """Update the layers by the gradient at their outputs. Return it at the first one's sums."""
    xp = device.xp
    ones = xp.ones((1, len(error)), np.float32)
    for depth in reversed(range(len(optimisers))):
        optimiser = optimisers[depth]
        gradient = xp.concatenate([signals[depth].T @ error, ones @ error])
        if depth:
            error = error @ optimiser.matrix[:-1].T
            error *= signals[depth] > 0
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
    """Fits a copy of a net to target chances. `net` is the running average, on the device."""

    def __init__(self, device: Device, net: Net) -> None:
        self._device = device
        self.net = net._replace(weights=device.xp.array(net.weights))
        self._latest = net._replace(weights=device.xp.array(net.weights))
        self._layers = matrices(self._latest)
        self._optimisers = [Optimiser(device.xp, matrix) for matrix in self._layers]

    def step(self, inputs: Floats, targets: Floats, weights: Floats | float, rate: float) -> None:
        """Lower the weighted cross-entropy on one batch. `inputs` may be wider than the net."""
        device, outcomes = self._device, self.net.outcomes
        signals = signals_through(device, self._layers, inputs[:, : int(self.net.widths[0])])
        error = device.xp.zeros_like(signals[-1])
        error[:, :outcomes] = (chances_from(device, signals[-1][:, :outcomes]) - targets) * weights
        pass_back(device, self._optimisers, signals, error, rate)
        follow(self.net.weights, self._latest.weights, int(self._optimisers[0].steps))

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        weights = {"average": self.net.weights, "latest": self._latest.weights}
        return weights | optimisers_state(self._optimisers)
