"""The bits of a 64-bit mask, in one machine instruction each. Only kernels can call these."""

from llvmlite import ir

from rollwright_core.compiling.intrinsics import WORD, intrinsic

_ZERO_IS_DEFINED = ir.IntType(1)(0)


@intrinsic(lambda code, mask: code.builder.sub(WORD(63), code.builder.ctlz(mask, _ZERO_IS_DEFINED)))
def highest(mask: int) -> int:
    """The highest set bit, or -1."""


@intrinsic(lambda code, mask: code.builder.cttz(mask, _ZERO_IS_DEFINED))
def lowest(mask: int) -> int:
    """The lowest set bit, or 64."""


@intrinsic(lambda code, mask: code.builder.ctpop(mask))
def population(mask: int) -> int:
    """How many bits are set."""
