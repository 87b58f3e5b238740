"""Records to and from their messages."""

from collections.abc import Callable
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from engine_service.api.clocks import read_time_control, write_clock
from engine_service.api.fields import known, optional
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.moves import is_roll, read_move, write_move
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.tables import write_result
from rollwright.v1 import game_pb2
from rollwright.v1 import record_pb2 as pb
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame, Ending, Move, MoveKind, Result, WinType
from rollwright_core.records.builder import MAX_TURNS, RecordBuilder, check_size
from rollwright_core.records.formats.headers import check_header_count
from rollwright_core.records.illegal import stated_move
from rollwright_core.records.record import (
    DiceProof,
    IllegalMove,
    Notes,
    Record,
    Roll,
    error_at,
    located,
)
from rollwright_core.records.replay import check_times, resumed_clock
from rollwright_core.table.clock import new_clock, running_player

_WORDS = {kind.value: kind.name.lower() for kind in MoveKind}


def to_message(message: pb.Record, record: Record) -> None:
    game, games, notes = record
    MAPPINGS[game.name].write_options(getattr(message, game.name), games[0].start)
    _write_notes(message, record)
    for played in games:
        written = message.games.add(
            position=game.format_position(played.start), scores=played.scores
        )
        if played.result:
            write_result(written.result, played.result)
        for player, dice, move, elapsed_ms, roll_ms in played.turns:
            turn = written.turns.add(player=player, dice=dice)
            if isinstance(move, Roll):
                write_recorded_move(turn.move, game, move, roll_ms or (notes.clock and 0))
            elif move:
                write_recorded_move(turn.move, game, move, elapsed_ms)
            if roll_ms and not isinstance(move, Roll):
                turn.roll_elapsed_ms = roll_ms
            if isinstance(move, IllegalMove):
                turn.illegal.position_after = game.format_position(move.after) if dice else ""


def write_recorded_move(
    message: game_pb2.Move, game: AnyGame, move: Move, elapsed_ms: int | None
) -> None:
    if isinstance(move, Roll | IllegalMove):
        message.notation, message.player = move.notation, move.player
        message.kind = game_pb2.MoveKind.ValueType(move.kind)
        message.dice.extend(move.dice)
    else:
        write_move(message, game, move)
    if elapsed_ms is not None:
        message.elapsed_ms = elapsed_ms


def _write_notes(message: pb.Record, record: Record) -> None:
    names, headers, proof, clock, first_clock = record.notes
    message.player_names.extend(names)
    for key, value in headers:
        message.headers.add(key=key, value=value)
    if proof:
        message.dice_proof.CopyFrom(game_pb2.DiceProof(**proof._asdict()))
    if clock:
        message.clock.CopyFrom(game_pb2.TimeControl(**clock.control._asdict()))
        if first_clock is not None or clock != new_clock(clock.control, len(names)):
            running = running_player(record.game, record.games[0].start)
            write_clock(message.start_clock, clock, running if first_clock is None else first_clock)
            if _start_delays(message, len(names)) != clock.delays_ms:
                message.start_delays_ms.extend(clock.delays_ms)


def _start_delays(message: pb.Record, players: int) -> tuple[int, ...]:
    start, whole = message.start_clock, message.clock.delay_ms
    running = optional(start, "running")
    return tuple(message.start_delays_ms[: players + 1]) or tuple(
        start.delay_left_ms if player == running else whole for player in range(players)
    )


def from_message(message: pb.Record) -> tuple[Record, list[list[int]]]:
    """Check a caller's record. Also gives, for each of its turns, the index of the caller's."""
    name: str | None = message.WhichOneof("options")
    if not name:
        raise bad_request(
            f"the record must name its game by setting {' or '.join(GAMES)}",
            field="options",
            games=tuple(GAMES),
        )
    check_header_count(len(message.headers) + len(message.player_names))
    if sum(len(played.turns) for played in message.games) > MAX_TURNS:
        words = (_word(turn.move) for played in message.games for turn in played.turns)
        check_size(sum(word not in ("", "roll", "next") for word in words), "turns")
    builder = RecordBuilder(GAMES[name], MAPPINGS[name].read_options(getattr(message, name)))
    indexes = []
    for number, played in enumerate(message.games):
        indexes += _add_game(builder, played, number)
    record = builder.record(Notes(tuple(message.player_names)))
    record = record._replace(notes=_read_notes(message, record))
    check_times(record)
    return record, indexes


