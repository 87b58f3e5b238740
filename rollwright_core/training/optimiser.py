"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of each layer's gradients.

Targets from lookahead cost far more than steps do, so a dearer step that learns more pays.
"""

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.devices import Device

MOMENTUM = 0.9
MEMORY = 0.99
WEIGHT_DECAY = 0.03
WARM_UP_STEPS = 100
STEPS_PER_SAMPLE = 4
STEPS_PER_BASIS = 160
TALLEST = 1024
"""A matrix with more rows is a table, and only its columns are turned."""


class Optimiser:
    """Updates one matrix in place."""

    STATE = ("left", "right", "left_basis", "right_basis", "mean", "square", "steps")

    def __init__(self, device: Device, matrix: Floats) -> None:
        self._device, xp = device, device.xp
        self.matrix = matrix
        rows, columns = matrix.shape
        self._is_table = rows > TALLEST
        rows = 0 if self._is_table else rows
        self.left = xp.zeros((rows, rows), np.float32)
        self.right = xp.zeros((columns, columns), np.float32)
        self.left_basis = xp.eye(rows, dtype=np.float32)
        self.right_basis = xp.eye(columns, dtype=np.float32)
        self.mean = xp.zeros_like(matrix)
        self.square = xp.zeros_like(matrix)
        self.steps = np.zeros((), np.int64)

    def step(self, gradient: Floats, rate: float) -> None:
        xp, done = self._device.xp, int(self.steps)
        self.steps += 1
        if done % STEPS_PER_SAMPLE == 0:
            if not self._is_table:
                self.left += 0.03 * (gradient @ gradient.T - self.left)
            self.right += 0.03 * (gradient.T @ gradient - self.right)
        if done % (STEPS_PER_BASIS if done > 4 * WARM_UP_STEPS else 20) == 0:
            self._find_bases()
        rate *= min(1.0, (done + 1) / WARM_UP_STEPS)
        turned = gradient @ self.right_basis
        turned = turned if self._is_table else self.left_basis.T @ turned
        self.mean += (1 - MOMENTUM) * (turned - self.mean)
        turned *= turned
        # Neither rounding noise, nor a row of a table that is seldom seen, must be scaled up.
        turned += (1e-3 if self._is_table else 1e-7) * turned.mean() + 1e-20
        self.square += (1 - MEMORY) * (turned - self.square)
        step = self.mean / xp.maximum(xp.sqrt(self.square), abs(self.mean))
        step *= rate * (1 - MEMORY ** (done + 1)) ** 0.5 / (1 - MOMENTUM ** (done + 1))
        self.matrix *= 1 - rate * WEIGHT_DECAY
        self.matrix -= (step if self._is_table else self.left_basis @ step) @ self.right_basis.T

    def _find_bases(self) -> None:
        right = self._basis(self.right)
        turn = self.right_basis.T @ right
        self.mean[:], self.square[:] = self.mean @ turn, self.square @ (turn**2 + 1e-12)
        self.right_basis[:] = right
        if not self._is_table:
            left = self._basis(self.left)
            turn = left.T @ self.left_basis
            self.mean[:], self.square[:] = turn @ self.mean, (turn**2 + 1e-12) @ self.square
            self.left_basis[:] = left

    def _basis(self, products: Floats) -> Floats:
        # Dead units leave many equal eigenvalues, on which a solver may fail in single precision.
        vectors = np.linalg.eigh(self._device.to_host(products).astype(np.float64))[1]
        basis: Floats = self._device.xp.asarray(vectors, np.float32)
        return basis
