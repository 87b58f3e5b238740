"""RecordService, and records to and from their messages."""

import asyncio
import time
from functools import partial
from itertools import islice
from typing import TypeVar

from engine_service.api.call import Call
from engine_service.api.fields import known, optional
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.moves import is_roll, read_move, write_move
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.tables import write_result
from engine_service.games.catalogue import GAMES
from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import Ending, MoveKind, Result, WinType
from engine_service.records.builder import MAX_TURNS, RecordBuilder
from engine_service.records.files import read_file, write_file
from engine_service.records.formats.text import check_header_count
from engine_service.records.record import (
    DiceProof,
    Notes,
    Record,
    Work,
    located,
)
from rollwright.v1 import game_pb2
from rollwright.v1 import record_pb2 as pb

T = TypeVar("T")

_SLICE_SECONDS = 0.0002
_WORDS = {kind.value: kind.name.lower() for kind in MoveKind}


async def read_record(request: pb.ReadRecordRequest, call: Call) -> pb.ReadRecordResponse:
    record = await in_slices(read_file(request.content))
    response = pb.ReadRecordResponse()
    await in_slices(to_message(response.record, record))
    return response


async def write_record(request: pb.WriteRecordRequest, call: Call) -> pb.WriteRecordResponse:
    record, _ = await in_slices(from_message(request.record))
    return pb.WriteRecordResponse(content=await in_slices(write_file(record)))


async def in_slices(work: Work[T]) -> T:
    """Do a long job, and let other calls run between its pieces."""
    while True:
        pause_at = time.perf_counter() + _SLICE_SECONDS
        try:
            while time.perf_counter() < pause_at:
                next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        await asyncio.sleep(0)


def to_message(message: pb.Record, record: Record) -> Work[None]:
    game, games, notes = record
    MAPPINGS[game.name].write_options(getattr(message, game.name), games[0].start)
    message.player_names.extend(notes.player_names)
    for key, value in notes.headers:
        message.headers.add(key=key, value=value)
    if notes.dice_proof:
        message.dice_proof.CopyFrom(game_pb2.DiceProof(**notes.dice_proof._asdict()))
    for played in games:
        written = message.games.add(
            position=game.format_position(played.start), scores=played.scores
        )
        if played.result:
            write_result(written.result, played.result)
        for player, dice, move in played.turns:
            turn = written.turns.add(player=player, dice=dice)
            if move and move.kind == MoveKind.ROLL:
                roll = game_pb2.MOVE_KIND_ROLL
                turn.move.CopyFrom(game_pb2.Move(notation="roll", kind=roll, player=player))
                turn.move.dice.extend(dice)
            elif move:
                write_move(turn.move, game, move)
            yield
        yield


def from_message(message: pb.Record) -> Work[tuple[Record, list[list[int]]]]:
    """Check a caller's record. Also gives, for each of its turns, the index of the caller's."""
    name: str | None = message.WhichOneof("options")
    if not name:
        raise bad_request(f"the record must name its game by setting {' or '.join(GAMES)}")
    check_header_count(len(message.headers) + len(message.player_names))
    builder = RecordBuilder(GAMES[name], MAPPINGS[name].read_options(getattr(message, name)))
    indexes = []
    for number, played in enumerate(message.games):
        indexes.append((yield from _replay_game(builder, played, f"games[{number}]")))
    proof = message.dice_proof
    notes = Notes(
        tuple(message.player_names),
        [(header.key, header.value) for header in message.headers],
        DiceProof(proof.commitment, proof.entropy, proof.secret) if proof.ByteSize() else None,
    )
    return builder.record(notes), indexes


def _replay_game(builder: RecordBuilder, played: pb.GameRecord, place: str) -> Work[list[int]]:
    # A frontend may have put `next` first, since it starts this game.
    skipped = int(bool(played.turns and builder.state) and _word(played.turns[0].move) == "next")
    turns = islice(played.turns, skipped, MAX_TURNS)
    with located(place):
        opening = ((_player(turn), _dice(turn), _word(turn.move)) for turn in turns)
        builder.begin_before(opening, played.position, tuple(played.scores))
    indexes: list[int] = []
    for index in range(skipped, len(played.turns)):
        with located(f"{place}.turns[{index}]"):
            try:
                moved = _replay_turn(builder, played.turns[index])
            except Refusal as refusal:
                raise refusal.at(f"{place}.turns[{index}]") from None
        if len(indexes) < len(builder.turns):
            indexes.append(index)
        elif moved:
            indexes[-1] = index  # The play has taken the place of its roll.
        yield
    with located(place):
        builder.end_as_stated(_result(played.result) if played.HasField("result") else None)
    yield
    return indexes


def _replay_turn(builder: RecordBuilder, turn: pb.Turn) -> bool:
    """Says whether the turn made a move of this game, beside any roll."""
    named, dice = _player(turn), _dice(turn)
    player = builder.state.player if named is None else named
    if dice:
        builder.roll(player, dice)
    if not turn.HasField("move") or is_roll(turn.move):
        if not dice:
            raise RuleError(Reason.DICE_REQUIRED, "a turn needs a move, or the dice of a roll")
        return False
    builder.make(player, partial(read_move, turn.move, builder.game, player=player))
    return _word(turn.move) != "next"


def _player(turn: pb.Turn) -> int | None:
    player: int | None = optional(turn.move if turn.move.HasField("player") else turn, "player")
    return player


def _dice(turn: pb.Turn) -> tuple[int, ...]:
    return tuple(turn.dice or turn.move.dice)


def _word(move: game_pb2.Move) -> str:
    """What an unchecked move calls itself."""
    if move.HasField("resignation"):
        return "resign"
    return move.notation.strip().lower() or _WORDS.get(move.kind, "")


def _result(message: game_pb2.Result) -> Result:
    ending = known(Ending, message.ending, "ending") or Ending.RESIGNED
    win_type = known(WinType, message.win_type, "win_type")
    return Result(optional(message, "winner"), message.points, ending, win_type)
