"""Writes SGF. What it has no words for goes into a property that other programs pass over."""

from collections.abc import Iterator, Sequence

from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Move, State, Variant
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind
from rollwright_core.records.formats.headers import Header
from rollwright_core.records.formats.sgf.syntax import (
    COLOURS,
    HEADERS,
    POINTS,
    STANDARD_HEADERS,
    write_property,
)
from rollwright_core.records.formats.transcript.headers import (
    entries_of,
    headers_of,
    is_set_up,
    length_written,
)
from rollwright_core.records.record import GameRecord, IllegalMove, Record, Turn


def write(record: Record) -> bytes:
    if (variant := record.games[0].start.rules.variant).rolls_afresh:
        message = f"SGF cannot hold a game of {variant.title}: write it as text"
        raise RuleError(Reason.UNSUPPORTED_FORMAT, message, field="format", variant=variant.title)
    headers = headers_of(record)
    length, trees = length_written(record), []
    for index, played in enumerate(record.games):
        nodes = [_root(record, index, length, () if index else headers), *_setup(played.start)]
        for turn in entries_of(played):
            nodes += _nodes(turn)
        trees.append("(;" + "\n;".join(nodes) + ")\n")
    return "".join(trees).encode()


def _root(record: Record, index: int, length: int, headers: Sequence[Header]) -> str:
    played = record.games[index]
    white, black = played.scores
    known = dict(headers)
    properties: dict[str, Sequence[object]] = {
        "FF": [4],
        "GM": [6],
        "CA": ["UTF-8"],
        "AP": ["Rollwright:1"],
        "MI": [f"length:{length}", f"game:{index}", f"ws:{white}", f"bs:{black}"],
        "PW": record.notes.player_names[:1],
        "PB": record.notes.player_names[1:],
        **{name: [known[key]] for name, key in STANDARD_HEADERS.items() if key in known},
        "RU": _rules(played.start),
        "RE": _result(played),
        HEADERS: [f'{key} "{value}"' for key, value in headers],
    }
    return "".join(map(write_property, properties, properties.values()))


def _rules(start: State) -> list[str]:
    rules = start.rules
    in_force = {
        "NoCube": not rules.cube,
        "Crawford": rules.crawford,
        "CrawfordGame": start.crawford_game,
        "Jacoby": rules.jacoby,
        "Nackgammon": rules.variant == Variant.NACKGAMMON,
        "Hypergammon3": rules.variant == Variant.HYPERGAMMON,
    }
    words = ":".join(filter(in_force.get, in_force))
    return [words] if words else []


def _result(played: GameRecord) -> list[str]:
    result = played.result
    if not result or result.winner is None:
        return []
    # GNU Backgammon knows no forfeit, and scores only a resignation.
    resigned = result.ending not in (Ending.FINISHED, Ending.DROPPED)
    return [f"{COLOURS[result.winner]}+{result.points}{'R' * resigned}"]


def _setup(start: State) -> Iterator[str]:
    if is_set_up(start):
        yield f"CP[{'c' if start.cube_owner is None else 'wb'[start.cube_owner]}]"
        yield f"CV[{start.cube_value}]"
        yield _board(start)
        yield f"PL[{COLOURS[start.on_roll]}]"


def _board(state: State) -> str:
    checkers = (
        write_property(f"A{colour}", "".join(points[at] * side[at] for at in range(1, BAR + 1)))
        for colour, points, side in zip(COLOURS, POINTS, state.sides, strict=True)
    )
    return "PL[W]AE[a:y]" + "".join(checkers)


def _nodes(turn: Turn) -> list[str]:
    move, colour, dice = turn.move, COLOURS[turn.player], "".join(map(str, turn.dice))
    if move is None:
        return [f"PL[{colour}]DI[{dice}]"]
    if isinstance(move, IllegalMove) and dice:
        return [f"PL[{colour}]DI[{dice}]", _board(move.after) + "N[Illegal play]"]
    if isinstance(move, Move) and move.kind in (MoveKind.PLAY, MoveKind.PASS):
        points = POINTS[turn.player]
        steps = "".join(points[step.start] + points[step.end] for step in move.steps)
        return [f"{colour}[{dice}{steps}]"]
    if move.kind == MoveKind.BEAVER:
        return [f"{colour}[double]", f"{COLOURS[1 - turn.player]}[take]"]
    return [f"{colour}[{move.notation}]"]
