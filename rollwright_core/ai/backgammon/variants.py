"""What each game of the family brings to the AI. All the rest is shared."""

from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from rollwright_core.ai.backgammon import fevga_inputs, inputs, plakoto_inputs
from rollwright_core.ai.backgammon.marks import (
    MARK_BYTE,
    NO_TRIPLES,
    PINS,
    SAME_DIRECTION,
    new_mark,
)
from rollwright_core.games.backgammon import fevga, kernels, long_nardi, plakoto
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.state import Variant


class Parts(NamedTuple):
    name: str
    """As `rollwright train` and a weights file have it."""
    steps: ModuleType
    """It has the kernels `generate` and `make_play`."""
    inputs: ModuleType
    """It has the kernels `write_quick` and `write_tactics`, and `QUICK_NAMES` and `ALL_NAMES`."""
    ending: int
    """The traits of `marks`."""
    shipped: str

    @property
    def weights(self) -> Path:
        return Path(__file__).with_name(f"{self.shipped}.weights")


_AROUND = NO_TRIPLES | SAME_DIRECTION

PARTS = {
    Variant.STANDARD: Parts("backgammon", kernels, inputs, 0, "backgammon"),
    Variant.HYPERGAMMON: Parts("hypergammon", kernels, inputs, 0, "hypergammon"),
    Variant.PORTES: Parts("portes", kernels, inputs, NO_TRIPLES, "backgammon"),
    Variant.PLAKOTO: Parts("plakoto", plakoto, plakoto_inputs, NO_TRIPLES | PINS, "plakoto"),
    Variant.FEVGA: Parts("fevga", fevga, fevga_inputs, _AROUND, "fevga"),
    Variant.LONG_NARDI: Parts("long_nardi", long_nardi, fevga_inputs, _AROUND, "long_nardi"),
}


def played_as(variant: Variant) -> Variant:
    """The key of `PARTS` for a game's variant. Nackgammon is backgammon from another start."""
    return Variant.STANDARD if variant is Variant.NACKGAMMON else variant


def set_mark(boards: Board, variant: Variant) -> None:
    """Mark a board, or each of many, as one of this variant."""
    if played_as(variant) is not Variant.STANDARD:
        mark = new_mark(variant, PARTS[variant].ending)
        boards[..., MARK_BYTE] = boards[..., OPPONENT + MARK_BYTE] = mark
