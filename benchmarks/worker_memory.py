"""A worker's peak memory once it has played every game at every level. Linux only."""

import asyncio
import time
from random import Random

import psutil

from benchmarks.report import exit_by_targets, megabytes, print_table, verdict
from engine_service.jobs.local import LocalCarrier
from harness.variant_positions import VARIANTS, cubeless
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.protocol import MoveKind, Phase
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import LEVELS, Choose

TABLES = [
    ("backgammon", BackgammonOptions(match_length=3)),
    *(("backgammon", cubeless(variant)) for variant in VARIANTS),
    *(("tandem", TandemOptions(players=players)) for players in (2, 3, 4)),
]


async def play(carrier, game, options, random):
    state = game.new(options)
    dice = iter(lambda: random.randint(1, 6), None)
    while state.phase != Phase.OVER:
        question = Choose(game.name, game.pack(state), random.choice(LEVELS), seed=1)
        [answer] = await carrier.ask([question], deadline=time.time() + 300, request_id="memory")
        move = game.parse_move(state, answer.candidates[0].notation)
        state = game.draw(state, dice) if move.kind == MoveKind.ROLL else game.apply(state, move)


async def peak():
    carrier = LocalCarrier(1, 30.0)
    await carrier.start()
    try:
        await carrier.ready()
        for name, options in TABLES:
            await play(carrier, GAMES[name], options, Random(1))
        [worker] = psutil.Process().children()
        return megabytes(worker.pid, "VmHWM")
    finally:
        await carrier.close()


if __name__ == "__main__":
    most = asyncio.run(peak())
    print_table(
        ["Peak resident memory (MB)", "Target"], [[round(most), verdict("400", most < 400)]]
    )
    exit_by_targets()
