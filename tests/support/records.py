"""Records made as a frontend makes them, and short ones as files."""

import random
from itertools import zip_longest

from rollwright import Phase, Record
from rollwright_core.records.files import read_file, write_file

MATCH = """\
; [Site "Our club"]

 3 point match

 Game 1
 Ann : 0                         Bob : 0
  1)                             31: 8/5 6/5
  2) 62: 24/18 13/11             61: 13/7* 8/7
  3) 66:                          Doubles => 2
  4)  Drops                       Wins 1 point

 Game 2
 Ann : 0                         Bob : 1
  1) 65: 24/13                   44: 24/20(2) 13/9(2)
  2)  Doubles => 2                Takes
  3) 21: 13/11 8/7               53: ????
      Wins 2 points

 Game 3
 Ann : 2                         Bob : 1
  1) 42: 8/4 6/4                 43: 24/20 13/10
                                  Wins 2 points
"""

TANDEM = """\
; [Player 1 "Ann"]

3 player Tandem

 Game 1
   1)                   P2 4: a3-e7       P3 2: c25-g23
   2) P1 4: c1-g5       P2 6: resign
   3) P1 resign
      P3 wins
"""


def rows(*entries, length=7, scores=(0, 0), before=""):
    """Match text of one game, whose first row is on line 5 unless some come `before` it."""
    pairs = zip_longest(entries[::2], entries[1::2], fillvalue="")
    lines = (f"{n:3}) {left:<26}  {right}\n" for n, (left, right) in enumerate(pairs, 1))
    heading = f" {length} point match\n\n Game 1\n Ann : {scores[0]:<26}Bob : {scores[1]}\n"
    return heading + before + "".join(lines)


def read(text, breaches=None):
    return read_file(text.encode() if isinstance(text, str) else text, breaches)


def write(record, style="text"):
    return write_file(record, style)


def recorded(client, seed, *, resigning=0.0, entropy="", keep_rolls=True, **new_game):
    """Play at random through the API, keeping each move that comes back. Also gives the end."""
    rng = random.Random(seed)
    if "dice_source" not in new_game:
        new_game["seed"] = seed
    response = client.new_game(include_moves=True, **new_game)
    name = response.game.WhichOneof("table")
    record = Record(**{name: getattr(response.game, name).options})
    played = record.games.add(position=response.game.position)
    resigned = set()
    while (game := response.game).phase != Phase.PHASE_OVER:
        eager = game.phase == Phase.PHASE_ROLL and rng.random() < 0.8
        move, player = response.moves[0] if eager else rng.choice(response.moves), None
        if not entropy and game.phase != Phase.PHASE_GAME_OVER and rng.random() < resigning:
            seat = rng.randrange(len(game.tandem.seats) or 2)
            if seat not in resigned:
                move, player = "resign" if name == "tandem" else "resign gammon", seat
                resigned |= {seat} if name == "tandem" else set()
        response = client.apply_move(
            game.state, move, player=player, include_moves=True, entropy=entropy
        )
        entropy = ""
        if response.move.notation == "next":
            played = record.games.add()
        elif keep_rolls or response.move.notation != "roll":
            played.turns.add(move=response.move)
        if response.game.HasField("result"):
            played.result.CopyFrom(response.game.result)
    if game.HasField("dice_proof"):
        record.dice_proof.CopyFrom(game.dice_proof)
    return record, game
