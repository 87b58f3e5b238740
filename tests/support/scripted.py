"""Real workers with a player that does as each question says: wait, raise, hang or die.

Run as `COMMAND`, it is a local worker, or `rollwright worker`.
"""

import json
import os
import signal
import sys
import time
import types
from pathlib import Path

import ai_worker
from rollwright_core.questions import Candidate, Choice, Choose

COMMAND = (sys.executable, "-P", __file__)


def question(
    name: str = "move",
    *,
    seconds: float = 0,
    then: str = "answer",
    diary: Path | None = None,
    awaits: Path | None = None,
    level: int = 5,
) -> Choose:
    """Its answer's notation is `name`. Each try adds a line to `diary`, then waits for `awaits`."""
    script = {"name": name, "seconds": seconds, "then": then, "diary": diary, "awaits": awaits}
    return Choose("scripted", json.dumps(script, default=str).encode(), level)


def tries(diary: Path) -> list[int]:
    """The process that made each try."""
    return [int(pid) for pid in diary.read_text().split()[::2]] if diary.exists() else []


class ScriptedPlayer:
    def choose(self, question: Choose, deadline: float) -> Choice:
        script = json.loads(question.position)
        first_try = True
        if script["diary"]:
            first_try = not tries(Path(script["diary"]))
            with Path(script["diary"]).open("a") as diary:
                print(os.getpid(), script["name"], file=diary)
        while script["awaits"] and not Path(script["awaits"]).exists():
            time.sleep(0.005)
        match script["then"]:
            case "raise":
                raise ZeroDivisionError("as scripted")
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "hang once" if first_try:
                time.sleep(600)
            case "print":
                print("noise", flush=True)
            case "spin":
                until = time.process_time() + script["seconds"]
                while time.process_time() < until:
                    pass
        left = deadline - time.monotonic()
        time.sleep(max(0, min(script["seconds"], left)))
        candidate = Candidate(script["name"], (0.5, 0.5), 0.0)
        return Choice((candidate,), depth=1, cut_short=left < script["seconds"])


def start_players(weights: object) -> dict[str, ScriptedPlayer]:
    time.sleep(float(os.environ.get("SCRIPTED_WARM_UP", 0)))
    if error := os.environ.get("SCRIPTED_START_ERROR"):
        raise ValueError(error)
    return {"scripted": ScriptedPlayer()}


if __name__ == "__main__":
    ai_worker.loading = types.SimpleNamespace(start_players=start_players)
    if sys.argv[1:2] == ["worker"]:
        from rollwright_cli.main import main
    else:
        from ai_worker.local import main
    main()
