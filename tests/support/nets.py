"""What a net gives in plain matrix arithmetic, for its kernels to be compared with."""

import numpy as np

from rollwright_core.ai.nets.layers import MAX_OUTCOMES
from rollwright_core.ai.nets.net import matrices


def exact_chances(net, inputs):
    signal = inputs[:, : net.widths[0]].astype(float)
    for depth, matrix in enumerate(matrices(net)):
        sums = signal @ matrix[:-1] + matrix[-1]
        signal = sums.clip(0, 4) ** 2 if net.squared and depth == 0 else np.maximum(sums, 0)
    logits = sums[:, : net.outcomes]
    shares = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances = shares / shares.sum(axis=1, keepdims=True)
    return np.pad(chances, [(0, 0), (0, MAX_OUTCOMES - net.outcomes)])
