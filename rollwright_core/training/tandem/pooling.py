"""Pools the table's rows for a batch of positions, and carries the gradient back to them.

A GPU gives each lane a thread, and a processor takes all the lanes of a row at once.
"""

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.chances import slots_of
from rollwright_core.ai.tandem.pooling import WIDTH
from rollwright_core.ai.tandem.table import Rows
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.compiling.masks import lowest
from rollwright_core.compiling.memory import add_at, local_array
from rollwright_core.games.tandem.kernels import SLOTS, owner

_local_vector = local_array(np.float32, WIDTH)


def pool_rows(device: Device, table: Floats, rows: Rows, inputs: Floats) -> None:
    """`inputs` is by position and seat, and starts as zeros."""
    count, players = inputs.shape[:2]
    if device.is_gpu:
        device.run(_pool, count * players * WIDTH, table, rows, players, inputs)
    else:
        _pool_whole_rows(table, rows, inputs)


def table_gradient(
    device: Device, table: Floats, rows: Rows, inputs: Floats, error: Floats
) -> Floats:
    """From the `error`, which is the gradient at the inputs."""
    count, players = inputs.shape[:2]
    gradient: Floats = device.xp.zeros_like(table)
    if device.is_gpu:
        items = count * players * WIDTH
        device.run(_spread, items, table, rows, players, inputs, error, gradient.reshape(-1))
    else:
        _spread_whole_rows(table, rows, inputs, error, gradient)
    return gradient


@inline_kernel
def _lane_sum(table: Floats, rows: Rows, lane: int) -> np.float32:
    total = np.float32(0)
    for place in range(1, rows[0] + 1):
        total += table[np.uint32(rows[np.uint32(place)]), np.uint32(lane)]
    return total


@kernel
def _pool(start: int, stop: int, table: Floats, rows: Rows, players: int, inputs: Floats) -> None:
    for item in range(start, stop):
        lane, (index, seat) = item % WIDTH, divmod(item // WIDTH, players)
        total = peak = np.float32(0)
        slots = slots_of(seat, players)
        while slots:
            signal = max(_lane_sum(table, rows[index, lowest(slots)], lane), np.float32(0))
            total, peak = total + signal, max(peak, signal)
            slots &= slots - 1
        inputs[index, seat, lane], inputs[index, seat, WIDTH + lane] = total, peak


@kernel
def _spread(
    start: int,
    stop: int,
    table: Floats,
    rows: Rows,
    players: int,
    inputs: Floats,
    error: Floats,
    gradient: Floats,
) -> None:
    for item in range(start, stop):
        lane, (index, seat) = item % WIDTH, divmod(item // WIDTH, players)
        slots = slots_of(seat, players)
        while slots:
            fence = rows[index, lowest(slots)]
            slots &= slots - 1
            signal, share = _lane_sum(table, fence, lane), error[index, seat, lane]
            if signal >= inputs[index, seat, WIDTH + lane]:
                share += error[index, seat, WIDTH + lane]
            for place in range(1, fence[0] + 1 if signal > 0 else 0):
                add_at(gradient, fence[place] * WIDTH + lane, share)


@inline_kernel
def _fence_sum(table: Floats, rows: Rows, total: Floats) -> None:
    for lane in range(WIDTH):
        total[lane] = 0
    for place in range(1, rows[0] + 1):
        row = table[rows[place]]
        for lane in range(WIDTH):
            total[lane] += row[lane]


@kernel
def _pool_whole_rows(table: Floats, rows: Rows, inputs: Floats) -> None:
    total, players = _local_vector(), inputs.shape[1]
    for index in range(len(rows)):
        for slot in range(SLOTS):
            if rows[index, slot, 0]:
                _fence_sum(table, rows[index, slot], total)
                pooled = inputs[index, owner(slot >> 2, players)]
                for lane in range(WIDTH):
                    pooled[lane] += max(total[lane], np.float32(0))
                    pooled[WIDTH + lane] = max(pooled[WIDTH + lane], total[lane])


@kernel
def _spread_whole_rows(
    table: Floats, rows: Rows, inputs: Floats, error: Floats, gradient: Floats
) -> None:
    total, players = _local_vector(), inputs.shape[1]
    for index in range(len(rows)):
        for slot in range(SLOTS):
            fence, seat = rows[index, slot], owner(slot >> 2, players)
            if not fence[0]:
                continue
            _fence_sum(table, fence, total)
            pooled, shares = inputs[index, seat], error[index, seat]
            for lane in range(WIDTH):
                peak = np.float32(total[lane] >= pooled[WIDTH + lane])
                total[lane] = np.float32(total[lane] > 0) * (
                    shares[lane] + peak * shares[WIDTH + lane]
                )
            for place in range(1, fence[0] + 1):
                row = gradient[fence[place]]
                for lane in range(WIDTH):
                    row[lane] += total[lane]
