"""The states that a checked record passes through, and its clocks."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import FORFEITS, AnyGame, Move, MoveKind, Phase
from rollwright_core.records.record import (
    GameRecord,
    IllegalMove,
    Record,
    Roll,
    applied,
    invalid_record,
    located,
)
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.clock import (
    MAX_MS,
    Clock,
    TimeControl,
    check_elapsed,
    clock_after,
    new_clock,
    running_player,
)


class Moment(NamedTuple):
    """A move of a record, or a roll, with the state in which it was made."""

    turn_index: int
    state: Any
    move: Move
    after: Any
    illegal: bool = False
    """The move broke the rules, or was made while a double waited that did: it cannot be judged."""


class Frame(NamedTuple):
    """A position of a record. After a game's last turn it has no move."""

    game_index: int
    turn_index: int
    state: Any
    clock: Clock | None
    move: Move | None
    elapsed_ms: int | None = None


def moments(game: AnyGame, played: GameRecord) -> Iterator[Moment]:
    """A game's rolls and moves, one by one."""
    state, illegal_double = played.start, False
    for index, (player, dice, move, _, _) in enumerate(played.turns):
        if dice and state.phase == Phase.ROLL:
            before, state = state, game.roll(state, dice)
            yield Moment(index, before, Roll(player, dice), state)
        if move and move.kind != MoveKind.ROLL:
            illegal = illegal_double or isinstance(move, IllegalMove)
            before, state = state, applied(game, state, move)
            yield Moment(index, before, move, state, illegal)
            illegal_double = illegal and state.phase == Phase.RESPOND


def frames(record: Record, offset: int = 0) -> Iterator[Frame]:
    """The positions in order, less the first `offset`."""
    first_game = 0
    # A clock has to be run through the games before.
    for played in () if record.notes.clock else record.games:
        if offset < played.positions:
            break
        first_game, offset = first_game + 1, offset - played.positions
    return islice(_frames(record, first_game), offset, None)


def _frames(record: Record, first_game: int) -> Iterator[Frame]:
    """Raises `RuleError` at a move whose time does not fit the clock."""
    game, clock = record.game, record.notes.clock
    for game_index, played in enumerate(record.games[first_game:], first_game):
        # The starter is on roll from the first, but the opening roll was on the first seat's time.
        opener = 0 if game_index else record.notes.first_clock
        if not played.first_roll or SEQUENCERS[game.name].rolls_afresh(played.start):
            opener = None
        after = played.start
        for index, state, move, after, _ in moments(game, played):
            turn, is_roll = played.turns[index], move.kind == MoveKind.ROLL
            elapsed_ms = (turn.roll_ms if clock else None) if is_roll else turn.elapsed_ms
            yield Frame(game_index, index, state, clock, move, elapsed_ms)
            if clock:
                with located(f"game {game_index + 1}, turn {index + 1}"):
                    spent = _spent(game, clock, state, move, elapsed_ms, opener)
                clock = clock_after(game, spent, state, move, 0, after)
            opener = None if is_roll else opener
        if played.result and not after.result:
            yield Frame(game_index, len(played.turns), after, clock, None)
            after = SEQUENCERS[game.name].resigned(after, played.result)
        yield Frame(game_index, len(played.turns), after, clock, None)
        clock = clock and clock.next_turn()


def resumed_clock(
    control: TimeControl, players: int, left: Sequence[tuple[int, int]], running: int | None
) -> Clock:
    """The clock at a record's start, from each player's reserve and delay if any is used."""
    clock = new_clock(control, players)
    if running not in (None, *range(players)):
        raise invalid_record(
            f"a game of {players} has no player {running}", player=running, players=players
        )
    if not left:
        return clock
    remaining, delays = zip(*left, strict=True)
    if len(left) != players or min(remaining + delays) < 0:
        raise invalid_record(
            f"the time left is given for {players} players, and is not negative", players=players
        )
    if max(remaining) > MAX_MS or max(delays) > control.delay_ms:
        raise invalid_record("more time is left than the clock can give")
    return Clock(control, remaining, delays)


def check_times(record: Record) -> None:
    """With a clock, every move has its time, and none was made too late."""
    for _ in frames(record) if record.notes.clock else ():
        pass


def _spent(
    game: AnyGame, clock: Clock, state: Any, move: Move, elapsed_ms: int | None, opener: int | None
) -> Clock:
    running = running_player(game, state) if opener is None else opener
    if running is None:
        return clock
    if move.kind == MoveKind.TIMEOUT:
        return clock.spent(move.player, clock.allowed_ms(move.player))
    if move.kind not in FORFEITS:
        check_elapsed(clock, elapsed_ms)
    if (elapsed_ms or 0) > (allowed := clock.allowed_ms(running)):
        raise RuleError(
            Reason.INVALID_TIME,
            f"the move took {elapsed_ms} ms, and player {running} had {allowed} ms left",
            player=running,
            value=elapsed_ms,
            remaining_ms=allowed,
        )
    return clock.spent(running, elapsed_ms or 0)
