"""ApplyMoves: many moves in one call, and their record."""

from collections.abc import Iterator, Sequence
from functools import partial

from engine_service.api.call import Call
from engine_service.api.fields import optional
from engine_service.api.limits import MAX_INCLUDED_GAMES
from engine_service.api.moves import is_roll, read_move
from engine_service.api.record_messages import to_message
from engine_service.api.refusals import Refusal
from engine_service.api.tables import read_table, respond_with_game, write_game, write_played
from rollwright.v1 import engine_pb2 as pb
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Move, MoveKind, Phase
from rollwright_core.records.builder import MAX_TURNS, record_of
from rollwright_core.records.record import DiceProof, Notes, Roll
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.move_lists import ListedMove, MoveList
from rollwright_core.table.playing import Played
from rollwright_core.table.table import Table


def apply_moves(request: pb.ApplyMovesRequest, call: Call) -> pb.ApplyMovesResponse:
    limit = MAX_INCLUDED_GAMES if request.include_games else MAX_TURNS
    if len(request.moves) > limit:
        raise _too_many(request, limit)
    start = end = read_table(call, request.state)
    response, history = pb.ApplyMovesResponse(), list[Played]()
    for played in _play_all(start, request):
        if len(history) == limit:
            raise _too_many(request, limit)
        history.append(played)
        end = played.after
        write_played(response.played.add(), played)
        if request.include_games:
            write_game(call, response.games.add(), end)
    respond_with_game(call, response, end, request.include_moves)
    if start.game.name in SEQUENCERS:
        # Rolls are counted from the first, so a record that starts later cannot be checked.
        shown = response.game.dice_proof
        proof = DiceProof(shown.commitment, shown.entropy, shown.secret)
        notes = Notes(dice_proof=proof if start.wants_entropy else None, clock=start.clock)
        record = record_of(start.game, start.state, _with_rolls(start, history), notes)
        to_message(response.record, record)
    return response


def _play_all(start: Table, request: pb.ApplyMovesRequest) -> Iterator[Played]:
    moves = MoveList(start, request.entropy)
    if request.play_forced:
        yield from moves.play_forced()
    for index, message in enumerate(request.moves):
        read = partial(read_move, message, start.game)
        elapsed_ms = optional(message, "elapsed_ms")
        try:
            yield moves.play(ListedMove(read, is_roll(message), tuple(message.dice), elapsed_ms))
        except (Refusal, RuleError) as error:
            raise error.at(f"moves[{index}]", move_index=index) from None
        if request.play_forced:
            yield from moves.play_forced()


def _with_rolls(start: Table, history: Sequence[Played]) -> Iterator[tuple[Move, int | None]]:
    """The moves and their times, and between them the rolls that nobody had to ask for."""
    before = start
    if not history and start.state.phase == Phase.MOVE:
        yield Roll(start.state.player, start.state.dice), None
    for move, state, after, elapsed_ms, lapsed in history:
        if elapsed_ms and state.result:
            elapsed_ms = 0  # No clock ran between the games, but a forfeit goes into the next one.
        if lapsed:
            yield lapsed, 0
        if state.dice and not before.state.dice:
            yield Roll(state.player, state.dice), None
        if move.kind == MoveKind.ROLL:
            yield Roll(after.state.player, after.state.dice), elapsed_ms
        else:
            yield move, elapsed_ms
            if after.dice_state.rolls > before.dice_state.rolls:
                yield Roll(after.state.player, after.state.dice), None
        before = after


def _too_many(request: pb.ApplyMovesRequest, limit: int) -> Refusal:
    message = (
        f"ApplyMoves makes {limit} moves at most" + " with include_games" * request.include_games
    )
    return Refusal(Reason.TOO_LARGE, message, field="moves", limit=limit)
