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
from rollwright_core.compiling.vectors import (
    across,
    broadcast,
    filled,
    floats,
    larger,
    load,
    shuffled,
    store,
)
from rollwright_core.games.backgammon.bits import OPPONENT, SIDE, Board
from rollwright_core.games.backgammon.points import BAR

PLANES_SIZE = 4 * BAR
MASK_SIZE = BAR - 1


def _emit_planes(code: Code, board: Any, side: Any, row: Any, at: Any) -> None:
    builder, kind = code.builder, floats(OPPONENT)
    past_tray = [*range(1, OPPONENT), OPPONENT - 1]
    # A pinned checker is negative, and so is in no plane.
    counts = builder.sitofp(shuffled(builder, load(builder, board, side, SIDE), past_tray), kind)
    planes = [
        builder.uitofp(builder.fcmp_ordered(test, counts, filled(kind, count)), kind)
        for test, count in (("==", 1), (">=", 2), (">=", 3))
    ]
    spares = builder.fmul(builder.fsub(counts, filled(kind, 3)), filled(kind, 0.5))
    for index, plane in enumerate([*planes, larger(builder, spares, kind(None))]):
        store(builder, row, builder.add(at, WORD(index * BAR)), plane)


def _emit_mask(code: Code, mask: Any, row: Any, at: Any) -> None:
    builder, words = code.builder, ir.VectorType(ir.IntType(32), 8)
    spread = broadcast(builder, builder.trunc(mask, words.element), words.count)
    for first in range(0, MASK_SIZE, words.count):
        bits = builder.and_(spread, words([2 << first + lane for lane in range(words.count)]))
        ones = builder.uitofp(builder.icmp_unsigned("!=", bits, words(None)), floats(words.count))
        store(builder, row, builder.add(at, WORD(first)), ones)


def total_of(worth: Callable[[int], int], bits: int = 16) -> Callable[[Board, int], int]:
    """Make a function of a board and a side that adds up `worth(point)` over its checkers."""
    kind = ir.VectorType(ir.IntType(bits), OPPONENT)
    weights = kind([worth(point) if 0 < point <= BAR else 0 for point in range(OPPONENT)])

    def emit(code: Code, board: Any, side: Any) -> Any:
        builder = code.builder
        counts = load(builder, board, side, SIDE)
        # This leaves 1 of a pinned checker.
        counts = builder.zext(builder.and_(counts, filled(SIDE, 127)), kind)
        total = across(builder, builder.mul(counts, weights), builder.add)
        return builder.sext(builder.extract_element(total, WORD(0)), WORD)

    @intrinsic(emit)
    def total(board: Board, side: int) -> int: ...

    return total


pips = total_of(lambda point: point)
checkers_left = total_of(lambda point: 1)


@intrinsic(_emit_mask)
def write_mask(mask: int, row: Floats, at: int) -> None:
    """For each of the 24 points: 1 if it is in the mask, and else 0."""


@intrinsic(_emit_planes)
def write_planes(board: Board, side: int, row: Floats, at: int) -> None:
    """For each point and the bar: a blot, a made point, a spare, and more spares.

    Seven inputs past `PLANES_SIZE` are overwritten too, so those must be written later.
    """
