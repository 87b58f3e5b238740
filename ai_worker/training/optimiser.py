"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of each layer's gradients.

Targets from lookahead cost far more than steps do, so a dearer step that learns more pays.
"""

import numpy as np

from ai_worker.nets.net import Floats
from engine_service.compiling.kernels import (
    fastmath_kernel,
)

MOMENTUM = 0.9
MEMORY = 0.99
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 100
STEPS_PER_SAMPLE = 3
STEPS_PER_BASIS = 60


class Optimiser:
    """Updates one matrix in place."""

    STATE = ("left", "right", "left_basis", "right_basis", "mean", "square", "steps")

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        rows, columns = matrix.shape
        self.left = np.zeros((rows, rows), np.float32)
        self.right = np.zeros((columns, columns), np.float32)
        self.left_basis = np.eye(rows, dtype=np.float32)
        self.right_basis = np.eye(columns, dtype=np.float32)
        self.mean = np.zeros_like(matrix)
        self.square = np.zeros_like(matrix)
        self.steps = np.zeros((), np.int64)

    def step(self, gradient: Floats, rate: float) -> None:
        done = int(self.steps)
        self.steps += 1
        if done % STEPS_PER_SAMPLE == 0:
            self.left += 0.03 * (gradient @ gradient.T - self.left)
            self.right += 0.03 * (gradient.T @ gradient - self.right)
        if done % (STEPS_PER_BASIS if done > WARM_UP_STEPS else 10) == 0:
            self._find_bases()
        rate *= min(1.0, (done + 1) / WARM_UP_STEPS)
        turned = self.left_basis.T @ gradient @ self.right_basis
        unbiased = (1 - MEMORY ** (done + 1)) ** 0.5 / (1 - MOMENTUM ** (done + 1))
        _adam(turned.ravel(), self.mean.ravel(), self.square.ravel(), rate * unbiased)
        self.matrix *= 1 - rate * WEIGHT_DECAY
        self.matrix -= self.left_basis @ turned @ self.right_basis.T

    def _find_bases(self) -> None:
        left, right = np.linalg.eigh(self.left)[1], np.linalg.eigh(self.right)[1]
        left_turn, right_turn = left.T @ self.left_basis, self.right_basis.T @ right
        self.mean[:] = left_turn @ self.mean @ right_turn
        self.square[:] = (left_turn**2 + 1e-12) @ self.square @ (right_turn**2 + 1e-12)
        self.left_basis[:], self.right_basis[:] = left, right


@fastmath_kernel
def _adam(gradient: Floats, mean: Floats, square: Floats, rate: float) -> None:
    """Overwrites the gradient with the step."""
    # Directions that the data never takes hold only rounding noise, which must not be scaled up.
    floor = np.float32(0)
    for at in range(len(gradient)):
        floor += gradient[at] * gradient[at]
    floor = np.float32(1e-7 * floor / len(gradient) + 1e-20)
    for at in range(len(gradient)):
        mean[at] += np.float32(1 - MOMENTUM) * (gradient[at] - mean[at])
        square[at] += np.float32(1 - MEMORY) * (gradient[at] * gradient[at] + floor - square[at])
        spread = np.sqrt(max(square[at], mean[at] * mean[at]))
        gradient[at] = np.float32(rate) * mean[at] / spread