def _read_notes(message: pb.Record, record: Record) -> Notes:
    proof, names = message.dice_proof, record.notes.player_names
    notes = Notes(
        names,
        [(header.key, header.value) for header in message.headers],
        DiceProof(proof.commitment, proof.entropy, proof.secret) if proof.ByteSize() else None,
    )
    if not message.HasField("clock"):
        if message.HasField("start_clock") or message.start_delays_ms:
            raise RuleError(Reason.NO_CLOCK, "start_clock needs a clock", field="start_clock")
        return notes
    control, start = read_time_control(message.clock), message.start_clock
    running = optional(start, "running")
    remaining, delays = start.remaining_ms[: len(names) + 1], _start_delays(message, len(names))
    # A time that is missing is refused as a negative one is.
    given = remaining or message.start_delays_ms
    left = list(zip_longest(remaining, delays, fillvalue=-1)) if given else []
    with located("the record's clock"):
        clock = resumed_clock(control, len(names), left, running)
    as_usual = running == running_player(record.game, record.games[0].start)
    return notes._replace(clock=clock, first_clock=None if as_usual else running)


def _add_game(builder: RecordBuilder, played: pb.GameRecord, number: int) -> list[list[int]]:
    """The indexes of its turns, and of one game more if a forfeit came after its end."""
    # A frontend may have put `next` first, since it starts this game.
    skipped = int(bool(played.turns and builder.state) and _word(played.turns[0].move) == "next")
    turns = islice(played.turns, skipped, MAX_TURNS)
    place = f"games[{number}]"
    with located(place, game_index=number):
        opening = ((_player(turn), _dice(turn), _word(turn.move)) for turn in turns)
        builder.begin_before(opening, played.position, tuple(played.scores))
    indexes: list[list[int]] = [[]]
    for index, turn in islice(enumerate(played.turns), skipped, None):
        before = builder.turns
        try:
            moved = _add_turn(builder, turn)
        except (Refusal, RuleError) as error:
            at, facts = f"{place}.turns[{index}]", {"game_index": number, "turn_index": index}
            if isinstance(error, RuleError):
                raise error_at(error, at, **facts) from None
            raise error.at(at, **facts) from None
        if builder.turns is not before:
            indexes.append([])
        if len(indexes[-1]) < len(builder.turns):
            indexes[-1].append(index)
        elif moved:
            indexes[-1][-1] = index  # The play has taken the place of its roll.
    with located(place, game_index=number):
        stated = played.HasField("result") and len(indexes) == 1
        builder.end_as_stated(_result(played.result) if stated else None)
    # A forfeit that only the result tells of is a turn too.
    indexes[-1] += [len(played.turns)] * (len(builder.turns) - len(indexes[-1]))
    return indexes


def _add_turn(builder: RecordBuilder, turn: pb.Turn) -> bool:
    """Says whether the turn made a move of this game, beside any roll."""
    move, named, dice = turn.move, _player(turn), _dice(turn)
    player = builder.state.player if named is None else named
    elapsed_ms = optional(move, "elapsed_ms")
    if (least := min(elapsed_ms or 0, turn.roll_elapsed_ms)) < 0:
        message = f"a time may not be negative, and is {least}"
        raise RuleError(Reason.INVALID_TIME, message, field="elapsed_ms", value=least)
    only_rolls = not turn.HasField("move") or is_roll(move)
    if dice:
        builder.roll(player, dice, (only_rolls and elapsed_ms) or turn.roll_elapsed_ms)
    if only_rolls:
        if not dice:
            raise RuleError(Reason.DICE_REQUIRED, "a turn needs a move, or the dice of a roll")
        return False
    check: Callable[[Any], Move] = partial(read_move, move, builder.game, player=player)
    if turn.HasField("illegal") and builder.game.name == "backgammon":
        after = turn.illegal.position_after
        check = partial(stated_move, word=_word(move), player=player, position_after=after)
    builder.make(player, check, elapsed_ms)
    return _word(move) != "next"


def _player(turn: pb.Turn) -> int | None:
    player: int | None = optional(turn.move if turn.move.HasField("player") else turn, "player")
    return player


def _dice(turn: pb.Turn) -> tuple[int, ...]:
    return tuple(turn.dice[:] or turn.move.dice[:])


def _word(move: game_pb2.Move) -> str:
    """What an unchecked move calls itself."""
    if move.HasField("resignation"):
        return "resign"
    return move.notation.strip().lower() or _WORDS.get(move.kind, "")


def _result(message: game_pb2.Result) -> Result:
    ending = known(Ending, message.ending, "ending") or Ending.RESIGNED
    win_type = known(WinType, message.win_type, "win_type")
    winner, match_winner = optional(message, "winner"), optional(message, "match_winner")
    return Result(winner, message.points, ending, win_type, match_winner)
