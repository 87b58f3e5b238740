"""Backgammon's nets in a file."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rollwright_core.ai.backgammon.input_names import ALL_NAMES, QUICK_NAMES
from rollwright_core.ai.nets.files import (
    Arrays,
    WeightsError,
    arrays_of,
    check_layout,
    layout_hash,
    load_arrays,
    net_in,
    save_arrays,
)
from rollwright_core.ai.nets.net import Net

WEIGHTS = Path(__file__).with_name("backgammon.weights")

INPUTS = {"contact": ALL_NAMES, "scout": QUICK_NAMES, "race": QUICK_NAMES}

_FIRST_FORMAT_INPUTS = {"contact": 272, "scout": 224, "race": 224}


def save_nets(path: Path, nets: Mapping[str, Net]) -> None:
    save_arrays(path, arrays_of(nets) | {"layout": layout_hash(INPUTS)})


def load_nets(path: Path = WEIGHTS) -> dict[str, Net]:
    arrays = load_arrays(path)
    widths = {name: arrays.get(f"{name}.widths", [0])[0] for name in _FIRST_FORMAT_INPUTS}
    if "layout" not in arrays and widths == _FIRST_FORMAT_INPUTS:
        _migrate(arrays)
    else:
        check_layout(path, arrays, INPUTS)
    nets = {name: net_in(arrays, name) for name in INPUTS}
    if not all(np.isfinite(net.weights).all() for net in nets.values()):
        raise WeightsError(f"the weights in {path} are not all finite numbers")
    return nets


def _migrate(arrays: Arrays) -> None:
    """The first format's contact net gives the later inputs no weight."""
    widths = arrays["contact.widths"]
    added = np.zeros((len(ALL_NAMES) - widths[0]) * widths[1])
    arrays["contact.weights"] = np.insert(arrays["contact.weights"], widths[0] * widths[1], added)
    widths[0] = len(ALL_NAMES)
