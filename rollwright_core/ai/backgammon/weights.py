"""A game's three nets in a file, which names the game."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from rollwright_core.ai.backgammon.input_names import ALL_NAMES
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.files import (
    Arrays,
    LayoutError,
    WeightsError,
    arrays_of,
    check_layout,
    layout_hash,
    load_arrays,
    net_in,
    save_arrays,
)
from rollwright_core.ai.nets.net import Net
from rollwright_core.games.backgammon.state import Variant

WEIGHTS = PARTS[Variant.STANDARD].weights

_FIRST_FORMAT_INPUTS = {"contact": 272, "scout": 224, "race": 224}


def inputs_by_net(variant: Variant) -> dict[str, list[str]]:
    inputs = PARTS[variant].inputs
    return {"contact": inputs.ALL_NAMES, "scout": inputs.QUICK_NAMES, "race": inputs.QUICK_NAMES}


def save_nets(path: Path, nets: Mapping[str, Net], variant: Variant = Variant.STANDARD) -> None:
    layout = layout_hash(inputs_by_net(variant))
    save_arrays(path, arrays_of(nets) | {"layout": layout, "game": PARTS[variant].name})


def variant_named(path: Path) -> Variant:
    """Files of versions 1 and 2 name no game, and are backgammon's if their layout is."""
    name = str(load_arrays(path).get("game", PARTS[Variant.STANDARD].name))
    for variant, parts in PARTS.items():
        if parts.name == name:
            return variant
    raise LayoutError(path)


def load_nets(path: Path | None = None, variant: Variant = Variant.STANDARD) -> dict[str, Net]:
    """The shipped nets, or those of any game with the same inputs."""
    path, inputs = path or PARTS[variant].weights, inputs_by_net(variant)
    arrays = load_arrays(path)
    widths = {name: arrays.get(f"{name}.widths", [0])[0] for name in _FIRST_FORMAT_INPUTS}
    if "layout" not in arrays and widths == _FIRST_FORMAT_INPUTS:
        _migrate(arrays)
    check_layout(path, arrays, inputs)
    nets = {name: net_in(arrays, name) for name in inputs}
    if not all(np.isfinite(net.weights).all() for net in nets.values()):
        raise WeightsError(f"the weights in {path} are not all finite numbers")
    return nets


def _migrate(arrays: Arrays) -> None:
    """The first format's contact net gives the later inputs no weight."""
    widths = arrays["contact.widths"]
    added = np.zeros((len(ALL_NAMES) - widths[0]) * widths[1])
    arrays["contact.weights"] = np.insert(arrays["contact.weights"], widths[0] * widths[1], added)
    widths[0] = len(ALL_NAMES)
    arrays["layout"] = np.array(layout_hash(inputs_by_net(Variant.STANDARD)))
