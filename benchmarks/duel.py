"""One entrant against another, each a level and a weights file. It decides which weights ship.

    python -m benchmarks.duel backgammon --weights training/backgammon.weights

A roll's luck is what it gives by the evaluator, less the average over all rolls. That averages
exactly zero however poor the evaluator is, so taking it out of each result narrows the interval
and favours neither side. Each run of dice is played once from every seat. Intervals are 95%.

Wald's sequential test ends the duel once it can tell no gain from a gain of `--gain`, with a 5%
chance of either mistake. Stopping so flatters the winner's share: for a figure, use `--gain 0`.
"""

import argparse
import math
import statistics
import time
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.variant_positions import cubeless
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.player import Player, new_player
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.tandem.standing import standings
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import LEVELS, Analyse, Choose

GAINS = {"backgammon": 0.002, "tandem": 0.02}
"""The least share that is worth shipping: in backgammon, 0.004 points a game."""
DECIDED = math.log(0.95 / 0.05)
FEWEST_DEALS = 50
"""Fewer say too little of their own spread."""


class Entrant(NamedTuple):
    player: Player
    level: int


class Estimate(NamedTuple):
    mean: float
    half_width: float

    @classmethod
    def of(cls, values):
        error = statistics.stdev(values) / math.sqrt(len(values))
        return cls(statistics.fmean(values), 1.96 * error)

    @property
    def low(self):
        return self.mean - self.half_width

    def __str__(self):
        return f"{100 * self.mean:.2f} ± {100 * self.half_width:.2f}"


class Result(NamedTuple):
    games: int
    share: Estimate
    """Of the games won. In backgammon it is a half and half the points a game, gammons and all."""
    without_luck: Estimate
    milliseconds: float
    """The entrant's CPU for a move."""
    evidence: float


def luck_of(game, player, state):
    """Tandem's evaluator is at its worst in the ending, where looking ahead costs least."""
    if game.name == "tandem":
        fences = 8 if state.players == 2 else 4
        ending = any(2 * seat.frozen >= fences for seat in standings(state))
        return player.luck(state, depth=2 * ending)
    return player.analyse(Analyse(game.name, game.pack(state), 5, luck=True), math.inf).luck


def play_game(game, options, entrants, seat, seed):
    """The seat's share of the game, its luck in the same unit, and the CPU of each of its moves."""
    dice, choices = Random(f"dice {seed}"), Random(f"choices {seed}")
    rolls = iter(lambda: dice.randint(1, 6), 0)
    state, luck, seconds = game.new(options), 0.0, []
    while not state.result:
        state = game.draw(state, rolls)
        position, (player, level) = game.pack(state), entrants[state.player]
        luck += luck_of(game, entrants[seat].player, state)[seat]
        start = time.process_time()
        answer = player.choose(
            Choose(game.name, position, level, seed=choices.getrandbits(32)), math.inf
        )
        if state.player == seat:
            seconds.append(time.process_time() - start)
        state = game.apply(state, game.parse_move(state, answer.candidates[0].notation))
    won = state.result.winner == seat
    if game.name == "backgammon":
        return 0.5 + (won - 0.5) * state.result.points, luck / 2, seconds
    return float(won), luck, seconds


def play_deal(game, options, entrant, rival, seed):
    """One run of dice from every seat: the entrant's share, that less luck, and its moves' CPU."""
    seats = range(game.new(options).players)
    played = [
        play_game(game, options, [entrant if at == seat else rival for at in seats], seat, seed)
        for seat in seats
    ]
    return (
        statistics.fmean(share for share, _, _ in played),
        statistics.fmean(share - luck for share, luck, _ in played),
        [each for _, _, times in played for each in times],
    )


def evidence(leads, gain):
    """The log of how much likelier these leads are if the entrant gains `gain` than if nothing."""
    return len(leads) * gain * (np.mean(leads) - gain / 2) / max(np.var(leads, ddof=1), 1e-12)


_match = []


def _play_numbered(deal):
    *sides, seed = _match
    return play_deal(*sides, f"{seed} {deal}")


def duel(game, options, entrant, rival, games, seed, gain=None, cores=1):
    """The entrant has one seat, and the rival all the others.

    With a `gain`, it stops as soon as the sequential test has decided.
    """
    seats = game.new(options).players
    deals = max(2, math.ceil(games / seats))
    shares, without_luck, seconds, weight = [], [], [], 0.0
    # Forked processes find the players here, already compiled.
    _match[:] = game, options, entrant, rival, seed
    with get_context("fork").Pool(cores) as pool:
        for share, fair, times in pool.imap(_play_numbered, range(deals)):
            shares.append(share)
            without_luck.append(fair)
            seconds += times
            if gain and len(shares) >= FEWEST_DEALS:
                weight = evidence(np.array(without_luck) - 1 / seats, gain)
                if abs(weight) >= DECIDED:
                    break
    estimates = Estimate.of(shares), Estimate.of(without_luck)
    return Result(seats * len(shares), *estimates, 1000 * statistics.fmean(seconds), weight)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    variants = {parts.name: variant for variant, parts in PARTS.items()}
    parser.add_argument("game", choices=[*variants, "tandem"])
    parser.add_argument("--weights", type=Path, help="the entrant's (default: shipped)")
    parser.add_argument("--rival-weights", type=Path, help="(default: shipped)")
    parser.add_argument("--level", type=int, choices=LEVELS, default=5)
    parser.add_argument("--rival-level", type=int, choices=LEVELS, help="(default: the same)")
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=2, help="of Tandem")
    parser.add_argument("--games", type=int, default=50_000, help="at most")
    parser.add_argument("--gain", type=float, help=f"(default: {GAINS}); 0 plays all the games")
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.game == "tandem":
        game, options = GAMES["tandem"], TandemOptions(given.players)
    else:
        game, options = GAMES["backgammon"], cubeless(variants[given.game])
    entrant, rival = (
        Entrant(new_player(game.name, weights), level or given.level)
        for weights, level in ((given.weights, None), (given.rival_weights, given.rival_level))
    )
    gain = GAINS[game.name] if given.gain is None else given.gain
    sides = game, options, entrant, rival
    result = duel(*sides, given.games, given.seed, gain, given.cores)
    even = 1 / game.new(options).players
    better = result.evidence >= DECIDED if gain else result.without_luck.low > even
    target = verdict("wins more", better)
    print_table(
        ["Games", "Share (%)", "With luck taken out (%)", "CPU a move (ms)", "Target"],
        [[f"{result.games:,}", *result[1:3], f"{result.milliseconds:.3g}", target]],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()
