"""Tandem's weights in a file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.nets.files import (
    Arrays,
    check_layout,
    layout_hash,
    load_arrays,
    save_arrays,
)
from rollwright_core.ai.nets.layers import LANES
from rollwright_core.ai.nets.net import Floats, aligned
from rollwright_core.ai.tandem.pooling import WIDTH
from rollwright_core.ai.tandem.table import BLOCKS, TABLE_ROWS

WEIGHTS = Path(__file__).with_name("tandem.weights")

INPUTS = 2 * WIDTH + LANES
HIDDEN = 64
CORRECTION, LOG_TURNS, LOG_SPREAD, SHARPNESS, SHARPNESS_BY_RACE = range(5)
"""The net's outputs. `LOG_TURNS` and `LOG_SPREAD` say how many turns a seat needs when the limit is
in sight. The last two have only a bias: they say how sure of the leader the chances are to be."""

_LAYOUT = (BLOCKS, TABLE_ROWS, WIDTH, INPUTS, HIDDEN)
_FIRST_FORMAT_SHAPES = {"table": (4713, 64), "hidden": (3, 145, 64), "output": (3, 65, 16)}


class Weights(NamedTuple):
    """All that is learned. The layers have a matrix for each number of players."""

    table: Floats
    hidden: Floats
    output: Floats


def blank_weights() -> Weights:
    """Weights that correct nothing."""
    return Weights(
        aligned(TABLE_ROWS, WIDTH), aligned(3, INPUTS + 1, HIDDEN), aligned(3, HIDDEN + 1, LANES)
    )


def save_weights(path: Path, weights: Weights) -> None:
    halves = {name: part.astype(np.float16) for name, part in weights._asdict().items()}
    save_arrays(path, halves | {"layout": layout_hash(_LAYOUT)})


def load_weights(path: Path = WEIGHTS) -> Weights:
    arrays, weights = load_arrays(path), blank_weights()
    if {name: array.shape for name, array in arrays.items()} == _FIRST_FORMAT_SHAPES:
        _migrate(arrays)
    else:
        check_layout(path, arrays, _LAYOUT)
    for name, part in weights._asdict().items():
        part[:] = arrays[name]
    return weights


def _migrate(arrays: Arrays) -> None:
    """The first format's vectors are narrower: the rest of each is zero, and has no weight."""
    width = arrays["table"].shape[1]
    arrays["table"] = np.pad(arrays["table"], [(0, 0), (0, WIDTH - width)])
    arrays["hidden"] = np.insert(
        arrays["hidden"], np.repeat([width, 2 * width], WIDTH - width), 0, 1
    )
