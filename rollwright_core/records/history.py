"""The record of what was played at a table."""

from collections.abc import Iterator, Sequence

from rollwright_core.games.protocol import Move, MoveKind, Phase
from rollwright_core.records.builder import record_of
from rollwright_core.records.record import DiceProof, Notes, Record, Roll
from rollwright_core.table.dice import commitment
from rollwright_core.table.playing import Played
from rollwright_core.table.table import Table


def record_of_history(start: Table, history: Sequence[Played], names: Sequence[str] = ()) -> Record:
    proof = None
    # Rolls are counted from the first, so a record that starts later cannot be checked.
    if start.wants_entropy:
        _, state, dice, _ = history[-1].after if history else start
        secret = dice.secret.hex() if state.phase == Phase.OVER else ""
        proof = DiceProof(commitment(dice.secret), dice.entropy, secret)
    notes = Notes(names, dice_proof=proof, clock=start.clock)
    return record_of(start.game, start.state, _with_rolls(start, history), notes)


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
            if after.state.dice:  # Otherwise it only decided who starts.
                yield Roll(after.state.player, after.state.dice), elapsed_ms
        else:
            yield move, elapsed_ms
            if after.dice_state.rolls > before.dice_state.rolls:
                yield Roll(after.state.player, after.state.dice), None
        before = after
