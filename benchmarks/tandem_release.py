"""The Tandem AI against that of release 0.1, which runs its own code and weights.

    python -m benchmarks.tandem_release PATH/TO/THE/RELEASE [--parts duels losses]

In `duels`, our level 7 plays one of the release's and then three, with luck taken out as in
`benchmarks.duel`. In `losses`, each of levels 1 to 4 of both plays the same positions, and our
level 7 judges them. Together they take about 20 minutes of one core.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.duel import Entrant, Estimate, duel
from benchmarks.grades import decisions
from benchmarks.report import exit_by_targets, print_table, verdict
from harness.tandem_games import TANDEM, player
from rollwright_core.games.tandem.state import Options
from rollwright_core.questions import Analyse, Candidate, Choice, Choose

TARGETS = {2: 0.60, 4: 0.31}
MILLISECONDS = 15
DRIFT = 0.15

# In the release's own interface. A line in is a question, and a line out is a move.
RELEASES_SIDE = """
import math, sys
from rollwright_core.ai.tandem.player import Player
from rollwright_core.games.tandem.game import Tandem
from rollwright_core.questions import Question
game, player = Tandem(), Player()
for line in sys.stdin:
    level, seed, turn, position = line.split()
    state = game.parse_position(position)._replace(turn=int(turn))
    answer = player.answer(Question("tandem", game.pack(state), int(level), 1, int(seed)), math.inf)
    print(answer.candidates[0].notation, flush=True)
"""


class ReleasedPlayer:
    def __init__(self, process):
        self._process = process

    def choose(self, question, _deadline):
        state = TANDEM.unpack(question.position)
        line = question.level, question.seed, state.turn, TANDEM.format_position(state)
        print(*line, file=self._process.stdin, flush=True)
        notation = self._process.stdout.readline().strip()
        if not notation:
            sys.exit("the release's player has stopped")
        return Choice((Candidate(notation, (), 0.0, 0),), 0)


def duels(released, given):
    ours, theirs, rows = Entrant(player(), 7), Entrant(released, 7), []
    for players in given.players:
        result = duel(TANDEM, Options(players), ours, theirs, given.games, given.seed)
        share = TARGETS[players]
        met = result.without_luck.mean >= share and result.milliseconds <= MILLISECONDS
        target = verdict(f"{share:.0%} in {MILLISECONDS} ms", met)
        rows.append([players - 1, *result[:3], f"{result.milliseconds:.3g}", target])
    headings = ["Rivals", "Games", "Won (%)", "With luck taken out (%)", "CPU a move (ms)"]
    print_table([*headings, "Target"], rows)


def losses(released, given):
    rows = []
    for level in range(1, 5):
        pairs = []
        for seed, (position, _) in enumerate(decisions("tandem", level, given.moves, given.seed)):
            question = Choose("tandem", position, level, seed=seed)
            choices = (each.choose(question, math.inf) for each in (player(), released))
            moves = tuple(choice.candidates[0].notation for choice in choices)
            found = player().analyse(Analyse("tandem", position, 7, moves=moves), math.inf)
            pairs.append([found.candidates[0].value - each.value for each in found.named])
        ours, theirs = (statistics.fmean(column) for column in zip(*pairs, strict=True))
        change = Estimate.of([(one - other) / theirs for one, other in pairs])
        target = verdict(f"within {DRIFT:.0%}", abs(change.mean) <= DRIFT)
        rows.append([level, f"{100 * ours:.2f}", f"{100 * theirs:.2f}", change, target])
    print_table(["Level", "Points lost a move", "The release's", "Change (%)", "Target"], rows)


PARTS = {part.__name__: part for part in (duels, losses)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("release", type=Path, help="a checkout of it")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--moves", type=int, default=5000, help="of each level")
    parser.add_argument("--players", type=int, nargs="+", choices=TARGETS, default=TARGETS)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with subprocess.Popen(
        [sys.executable, "-B", "-P", "-c", RELEASES_SIDE],
        env=os.environ | {"PYTHONPATH": str(given.release.resolve())},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        for name in given.parts:
            PARTS[name](ReleasedPlayer(process), given)
    exit_by_targets()


if __name__ == "__main__":
    main()
