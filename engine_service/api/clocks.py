"""Clocks to and from their messages."""

from functools import lru_cache

from rollwright.v1 import game_pb2
from rollwright_core.table.clock import Clock, TimeControl


def read_time_control(message: game_pb2.TimeControl) -> TimeControl:
    """Unchecked until it makes a clock."""
    return TimeControl(message.reserve_ms, message.delay_ms, message.increment_ms)


def write_clock(message: game_pb2.Clock, clock: Clock, running: int | None) -> None:
    message.MergeFromString(_encode_control(clock.control))
    message.remaining_ms.extend(clock.remaining_ms)
    if running is not None:
        message.running = running
        message.delay_left_ms = clock.delays_ms[running]
        message.timeout_after_ms = clock.allowed_ms(running)


@lru_cache(maxsize=256)
def _encode_control(control: TimeControl) -> bytes:
    return game_pb2.Clock(control=game_pb2.TimeControl(**control._asdict())).SerializeToString()
