"""`side_by_side.py OLD NEW FOLDER`: a frontend that uses the release's client.

It begins each game on the old server, plays at random, and sends every call to both. It saves each
record in FOLDER, and prints the count of calls and those whose answers differ.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from rollwright import Client, DiceSource, Phase, Record, RollwrightError

CHECKABLE = {"dice_source": DiceSource.DICE_SOURCE_CHECKABLE}
GAMES = {
    "plain": {"backgammon": {"cube": False, "gammons": False}, "seed": 1},
    "money": {"backgammon": {"cube": True, "beavers": True, "jacoby": True}, "seed": 2},
    "match": {"backgammon": {"match_length": 5}, "seed": 3},
    "nackgammon": {"backgammon": {"variant": "BACKGAMMON_VARIANT_NACKGAMMON"}, "seed": 4},
    "checkable": {"backgammon": {"variant": "BACKGAMMON_VARIANT_HYPERGAMMON"}, **CHECKABLE},
    "tandem-2": {"tandem": {"players": 2, "max_turns": 40}, "seed": 5},
    "tandem-3": {"tandem": {"players": 3, "max_turns": 40, "may_pass": True}, "seed": 6},
    "tandem-4": {"tandem": {"players": 4, "max_turns": 40}, **CHECKABLE},
}


class Both:
    def __init__(self, old, new):
        self.old, self._new = Client(old, timeout=120), Client(new, timeout=120)
        self.calls = Counter()
        self.differences = []

    def __call__(self, method, *arguments, **options):
        """Return the old server's response, or None if it refused."""
        (response, old), (_, new) = (
            answer(getattr(client, method), arguments, options) for client in (self.old, self._new)
        )
        self.calls[method if response else "refused"] += 1
        if old != new:
            self.differences.append({"call": f"{method}{arguments}", "old": old, "new": new})
        return response


def answer(call, arguments, options):
    """The response, and all of it that a program of the release can rely on."""
    try:
        response = call(*arguments, **options)
    except RollwrightError as error:
        return None, [type(error).__name__, error.code.name, error.reason]
    # Position text has gained the options that it used to lose.
    return response, re.sub(
        r":[a-z_]+=\w+", "", json.dumps(MessageToDict(response), sort_keys=True)
    )


def play(both, options, chance):
    response = both.old.new_game(include_moves=True, **options)
    if "seed" in options:
        both("new_game", include_moves=True, **options)
    entropy = "" if "seed" in options else "chosen by the players"
    kind = response.game.WhichOneof("table")
    record = Record(**{kind: getattr(response.game, kind).options})
    played = record.games.add(position=response.game.position)
    while (game := response.game).phase != Phase.PHASE_OVER:
        both("get_game", game.state)
        both("legal_moves", game.state, step_by_step=True)
        if game.turn % 10 == 0:
            both("get_game", game.position)
            both("apply_move", game.state, "24/1")
        may_roll = game.phase == Phase.PHASE_ROLL and chance.random() < 0.95
        move = "roll" if may_roll else chance.choice(response.moves)
        response = both("apply_move", game.state, move, include_moves=True, entropy=entropy)
        entropy = ""
        if response.move.notation == "next":
            played = record.games.add()
        else:
            played.turns.add(move=response.move)
        if response.game.HasField("result"):
            played.result.CopyFrom(response.game.result)
    both("apply_move", game.state, "roll")
    if game.HasField("dice_proof"):
        record.dice_proof.CopyFrom(game.dice_proof)
    return record


if __name__ == "__main__":
    old_address, new_address, folder = sys.argv[1:]
    both = Both(old_address, new_address)
    for name, options in GAMES.items():
        content = both("write_record", play(both, options, random.Random(name))).content
        both("read_record", content)
        Path(folder, f"{name}.txt").write_bytes(content)
    print(json.dumps({"calls": both.calls, "differences": both.differences}))
