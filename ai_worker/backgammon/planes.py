"""The inputs that take a whole side at once, as vector code. Only kernels can call these."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from ai_worker.nets.net import Floats
from ai_worker.nets.vectors import WORD, across, filled, floats, larger, load, store
from engine_service.games.backgammon.bits import OPPONENT, Board
from engine_service.games.backgammon.state import BAR

PLANES_SIZE = 4 * BAR


def _counts(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    board = context.make_array(signature.args[0])(context, builder, args[0]).data
    return load(builder, board, args[1], ir.VectorType(ir.IntType(8), OPPONENT))


def _emit_planes(context: Any, builder: Any, signature: Any, args: Any) -> None:
    kind = floats(OPPONENT)
    counts = _counts(context, builder, signature, args)
    past_tray = ir.VectorType(ir.IntType(32), OPPONENT)([*range(1, OPPONENT), OPPONENT - 1])
    counts = builder.uitofp(builder.shuffle_vector(counts, counts, past_tray), kind)
    planes = [
        builder.uitofp(builder.fcmp_ordered(test, counts, filled(kind, count)), kind)
        for test, count in (("==", 1), (">=", 2), (">=", 3))
    ]
    spares = builder.fmul(builder.fsub(counts, filled(kind, 3)), filled(kind, 0.5))
    row = context.make_array(signature.args[2])(context, builder, args[2]).data
    for index, plane in enumerate([*planes, larger(builder, spares, kind(None))]):
        store(builder, row, builder.add(args[3], WORD(index * BAR)), plane)


def total_of(worth: Callable[[int], int]) -> Callable[[Board, int], int]:
    """Make a function of a board and a side that adds up `worth(point)` over its checkers."""
    kind = ir.VectorType(ir.IntType(16), OPPONENT)
    weights = kind([worth(point) if 0 < point <= BAR else 0 for point in range(OPPONENT)])

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counts = builder.zext(_counts(context, builder, signature, args), kind)
        total = across(builder, builder.mul(counts, weights), builder.add)
        return builder.sext(builder.extract_element(total, WORD(0)), WORD)

    total: Callable[[Board, int], int] = intrinsic(
        lambda _typing, board, side: (types.int64(board, types.int64), emit)
    )
    return total


pips = total_of(lambda point: point)
checkers_left = total_of(lambda point: 1)

if TYPE_CHECKING:

    def write_planes(board: Board, side: int, row: Floats, at: int) -> None:
        """For each point and the bar: a blot, a made point, a spare, and more spares.

        Seven inputs past `PLANES_SIZE` are zeroed too.
        """

else:

    @intrinsic
    def write_planes(_typing, board, side, row, at):
        return types.void(board, types.int64, row, types.int64), _emit_planes
