"""Runs GNU Backgammon, which is a yardstick and never a teacher."""

import re
import resource
import shutil
import statistics
import subprocess
import sys

from rollwright_core.games.backgammon import notation
from rollwright_core.games.backgammon.points import BAR, OFF

_HINT = re.compile(r"^ *(\d+)\. Cubeless \d-ply +(.*?) +Eq\.: *([-+][\d.]+)", re.M)


def program():
    found = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
    return found or sys.exit("This needs GNU Backgammon: install the gnubg package.")


def run(commands, seconds=3600):
    """What gnubg prints for these commands, and the CPU that it took."""
    lines = ["set threads 1", "set output digits 5", *commands, ""]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(
        # As a script, it does not wait after each command.
        [program(), "--tty", "--quiet", "--no-rc", "--lang=C", "--commands=/dev/stdin"],
        input="\n".join(lines),
        capture_output=True,
        text=True,
        timeout=seconds,
        check=True,
    ).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hints(cases, plies, most):
    """For each case, its `most` best plays as (sides left, cubeless equity); and the CPU in all."""
    commands = [
        "set player 0 human",
        "set jacoby off",
        "new game",
        "set turn 1",
        "set display off",
        f"set evaluation chequerplay evaluation plies {plies}",
        "set evaluation chequerplay evaluation cubeful off",
    ]
    for case in cases:
        commands += [f"set board {case.position_id}", "set dice {} {}".format(*case.state.dice)]
        commands.append(f"hint {most}")
    # Starting up, and setting and printing each board, are not the engine's work.
    idle = [command for command in commands if not command.startswith("hint")]
    # At 0-ply they are most of a run, and their noise would swamp a single difference.
    pairs = [(*run(commands), run(idle)[1]) for _ in range(1 if plies else 7)]
    output = pairs[0][0]
    seconds = statistics.median(whole - overhead for _, whole, overhead in pairs)
    lists = []
    for rank, text, equity in _HINT.findall(output):
        if rank == "1":
            lists.append([])
        lists[-1].append((_after(cases[len(lists) - 1].state, text), float(equity)))
    if len(lists) != len(cases):
        sys.exit(f"gnubg answered {len(lists)} of {len(cases)} positions")
    return lists, seconds


def _after(state, text):
    """gnubg names every point where it hits, so no path needs to be worked out."""
    mover, opponent = map(bytearray, state.sides)
    for leg in notation.read(text):
        mover[leg.start] = (mover[leg.start] - 1) % 256
        mover[leg.end] = (mover[leg.end] + 1) % 256
        if leg.end != OFF and opponent[BAR - leg.end]:
            opponent[BAR - leg.end] = 0
            opponent[BAR] += 1
    return bytes(mover), bytes(opponent)
