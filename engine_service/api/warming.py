"""Loads or compiles the rules' kernels, which must not happen on the event loop."""

import asyncio
import itertools
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from engine_service.api.games.catalogue import MAPPINGS
from rollwright.v1.engine_pb2 import LegalMovesResponse
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.catalogue import CATALOGUE, GAMES
from rollwright_core.games.protocol import AnyGame

_ON_DEMAND = (Variant.PLAKOTO, Variant.FEVGA, Variant.LONG_NARDI, Variant.TAVLI)
"""These have kernels of their own, which would slow every first start."""


def warm_at_start() -> None:
    for entry in CATALOGUE.values():
        _warm(entry.rules, entry.options())


async def until_warm(game: AnyGame, state: Any) -> None:
    """Await this before playing from `state` on the event loop."""
    if game.name == "backgammon" and state.rules.variant in _ON_DEMAND and not _warming().done():
        await asyncio.shield(asyncio.wrap_future(_warming()))


@cache
def _warming() -> Future[None]:
    return ThreadPoolExecutor(1, "compiler").submit(
        _warm, GAMES["backgammon"], *map(Options, _ON_DEMAND)
    )


def _warm(game: AnyGame, *each_options: Any) -> None:
    for options in each_options:
        state, dice = game.new(options), itertools.cycle(range(1, 7))
        for _ in range(4):
            state = game.draw(game.unpack(game.pack(state)), dice) if not state.dice else state
            MAPPINGS[game.name].write_step_graph(LegalMovesResponse(), state)
            move = game.parse_move(state, game.legal_moves(state)[0].notation)
            state = game.apply(state, game.check_move(state, move))
