"""Writes match text in GNU Backgammon's dialect, which every program reads.

What its rows cannot say goes into headers, which other programs pass over.
"""

from rollwright_core.games.backgammon.state import Move, Variant
from rollwright_core.games.protocol import FORFEITS, Ending, MoveKind
from rollwright_core.records.formats.match_text.boards import write_illegal_play, write_set_pos
from rollwright_core.records.formats.match_text.rows import shown_name
from rollwright_core.records.formats.text import UNPLAYED, encode
from rollwright_core.records.formats.transcript.headers import (
    entries_of,
    headers_of,
    is_set_up,
    length_written,
)
from rollwright_core.records.record import GameRecord, IllegalMove, Record, Turn

_COLUMN = 28


def write(record: Record) -> bytes:
    body = ["", f" {length_written(record)} point match"]
    left, right = map(shown_name, record.notes.player_names, (0, 1))
    for number, played in enumerate(record.games, 1):
        heading = f" {left} : {played.scores[0]}"
        body += ["", f" Game {number}", f"{heading:<{_COLUMN + 2}}   {right} : {played.scores[1]}"]
        if played.start.rules.variant is Variant.TAVLI:
            body.append(f"; {played.start.playing.title}")
        if is_set_up(played.start) and not played.start.playing.rolls_afresh:
            body.append(write_set_pos(played.start))
        body += _rows(played)
    return encode(headers_of(record), body)


def _rows(played: GameRecord) -> list[str]:
    rows: list[list[str]] = []
    cube = played.start.cube_value
    for turn in entries_of(played):
        entry, cube = _entry(turn, cube, is_first=not rows)
        if turn.player == 0 or not rows or rows[-1][1]:
            rows.append(["", ""])
        rows[-1][turn.player] = entry
    below = []
    if (result := played.result) and result.winner is not None:
        wins = f" Wins {result.points} point{'s' * (result.points > 1)}"
        if result.ending in FORFEITS.values() and result.match_winner is not None:
            wins += " and the match"
        if result.ending is Ending.DROPPED and result.winner == 1 and rows:
            rows[-1][1] = wins  # In a row of its own, GNU Backgammon would count it twice.
        else:
            below.append(" " * (5 + _COLUMN * result.winner) + wins)
    elif result:
        below.append("; Drawn")
    lines = [
        f"{number:3}) {left:<{_COLUMN - 1}} {right}".rstrip()
        for number, (left, right) in enumerate(rows, 1)
    ]
    return lines + below


def _entry(turn: Turn, cube: int, *, is_first: bool) -> tuple[str, int]:
    """A turn's text, and the cube after it."""
    move, dice = turn.move, "".join(map(str, turn.dice))
    if move is None:
        return f"{dice}: {UNPLAYED}", cube
    if isinstance(move, IllegalMove) and dice:
        # In the first row, the board that a game starts with would be read as setting it up.
        unmoved = is_first and move.kind == MoveKind.PASS
        play = "Cannot Move" if unmoved else write_illegal_play(move.after, turn.player)
        return f"{dice}: {play}", cube
    if isinstance(move, Move) and move.kind in (MoveKind.PLAY, MoveKind.PASS):
        steps = (f" {step.start}/{step.end}{'*' * step.hit}" for step in move.steps)
        return f"{dice}:{''.join(steps)}", cube
    return {
        MoveKind.DOUBLE: (f" Doubles => {2 * cube}", cube),
        MoveKind.TAKE: (" Takes", 2 * cube),
        MoveKind.DROP: (" Drops", cube),
        MoveKind.BEAVER: (f" Beavers => {4 * cube}", 4 * cube),
    }[move.kind]
