"""Small numbers side by side in the bits of one."""

from collections.abc import Iterable
from itertools import accumulate


class Fields:
    """A layout, given as each field's width from the least significant bit."""

    def __init__(self, *widths: int) -> None:
        self._shifts = (0, *accumulate(widths[:-1]))
        self._masks = tuple((1 << width) - 1 for width in widths)

    def join(self, values: Iterable[int]) -> int:
        return sum(map(int.__lshift__, values, self._shifts))

    def split(self, bits: int) -> list[int]:
        return [bits >> shift & mask for shift, mask in zip(self._shifts, self._masks, strict=True)]
