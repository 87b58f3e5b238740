"""Runs GNU Backgammon, as a yardstick."""

import os
import shutil
import subprocess
import tempfile

PROGRAM = shutil.which("gnubg", path=os.environ["PATH"] + os.pathsep + "/usr/games")


def gnubg(*commands):
    """Everything that it prints for these commands."""
    if not PROGRAM:
        raise FileNotFoundError("gnubg is not installed")
    with tempfile.TemporaryDirectory() as home:
        return subprocess.run(
            [PROGRAM, "-t", "-q", "-r"],
            input="\n".join(["set confirm new off", *commands, ""]),
            capture_output=True,
            text=True,
            timeout=240,
            check=True,
            env=os.environ | {"HOME": home, "LC_ALL": "C"},
        ).stdout
