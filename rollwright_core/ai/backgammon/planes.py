"""The inputs that take a whole side at once, as vector code. Only kernels can call these."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.intrinsics import (
    WORD,
    Code,
    intrinsic,
)
from rollwright_core.compiling.vectors import across, filled, floats, larger, load, shuffled, store
from rollwright_core.games.backgammon.bits import OPPONENT, SIDE, Board
from rollwright_core.games.backgammon.points import BAR

PLANES_SIZE = 4 * BAR


def _emit_planes(code: Code, board: Any, side: Any, row: Any, at: Any) -> None:
    builder, kind = code.builder, floats(OPPONENT)
    past_tray = [*range(1, OPPONENT), OPPONENT - 1]
    counts = builder.uitofp(shuffled(builder, load(builder, board, side, SIDE), past_tray), kind)
    planes = [
        builder.uitofp(builder.fcmp_ordered(test, counts, filled(kind, count)), kind)
        for test, count in (("==", 1), (">=", 2), (">=", 3))
    ]
    spares = builder.fmul(builder.fsub(counts, filled(kind, 3)), filled(kind, 0.5))
    for index, plane in enumerate([*planes, larger(builder, spares, kind(None))]):
        store(builder, row, builder.add(at, WORD(index * BAR)), plane)


def total_of(worth: Callable[[int], int], bits: int = 16) -> Callable[[Board, int], int]:
    """Make a function of a board and a side that adds up `worth(point)` over its checkers."""
    kind = ir.VectorType(ir.IntType(bits), OPPONENT)
    weights = kind([worth(point) if 0 < point <= BAR else 0 for point in range(OPPONENT)])

    def emit(code: Code, board: Any, side: Any) -> Any:
        builder = code.builder
        counts = builder.zext(load(builder, board, side, SIDE), kind)
        total = across(builder, builder.mul(counts, weights), builder.add)
        return builder.sext(builder.extract_element(total, WORD(0)), WORD)

    @intrinsic(emit)
    def total(board: Board, side: int) -> int: ...

    return total


pips = total_of(lambda point: point)
checkers_left = total_of(lambda point: 1)


@intrinsic(_emit_planes)
def write_planes(board: Board, side: int, row: Floats, at: int) -> None:
    """For each point and the bar: a blot, a made point, a spare, and more spares.

    Seven inputs past `PLANES_SIZE` are overwritten too, so those must be written later.
    """
