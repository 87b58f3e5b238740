"""How right, how strong and how dear the AI is in each variant, without the cube.

    python -m benchmarks.backgammon.variants [PART...] [--variants plakoto fevga] [--scale 0.25]

gaps      the evaluator against its own one turn of lookahead
errors    the evaluator against rollouts, or in Hypergammon against exact values
duels     level 7 against level 5, and level 5 against a greedy player
cost      the CPU of a level-7 move
rates     how games end, by rollouts from the start, with the lines for `match_equity.ENDINGS`

Intervals are 95%. At full size the errors and the duels take about 5 minutes each for a variant.
"""

import argparse
import math
import time
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.duel import Entrant, Estimate, duel
from benchmarks.report import exit_by_targets, print_table, verdict
from harness import variant_positions as positions
from harness.backgammon_games import ask
from harness.greedy import Greedy
from harness.variant_positions import VARIANTS, cubeless
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.questions import RollOut

EXACT = Path(__file__).parents[3] / "shared" / "cases" / "hypergammon.tsv"
TRIALS = 144


def shown(values, places=4, unit=1):
    mean, half_width = Estimate.of([unit * float(value) for value in values])
    return f"{mean:.{places}f} ± {half_width:.{places}f}"


def trials_of(player, state, count, seed):
    question = RollOut(GAME.name, GAME.pack(state), 5, ("roll",), seed=seed, count=count)
    return player.roll_out(question, math.inf).by_move[0]


def gaps(player, variants, size, seed):
    yield "Game", "In self-play", "In greedy games", "On random boards", "Target"
    for variant in variants:
        own, *others = (
            abs(positions.lookahead_gaps(player, states))
            for states in (
                positions.from_games(player, variant, size(2000), seed),
                positions.from_greedy_games(variant, size(1000), seed),
                positions.set_up_at_random(variant, size(1000), seed),
            )
        )
        yield variant.title, *map(shown, (own, *others)), verdict("0.02", own.mean() <= 0.02)


def errors(player, variants, size, seed):
    yield "Game", "Positions", "Level 5's mean error", "The rollouts' own", "Target"
    for variant in variants:
        if variant is Variant.HYPERGAMMON:
            states, truths = positions.exact_hypergammon(EXACT)
            noise, most = "exact values", 0.01
        else:
            states = positions.from_games(player, variant, size(120), seed, share=0.05)
            results = np.array(
                [
                    [trial.value for trial in trials_of(player, state, TRIALS, seed + index)]
                    for index, state in enumerate(states)
                ]
            )
            # What a perfect evaluator would seem to err by.
            noise = f"{results.std(axis=1, ddof=1).mean() * math.sqrt(2 / math.pi / TRIALS):.4f}"
            truths, most = results.mean(axis=1), 0.025
        missed = abs(positions.equities(player, states, 5) - truths)
        yield variant.title, len(states), shown(missed), noise, verdict(most, missed.mean() <= most)


def duels(player, variants, size, seed):
    yield "Game", "Duel", "Games", "Points a game, with luck taken out", "Target"
    for variant in variants:
        for name, level, rival, games in (
            ("7 against 5", 7, player, 400),
            ("5 against greedy", 5, Greedy(), 200),
        ):
            entrants = Entrant(player, level), Entrant(rival, 5)
            result = duel(GAME, cubeless(variant), *entrants, size(games), seed)
            share = result.without_luck
            points = f"{2 * share.mean - 1:+.3f} ± {2 * share.half_width:.3f}"
            yield variant.title, name, result.games, points, verdict("wins", share.low > 0.5)


def cost(player, variants, size, seed):
    yield "Game", "CPU of a level-7 move (ms)", "Times backgammon's", "Target"
    random, variants = Random(seed), [*dict.fromkeys([Variant.STANDARD, *variants])]
    dice = iter(lambda: random.randint(1, 6), None)
    states = [positions.from_games(player, variant, size(400), seed) for variant in variants]

    def seconds(state):
        rolled, start = GAME.draw(state, dice), time.process_time()
        ask(player, rolled, 7)
        return time.process_time() - start

    # In turns, so that a change in the machine's speed falls on all alike.
    times = np.array([list(map(seconds, turn)) for turn in zip(*states, strict=True)]).T
    for variant, own in zip(variants, times, strict=True):
        ratio = own.mean() / times[0].mean()
        yield variant.title, shown(own, 1, 1000), f"{ratio:.2f}", verdict("3", ratio <= 3)


def rates(player, variants, size, seed):
    yield "Game", "Double or more (%)", "Triple (%)", "Draws (%)", "First player wins (%)", "Entry"
    for variant in variants:
        first = 0 if variant.rolls_afresh else None
        start = GAME.new(cubeless(variant), first_player=first)
        trials = trials_of(player, start, 36 * size(36), seed)
        shares = (
            [sum(trial.gammon_probabilities) for trial in trials],
            [sum(trial.backgammon_probabilities) for trial in trials],
            [1 - sum(trial.win_probabilities) for trial in trials],
        )
        if first is None:
            trials = _after_opening_rolls(player, start, size(36), seed)
        wins = [trial.win_probabilities[0] for trial in trials]
        gammons, backgammons, draws, starter = map(np.mean, (*shares, wins))
        decided = np.array([gammons, backgammons, starter]) / (1 - draws)
        entry = (*decided[:2], 0.5 if first is None else decided[2])
        line = f"Variant.{variant.name}: Endings({', '.join(f'{x:.3f}' for x in entry)}),"
        yield variant.title, *(shown(each, 1, 100) for each in (*shares, wins)), line
    if Variant.PLAKOTO in variants:
        yield "Plakoto, by Palamedes", "40.5", "", "", "52.7", ""


def _after_opening_rolls(player, start, count, seed):
    """Trials of the games that player 0 starts, where the roll for the start is also played."""
    for die in range(2, 7):
        for other in range(1, die):
            state = GAME.roll(start, (die, other))
            play = ask(player, state, 5).notation
            after = GAME.apply(state, GAME.parse_move(state, play))
            yield from trials_of(player, after, count, seed + 6 * die + other)


PARTS = {part.__name__: part for part in (gaps, errors, duels, cost, rates)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    names = {variant.name.lower(): variant for variant in VARIANTS}
    parser.add_argument("parts", nargs="*", choices=[*PARTS, "all"], default="all")
    parser.add_argument("--variants", nargs="+", choices=names, default=names)
    parser.add_argument("--weights", type=Path, nargs="+", default=(), help="(default: shipped)")
    parser.add_argument("--scale", type=float, default=1, help="of the samples' sizes")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    player, variants = Player(*given.weights), [names[name] for name in given.variants]

    def size(full):
        return max(2, round(full * given.scale))

    for name, part in PARTS.items():
        if name in given.parts or "all" in given.parts:
            headings, *rows = part(player, variants, size, given.seed)
            print_table(headings, rows)
    exit_by_targets()


if __name__ == "__main__":
    main()
