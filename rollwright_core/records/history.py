"""The record of what was played at a table."""

from collections.abc import Iterator, Sequence

from rollwright_core.games.protocol import Move, MoveKind, Phase
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.record import DiceProof, GameRecord, Notes, Record, Roll
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.clock import running_player
from rollwright_core.table.dice import commitment
from rollwright_core.table.playing import Played
from rollwright_core.table.table import Table

TimedMove = tuple[Move, int | None]


def record_of_history(start: Table, history: Sequence[Played], names: Sequence[str] = ()) -> Record:
    game, first, _, clock = start
    sequencer = SEQUENCERS[game.name]
    notes = Notes(names, dice_proof=_dice_proof(start, history), clock=clock)
    if first.phase == Phase.OVER:
        scores = sequencer.scores(first) or (0,) * first.players
        notes = notes._replace(player_names=(*names, *[""] * first.players)[: first.players])
        return Record(game, [GameRecord(first, scores, [], first.result)], notes)
    state, options, offer = sequencer.resumed(first)
    if clock and first.result:
        notes = notes._replace(clock=clock.next_turn())
    # Position text has no place for a waiting offer, so the record makes it again.
    by_game: list[list[TimedMove]] = [[(offer, 0 if clock else None)] if offer else []]
    for move, elapsed_ms in _with_rolls(start, history):
        if move.kind != MoveKind.NEXT:
            by_game[-1].append((move, elapsed_ms))
        elif by_game[-1]:  # Otherwise it only starts the first.
            by_game.append([])
    builder = RecordBuilder(game, options)
    for number, made in enumerate(by_game):
        _add_game(builder, made, "" if number else game.format_position(state))
    running = running_player(game, state)
    if clock and running != running_player(game, builder.games[0].start):
        notes = notes._replace(first_clock=running)
    return builder.record(notes)


def _dice_proof(start: Table, history: Sequence[Played]) -> DiceProof | None:
    """Rolls are counted from the first, so a record that starts later cannot be checked."""
    if not start.wants_entropy:
        return None
    _, state, dice, _ = history[-1].after if history else start
    secret = dice.secret.hex() if state.phase == Phase.OVER else ""
    return DiceProof(commitment(dice.secret), dice.entropy, secret)


def _add_game(builder: RecordBuilder, made: Sequence[TimedMove], position: str) -> None:
    opening = ((move.player, move.dice, move.notation) for move, _ in made)
    builder.begin_before(opening, position)
    for move, elapsed_ms in made:
        if move.kind == MoveKind.ROLL:
            builder.roll(move.player, move.dice, elapsed_ms or 0)
        else:
            if move.dice:
                builder.roll(move.player, move.dice)
            builder.make(move.player, lambda _, move=move: move, elapsed_ms)  # type: ignore[misc]
    builder.end()


def _with_rolls(start: Table, history: Sequence[Played]) -> Iterator[TimedMove]:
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
            if after.state.dice:  # Otherwise it only decided who starts.
                yield Roll(after.state.player, after.state.dice), elapsed_ms
        else:
            yield move, elapsed_ms
            if after.dice_state.rolls > before.dice_state.rolls:
                yield Roll(after.state.player, after.state.dice), None
        before = after
