"""Fits a net to target chances."""

from collections.abc import Sequence

import numpy as np

from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Floats, Net, build_net, matrices
from ai_worker.training.optimiser import Optimiser

AVERAGED_STEPS = 200


def random_net(widths: Sequence[int], outcomes: int, random: np.random.Generator) -> Net:
    """A net to start from, which finds every outcome equally likely."""
    net = build_net(widths, outcomes)
    for matrix in matrices(net)[:-1]:
        matrix[:-1] = random.normal(0, len(matrix) ** -0.5, matrix[:-1].shape)
    return net


class Learner:
    """Trains a copy of `net`, and keeps `net` itself at the copy's running average.

    The average is free of the noise of the last few steps: play with it, and ship it.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        self._latest = build_net(net.widths[:-1].tolist(), net.outcomes, net.weights)
        self._optimisers = [Optimiser(matrix) for matrix in matrices(self._latest)]

    def step(self, inputs: Floats, targets: Floats, rate: float) -> float:
        """Lower the cross-entropy on one batch, and return its mean squared error beforehand.

        Both arrays may have more columns than the net uses.
        """
        outcomes = self.net.outcomes
        signals = [inputs[:, : self.net.widths[0]]]
        for optimiser in self._optimisers:
            signal = signals[-1] @ optimiser.matrix[:-1]
            signal += optimiser.matrix[-1]
            if optimiser is not self._optimisers[-1]:
                np.maximum(signal, 0, out=signal)
            signals.append(signal)

        error = signals.pop()
        logits = np.ascontiguousarray(error[:, :outcomes].T)
        shares = np.exp(np.maximum(logits - logits.max(axis=0), -25))
        error[:] = 0
        error[:, :outcomes] = (shares / shares.sum(axis=0)).T - targets[:, :outcomes]
        squared_error = float(np.vdot(error, error)) / len(error)

        for optimiser in reversed(self._optimisers):
            signal = signals.pop()
            gradient = np.empty_like(optimiser.matrix)
            np.matmul(signal.T, error, out=gradient[:-1])
            gradient[-1] = np.ones(len(error), np.float32) @ error
            if signals:
                error = error @ optimiser.matrix[:-1].T
                error *= signal > 0
            optimiser.step(gradient, rate)

        share = 1 / min(AVERAGED_STEPS, 1 + int(self._optimisers[0].steps) / 20)
        self.net.weights[:] += share * (self._latest.weights - self.net.weights)
        return squared_error

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        arrays = {"average": self.net.weights, "latest": self._latest.weights}
        for depth, optimiser in enumerate(self._optimisers):
            arrays |= {f"{depth}.{name}": getattr(optimiser, name) for name in Optimiser.STATE}
        return arrays
