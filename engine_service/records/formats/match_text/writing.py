"""Writes match text in GNU Backgammon's dialect, which every program reads.

What its rows cannot say goes into headers, which other programs pass over.
"""

from engine_service.games.backgammon import ids, xgid
from engine_service.games.backgammon.options import as_options
from engine_service.games.backgammon.state import Move, Rules, State
from engine_service.games.protocol import Ending, MoveKind
from engine_service.records.formats.match_text.reading import VARIATIONS
from engine_service.records.formats.match_text.rows import shown_name
from engine_service.records.formats.text import UNPLAYED, Said, encode, switch, write_headers
from engine_service.records.record import GameRecord, Record, Turn, Work
from engine_service.records.sequencing import BackgammonSequencer

_OWN_KEYS = ("Variation", "Crawford", "Jacoby", "Beaver", "Gammons", "CubeLimit")
_COLUMN = 28


def write(record: Record) -> Work[bytes]:
    rules: Rules = record.games[0].start.rules
    own = _headers(rules)
    lone_plain_game = ids.is_plain(rules) and [game.scores for game in record.games] == [(0, 0)]
    body = ["", f" {rules.match_length or int(lone_plain_game)} point match"]
    left, right = map(shown_name, record.notes.player_names, (0, 1))
    for number, played in enumerate(record.games, 1):
        if not _starts_as_usual(played, number):
            own.append((f"Game {number} Position", xgid.write(played.start)))
        heading = f" {left} : {played.scores[0]}"
        body += ["", f" Game {number}", f"{heading:<{_COLUMN + 2}}   {right} : {played.scores[1]}"]
        rows, unwritten = yield from _rows(played)
        body += rows
        own += [(f"Game {number} Turn {turn}", str(said)) for turn, said in unwritten]
    return encode((yield from write_headers(record.notes, own, _OWN_KEYS)) + body)


def _headers(rules: Rules) -> list[tuple[str, str]]:
    headers = [("Variation", VARIATIONS[rules.variant])]
    if rules.match_length:
        headers.append(("Crawford", switch(rules.crawford)))
    elif rules.cube:
        headers += [("Jacoby", switch(rules.jacoby)), ("Beaver", switch(rules.beavers))]
    if not rules.gammons:
        headers.append(("Gammons", switch(False)))
    return [*headers, ("CubeLimit", str(rules.cube_limit if rules.cube else 1))]


def _starts_as_usual(played: GameRecord, number: int) -> bool:
    start: State = played.start
    first = played.first_roll
    if first and first.dice[0] == first.dice[1]:
        return False  # No opening roll is a double, so the starter was named.
    usual = BackgammonSequencer().begin(as_options(start.rules), "", played.scores, first, None)
    # After the first game, the games before tell whether this is the Crawford game.
    return start == (usual._replace(crawford_game=start.crawford_game) if number > 1 else usual)


def _rows(played: GameRecord) -> Work[tuple[list[str], list[tuple[int, Said]]]]:
    """The rows, and the numbered turns that they have no words for."""
    rows: list[list[str]] = []
    unwritten = []
    cube = played.start.cube_value
    for number, turn in enumerate(played.turns, 1):
        entry, cube = _entry(turn, cube)
        if not entry:
            unwritten.append((number, Said.of(turn)))
            continue
        if turn.player == 0 or not rows or rows[-1][1]:
            rows.append(["", ""])
        rows[-1][turn.player] = entry
        yield
    below = []
    if (result := played.result) and result.winner is not None:
        wins = f" Wins {result.points} point{'s' * (result.points > 1)}"
        if result.ending is Ending.DROPPED and result.winner == 1 and rows:
            rows[-1][1] = wins  # In a row of its own, GNU Backgammon would count it twice.
        else:
            below.append(" " * (5 + _COLUMN * result.winner) + wins)
    lines = [
        f"{number:3}) {left:<{_COLUMN - 1}} {right}".rstrip()
        for number, (left, right) in enumerate(rows, 1)
    ]
    return lines + below, unwritten


def _entry(turn: Turn, cube: int) -> tuple[str, int]:
    """A turn's text, if rows have one, and the cube after it."""
    move, dice = turn.move, "".join(map(str, turn.dice))
    if move is None:
        return f"{dice}: {UNPLAYED}", cube
    if isinstance(move, Move) and move.kind in (MoveKind.PLAY, MoveKind.PASS):
        steps = (f" {step.start}/{step.end}{'*' * step.hit}" for step in move.steps)
        return f"{dice}:{''.join(steps)}", cube
    return {
        MoveKind.DOUBLE: (f" Doubles => {2 * cube}", cube),
        MoveKind.TAKE: (" Takes", 2 * cube),
        MoveKind.DROP: (" Drops", cube),
        MoveKind.BEAVER: (f" Beavers => {4 * cube}", 4 * cube),
    }.get(move.kind, ("", cube))
