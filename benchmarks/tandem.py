"""The Tandem AI against its targets.

    python -m benchmarks.tandem [chances] [speed]

With no part named, both run, which takes about 15 minutes of one core. Only `speed`, which
takes half a minute, needs a quiet machine: the other figures are the same on every run.
"""

import math
import random
import statistics
import time

import click
import numpy as np

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.tandem_games import TANDEM, play_game, player
from rollwright_core.games.tandem.state import Options

SELF_PLAY_GAMES = 6000
"""A game's moves share one result, so with half as many, chance alone often passes 3 points."""
SPEED_GAMES = {1: 4, 5: 4, 6: 4, 7: 4, 8: 2}


def troubled_start(rng):
    """A game that the turn limit may well cut short, in which a seat of four has resigned."""
    players = rng.choice((2, 3, 4))
    max_turns = rng.randint(150, 220) if players == 2 else rng.randint(85, 115)
    state = TANDEM.new(Options(players, max_turns=max_turns))
    if players == 4:
        return TANDEM.apply(state, TANDEM.parse_move(state, "resign", rng.randrange(4)))
    return state


def chances(seed, scale):
    """Every seat's stated chance after every move of level 5's games against itself."""
    rng, games = random.Random(seed), range(math.ceil(SELF_PLAY_GAMES * scale))
    starts = {f"{n} players": [TANDEM.new(Options(n))] * len(games) for n in (2, 3, 4)}
    starts["Near `max_turns`"] = [troubled_start(rng) for _ in games]
    columns, worst = [], []
    for name, states in starts.items():
        counts, stated, won = np.zeros((3, 10))
        for game, state in enumerate(states):
            log = play_game([5] * state.players, f"{seed} {name} {game}", state)
            said = np.array(log.chances)
            tenths = np.minimum(said * 10, 9).astype(int)
            np.add.at(counts, tenths, 1)
            np.add.at(stated, tenths, said)
            winners = np.broadcast_to(np.arange(state.players) == log.winner, said.shape)
            np.add.at(won, tenths, winners)
        stated, won = 100 * stated / np.maximum(counts, 1), 100 * won / np.maximum(counts, 1)
        columns.append([f"{one:.1f} / {other:.1f}" for one, other in zip(stated, won, strict=True)])
        gap = abs(stated - won).max()
        worst.append(verdict(f"{gap:.1f}", gap <= 3))
    tenths = [f"{10 * tenth} to {10 * tenth + 10}%" for tenth in range(10)]
    print_table(
        ["Stated / won, in %", *starts],
        [*zip(tenths, *columns, strict=True), ["Largest gap (target 3)", *worst]],
    )


def speed(seed, scale):
    """The CPU of `Player.choose`, which is all that a worker does for a question."""
    rows = []
    for level, games in SPEED_GAMES.items():
        cells, means = [], []
        for players in (2, 3, 4):
            logs = [
                play_game([level] * players, f"{seed} speed {players} {game}")
                for game in range(math.ceil(games * scale))
            ]
            times = [1000 * seconds for log in logs for seconds in log.seconds[level]]
            means.append(statistics.fmean(times))
            cells.append(f"{means[-1]:.2f} ({max(times):.1f})")
        rows.append([level, *cells, verdict("15 ms", max(means) <= 15) if level == 7 else ""])
    headings = [f"{players} players: mean (most) ms" for players in (2, 3, 4)]
    print_table(["Level", *headings, "Target"], rows)


PARTS = {part.__name__: part for part in (chances, speed)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--seed", default=0, show_default=True, help="Seeds the dice and every choice.")
@click.option("--scale", type=click.FloatRange(0, min_open=True), default=1.0, help="Of the games.")
def main(parts, seed, scale):
    player()
    for name in parts or PARTS:
        start = time.process_time()
        PARTS[name](seed, scale)
        print(f"`{name}` took {time.process_time() - start:.0f} s of CPU.\n", flush=True)
    exit_by_targets()


if __name__ == "__main__":
    main()
