"""Tells which files hold the same match, whatever their format or seating."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from rollwright import Move, MoveKind, Record
from rollwright_cli.report.review import player_names

_ENOUGH = 20
"""Players who make this many of the same moves, with the same dice, are in the same match."""
_LETTERS = 10
"""Of a name. Programs cut names short."""
_IN_EVERY_FORMAT = {
    MoveKind.Value(f"MOVE_KIND_{kind}") for kind in ("PLAY", "DOUBLE", "TAKE", "DROP", "BEAVER")
}


def copies(records: Mapping[str, Record]) -> dict[str, str]:
    """For each file that holds all or the start of another's match, that other file."""
    moves = {file: _moves(record) for file, record in records.items()}
    kept: dict[Hashable, list[str]] = defaultdict(list)
    found = {}
    for file in sorted(records, key=lambda file: (-len(moves[file]), len(file))):
        own = moves[file]
        alike = kept[*own[:_ENOUGH], len(own) < _ENOUGH and _occasion(records[file])]
        if whole := next((other for other in alike if moves[other][: len(own)] == own), None):
            found[file] = whole
        else:
            alike.append(file)
    return found


def _moves(record: Record) -> list[Hashable]:
    names = _names(record)
    return [
        (names[turn.player], turn.move.kind, *sorted(turn.dice), _outcome(turn.move))
        for game in record.games
        for turn in game.turns
        if turn.move.kind in _IN_EVERY_FORMAT
    ]


def _outcome(move: Move) -> Hashable:
    """The same for a play's steps in any order, and by any route."""
    starts = Counter(step.from_point for step in move.backgammon.steps)
    ends = Counter(step.to_point for step in move.backgammon.steps)
    return frozenset(((starts - ends) + (ends - starts)).items()) or move.notation


def _names(record: Record) -> list[str]:
    return [re.sub(r"[\s:]", "", name).casefold()[:_LETTERS] for name in player_names(record)]


def _occasion(record: Record) -> Hashable:
    """What tells two short matches apart when their moves do not."""
    dates = (header.value for header in record.headers if header.key == "EventDate")
    day = tuple(map(int, re.findall("[0-9]{1,4}", "".join(dates))))
    boards = tuple(game.position.partition(":")[0] for game in record.games)
    return frozenset(_names(record)), day, boards
