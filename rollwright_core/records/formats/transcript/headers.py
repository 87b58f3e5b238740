"""The headers that hold a backgammon record's rules, and what its format has no words for."""

from collections.abc import Sequence

from rollwright_core.games.backgammon import board, ids, positions, words
from rollwright_core.games.backgammon.options import as_options, settle
from rollwright_core.games.backgammon.state import Options, Rules, State, Variant
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import MoveKind
from rollwright_core.records.formats.headers import Header, Headers, switch, write_headers
from rollwright_core.records.formats.text import WrittenTurn
from rollwright_core.records.formats.transcript.entries import Action, Transcript
from rollwright_core.records.record import GameRecord, Record, Turn, located
from rollwright_core.records.sequencing import BackgammonSequencer

OWN_KEYS = ("Variation", "Crawford", "Jacoby", "Beaver", "Gammons", "CubeLimit")
VARIATIONS = {
    Variant.STANDARD: "Backgammon",
    Variant.NACKGAMMON: "NackGammon",
    Variant.HYPERGAMMON: "HyperGammon (3)",
    **{variant: variant.title for variant in Variant if variant.rolls_afresh},
}

_VARIANTS = {name.lower(): variant for variant, name in VARIATIONS.items()}
_VARIANTS |= {"standard": Variant.STANDARD, "hypergammon": Variant.HYPERGAMMON}
_IN_EVERY_FORMAT = (
    MoveKind.PLAY,
    MoveKind.PASS,
    MoveKind.DOUBLE,
    MoveKind.TAKE,
    MoveKind.DROP,
    MoveKind.BEAVER,
)


def take_options(headers: Headers, length: int, games: Sequence[Transcript]) -> Options:
    """`jacoby` is None if only the games can tell."""
    variation = headers.take("Variation") or VARIATIONS[Variant.STANDARD]
    if (variant := _VARIANTS.get(" ".join(variation.lower().split()))) is None:
        raise RuleError(
            Reason.UNSUPPORTED_FORMAT,
            f"{quoted(variation)} is not played here",
            field="Variation",
            text=variation,
        )
    if variant is Variant.STANDARD and not headers.position(1):
        variant = _variant_set_up(games)
    limit = headers.take_number("CubeLimit") or None
    gammons, crawford = headers.take_switch("Gammons") is not False, headers.take_switch("Crawford")
    jacoby, beavers = headers.take_switch("Jacoby"), headers.take_switch("Beaver")
    actions = {entry.action for game in games for entry in game.entries}
    if beavers is None:
        beavers = Action.BEAVER in actions
    if variant.rolls_afresh and not limit and Action.DOUBLE not in actions:
        limit = 1
    if (length, limit, gammons, crawford) == (1, 1, False, None):
        length = 0  # The plain game is written as the match that it equals.
    money = not length and limit != 1
    options = Options(
        variant=variant,
        gammons=gammons,
        cube=limit != 1,
        cube_limit=limit or 1024,
        jacoby=jacoby if money else False,
        beavers=money and beavers,
        match_length=length,
        crawford=(limit != 1 or not variant.rolls_afresh) if crawford is None else crawford,
    )
    with located("the headers"):
        settle(options)
    return options


def _variant_set_up(games: Sequence[Transcript]) -> Variant:
    """Some programs have no word for a variant, and set up its checkers in every game."""
    starts = {game.setup and game.setup.sides for game in games if game.entries}
    sides = starts.pop() if len(starts) == 1 else None
    return board.variant_shown(sides) if sides else Variant.STANDARD


def headers_of(record: Record) -> list[Header]:
    own = _of_rules(record.games[0].start.rules)
    for number, played in enumerate(record.games, 1):
        if not _starts_as_usual(played, record.games[number - 2] if number > 1 else None):
            own.append((f"Game {number} Position", positions.write(played.start)))
        for index, turn in enumerate(played.turns, 1):
            if not _has_entry(turn):
                own.append((f"Game {number} Turn {index}", str(WrittenTurn.of(turn))))
    return write_headers(record, own, OWN_KEYS)


def entries_of(played: GameRecord) -> list[Turn]:
    """The turns to write, after any double that the game starts with."""
    start: State = played.start
    double = Turn(start.on_roll, (), words.MOVES[MoveKind.DOUBLE, start.on_roll])
    return [double] * start.doubled + list(filter(_has_entry, played.turns))


def _has_entry(turn: Turn) -> bool:
    """Whether other programs have words for the turn. The rest go into headers."""
    return turn.move is None or turn.move.kind in _IN_EVERY_FORMAT


def length_written(record: Record) -> int:
    """The plain game is written as the 1-point match that it equals."""
    rules: Rules = record.games[0].start.rules
    lone_plain_game = ids.is_plain(rules) and [game.scores for game in record.games] == [(0, 0)]
    return rules.match_length or int(lone_plain_game)


def is_set_up(start: State) -> bool:
    """Whether the checkers or the cube are not as a game usually begins."""
    usual = (board.STARTS[start.playing],) * 2
    return (start.sides, start.cube_value, start.cube_owner) != (usual, 1, None)


def _of_rules(rules: Rules) -> list[Header]:
    headers = [("Variation", VARIATIONS[rules.variant])]
    if rules.match_length:
        headers.append(("Crawford", switch(rules.crawford)))
    elif rules.cube:
        headers += [("Jacoby", switch(rules.jacoby)), ("Beaver", switch(rules.beavers))]
    if not rules.gammons:
        headers.append(("Gammons", switch(False)))
    return [*headers, ("CubeLimit", str(rules.cube_limit if rules.cube else 1))]


def _starts_as_usual(played: GameRecord, last: GameRecord | None) -> bool:
    start: State = played.start
    first = played.first_roll
    if first and first.dice[0] == first.dice[1] and not start.playing.rolls_afresh:
        return False  # No opening roll is a double, so the starter was named.
    before = last and last.start._replace(
        result=last.result, scores=start.scores, scores_before=last.start.scores
    )
    options = as_options(start.rules)
    return start == BackgammonSequencer().begin(options, "", played.scores, first, before)
