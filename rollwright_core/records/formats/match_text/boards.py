"""The boards that match text may hold: eXtreme Gammon's `Set Pos`, and Snowie's `Illegal play`."""

import re

from rollwright_core.games.backgammon import xgid
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import State
from rollwright_core.records.formats.headers import QUOTES
from rollwright_core.records.formats.transcript.entries import Setup
from rollwright_core.records.illegal import Sides
from rollwright_core.records.record import invalid_record, is_not

SET_POS = re.compile(rf"[\s;#\[]*+set\s*+pos(?:ition\s*+[={QUOTES}]|\b)", re.IGNORECASE)
ILLEGAL_PLAY = re.compile(r"illegal\s++(?:play|move)\s*+\((.*?;\s*+)\)(?!;)", re.IGNORECASE)

_SET_POS = re.compile(r"\s*=?\s*([^\s/]+)\s*(?:/\s*(-?(?:1[0-5]|[0-9])))?")
_COUNT = re.compile(r"\s*-?[0-9]{1,2}\s*")


def read_set_pos(text: str) -> Setup:
    """An XGID's board, and the cube as a power of two: the left player's if it is negative."""
    label = SET_POS.match(text)
    if not (label and (found := _SET_POS.fullmatch(text, label.end()))):
        raise is_not(text, "'Set Pos=', a board, '/' and a cube")
    cube = int(found[2] or 0)
    return Setup(xgid.read_board(found[1]), 1 << abs(cube), int(cube > 0) if cube else None)


def write_set_pos(state: State) -> str:
    cube = (state.cube_value.bit_length() - 1) * (-1 if state.cube_owner == 0 else 1)
    return f"; Set Pos={xgid.write_board(state)}/{cube}"


def read_illegal_play(text: str) -> Sides:
    """The checkers after the play. They come last but for two dice, the next player's positive."""
    fields = text.split(";")
    counts = fields[-BAR - 4 : -3]
    if len(fields) < 41 or fields[4].strip() not in ("0", "1"):
        raise invalid_record("the board of an illegal play has 40 fields, and the fifth is 0 or 1")
    if not all(map(_COUNT.fullmatch, counts)):
        raise invalid_record("the board of an illegal play has a number for each point and bar")
    mover_bar, *points, next_bar = map(int, counts)
    following = bytes([0, *(max(count, 0) for count in points), abs(next_bar)])
    mover = bytes([0, *(max(-count, 0) for count in reversed(points)), abs(mover_bar)])
    return (following, mover) if int(fields[4]) else (mover, following)


def write_illegal_play(after: State, player: int) -> str:
    mover, following, rules = after.sides[player], after.sides[1 - player], after.rules
    points = (following[point] - mover[BAR - point] for point in range(1, BAR))
    owner = 0 if after.cube_owner is None else -1 if after.cube_owner == player else 1
    fields = (
        *(rules.match_length, int(rules.jacoby), 1, 0, player, "O", "X", int(after.crawford_game)),
        *(after.scores[1 - player], after.scores[player], after.cube_value, owner),
        *(-mover[BAR], *points, following[BAR], 0, 0),
    )
    return f"Illegal play ({';'.join(map(str, fields))};)"
