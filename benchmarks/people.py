"""The opponent and the coach, on matches that the fit has not seen.

    python -m benchmarks.people FOLDER

FOLDER is the one given to `rollwright people fit`. With `--self-play GAME...`, it measures those
games' scales of PR instead, on other games than `rollwright people calibrate` plays.
"""

import argparse
import random
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from rollwright_cli.commands.files import record_files
from rollwright_core.ai.player import answer, new_player
from rollwright_core.analysis.choice import STRENGTHS
from rollwright_core.analysis.grades import Grade
from rollwright_core.analysis.review import CubeMistake, Decision, finding_at, review_question
from rollwright_core.coach.reasons import explained_finding
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.questions import Choose
from rollwright_core.records.files import read_file
from rollwright_core.strengths import JUDGE, SIGHT
from rollwright_core.training.people.calibration import SCALES, outcomes, pr_of, self_play
from rollwright_core.training.people.fitting import choices_made, split

PRS = (2, 3, 5, 8, 12, 20, 35)
ONLY_FIGURES = ("fewer_wins", "less_equity")


def total(made, test):
    return sum(each.chance for each in made if test(each.verdict))


def cpu(player, game, states, pr):
    """Of a move at this PR, against level 5's. The two take turns, on positions of their own."""
    seconds = [0.0, 0.0]
    for turn in 0, 1:
        for at, state in enumerate(states):
            person = (at + turn) % 2
            question = Choose(game.name, game.pack(state), SIGHT, 1, 1, pr if person else None)
            start = time.process_time()
            answer(player, question)
            seconds[person] += time.process_time() - start
    return seconds[1] / seconds[0]


def explained_share(player, game, mistakes):
    """How many get a reason that says more than their loss does."""
    told = 0
    for state, notation in mistakes:
        decision = Decision(0, 0, state, game.parse_move(state, notation))
        analysis = answer(player, review_question(game, decision, JUDGE, explain=True))
        reasons = explained_finding(
            game, finding_at(game, decision, analysis)
        ).verdict.played.reasons
        told += any(reason.code not in ONLY_FIGURES for reason in reasons)
    return f"{told} of {len(mistakes)}"


def real_matches(folder, most):
    files = split(record_files([folder]))[2]
    made = [each for file in files for each in choices_made(read_file(file.read_bytes(), []))]
    made = random.Random(0).sample(made, min(most, len(made)))
    states = [state for state, _ in made]
    player = new_player(GAME.name)
    ratios = [cpu(player, GAME, states, pr) for pr in (3, 20)]
    found = [outcomes(player, GAME, state, PRS, [move.notation]) for state, move in made]
    people = [own[-1][0] for own in found]
    print(f"{len(made):,} decisions of {len(files)} matches. Their PR is {pr_of(people):.2f}.")
    for at, pr in enumerate(PRS):
        got = pr_of([each for own in found for each in own[at]])
        print(f"PR {pr} asked, {got:.2f} got ({got / pr - 1:+.0%})")

    alike = [outcomes(player, GAME, state, [pr_of(people)])[0] for state in states]
    same = [
        sum(each.chance for each in own if left(state, each.notation) == GAME.apply(state, move))
        for own, (state, move) in zip(alike, made, strict=True)
        if state.dice
    ]
    print(f"At their PR, its play is the person's {sum(same) / len(same):.1%} of the time.")
    its = [each for own in alike for each in own]
    for name, own in ("People", people), ("It", its):
        blunders = total(own, lambda verdict: verdict.played.grade == Grade.BLUNDER)
        cube = Counter()
        for chance, _, verdict in own:
            cube[verdict.cube_mistake] += chance
        counts = ", ".join(f"{cube[kind]:.0f} {kind.name.lower()}" for kind in CubeMistake)
        ratio = cube[CubeMistake.MISSED_DOUBLE] / (cube[CubeMistake.WRONG_DOUBLE] or 1)
        print(
            f"{name}: PR {pr_of(own):.2f}, {blunders:.0f} blunders, {counts}; "
            f"missed/wrong {ratio:.1f}"
        )
    print("CPU of a move, against level 5's: {:.2f} at PR 3, {:.2f} at PR 20".format(*ratios))
    errors = [
        (state, each.notation)
        for state, each in zip(states, people, strict=True)
        if each.verdict.played.grade >= Grade.ERROR
    ]
    print("Errors of 0.08 or more with a reason:", explained_share(player, GAME, errors))


def left(state, notation):
    return GAME.apply(state, GAME.parse_move(state, notation))


def own_games(name, most):
    game = SCALES[name].game
    player = new_player(game.name)
    states = list(islice(self_play(player, SCALES[name], seed=1), most))
    least, highest, levels = STRENGTHS[game.name].range_at(states[0])
    prs = (least, levels[2], levels[1], highest)
    ratio = cpu(player, game, states, levels[1])
    found = [outcomes(player, game, state, prs) for state in states]
    got = [
        f"{pr:g}: {pr_of([o for own in found for o in own[at]]):.1f}" for at, pr in enumerate(prs)
    ]
    errors = [
        (state, each.notation)
        for state, own in zip(states, found, strict=True)
        for each in own[2][:1]
        if each.verdict.played.grade >= Grade.ERROR
    ]
    told = explained_share(player, game, errors)
    print(f"{name}: PR {', '.join(got)}; CPU {ratio:.2f} of level 5's; errors with a reason {told}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--self-play", nargs="+", choices=SCALES, default=(), metavar="GAME")
    parser.add_argument("--decisions", type=int, help="By default all, or 1,000 of self-play.")
    arguments = parser.parse_args()
    if arguments.folder:
        real_matches(arguments.folder, arguments.decisions or 10**9)
    for scale in arguments.self_play:
        own_games(scale, arguments.decisions or 1000)
