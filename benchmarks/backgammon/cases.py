"""Decisions in which every play's loss is known."""

import csv
from random import Random
from typing import NamedTuple

from benchmarks.backgammon import gnubg
from harness.backgammon_games import play
from rollwright_core.games.backgammon import ids
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.state import Options, State

CUBELESS = Options(gammons=True)


class Case(NamedTuple):
    position_id: str
    state: State
    """Player 0 has rolled."""
    losses: dict
    """In thousandths of equity, by the two sides that the play leaves."""


def _case(position_id, dice, losses):
    return Case(position_id, GAME.roll(GAME.new(CUBELESS, position_id), dice), losses)


def read_cases(path):
    """From a file with the columns position_id, dice and losses (`ID:loss`, spaced)."""
    cases = []
    with path.open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            pairs = (entry.split(":") for entry in row["losses"].split())
            losses = {GAME.parse_position(left).sides[::-1]: float(loss) for left, loss in pairs}
            cases.append(_case(row["position_id"], tuple(map(int, row["dice"])), losses))
    return cases


def fresh_cases(player, count, plies, seed):
    """A tenth of the unforced decisions of games at level 4, which errs much as people do."""
    random = Random(seed)
    cases = []
    while len(cases) < count:
        for state, *_ in play(player, GAME.new(CUBELESS), (4, 4), random):
            if random.random() < 0.1 and len(GAME.legal_moves(state)) > 1:
                cases.append(_case(ids.position_id(state), state.dice, {}))
    del cases[count:]
    for case, plays in zip(cases, gnubg.hints(cases, plies, MAX_PLAYS)[0], strict=True):
        # A play that gnubg pruned keeps its shallow equity, which may be above the best.
        case.losses.update({sides: 1000 * max(plays[0][1] - equity, 0) for sides, equity in plays})
    return cases
