"""A player's move at a table, with its dice and its time: the one way in for every caller."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Dice, Move, MoveKind, Phase
from rollwright_core.table.clock import (
    Clock,
    check_elapsed,
    clock_after,
    decline_of_offer,
    running_player,
)
from rollwright_core.table.dice import Source
from rollwright_core.table.table import Table, dice_required, make_move, require_in_play, take_dice

MoveReader = Callable[[Any], Move]
"""Proves a caller's move legal in a state, or raises `RuleError`."""

_NOT_NOW = (Reason.WRONG_PHASE, Reason.WRONG_PLAYER)


class Played(NamedTuple):
    """A move that was made."""

    move: Move
    state: Any
    """What it was made in, with any roll that came with it."""
    after: Table
    elapsed_ms: int | None = None
    lapsed: Move | None = None
    """The `decline` that it stood for too, if an offer to resign was waiting."""


def play(
    table: Table,
    read: MoveReader,
    *,
    elapsed_ms: int | None = None,
    dice: Dice = (),
    is_roll: bool = False,
    entropy: str = "",
) -> Played:
    """Make the move or, if the clock that runs has run out, its player's `timeout`.

    `dice` are the caller's roll. It comes before the move, unless the move `is_roll` itself.
    """
    require_in_play(table)
    clock, lapsed = table.clock, None
    check_elapsed(clock, elapsed_ms)
    if dice and not is_roll:
        if clock:
            table, lapsed = _without_offer(table)
        table, dice = take_dice(table, dice), ()
        if not table.state.dice:
            message = "these dice only say who starts, who then rolls afresh: send them with roll"
            raise RuleError(Reason.DICE_NOT_EXPECTED, message, rule="opening")
    if clock is None or elapsed_ms is None:
        move = checked_move(table, read)
        if move.kind == MoveKind.TIMEOUT:
            raise RuleError(Reason.NO_CLOCK, "this game has no clock to run out", move="timeout")
        after = make_move(table, move, dice, entropy)
        return Played(_as_made(move, dice, after.state), table.state, after)

    running = running_player(table.game, table.state)
    if running is not None and elapsed_ms > clock.allowed_ms(running):
        move, entropy = table.game.parse_move(table.state, "timeout", running), ""
    else:
        try:
            move = checked_move(table, read)
        except RuleError as refusal:
            table, lapsed, move = _read_past_offer(table, read, refusal)
        if move.kind == MoveKind.TIMEOUT:
            raise _too_early(clock, running, elapsed_ms, table.state.opening)
        if move.kind == MoveKind.RESIGN and move.player != running and clock.interrupted:
            raise _repeated_offer(move.player)
    if table.state.opening:
        elapsed_ms = 0  # A record would charge it to someone.
    game, state, dice_state, _ = make_move(table, move, dice, entropy)
    clock = clock_after(game, clock, table.state, move, elapsed_ms, state)
    after = Table(game, state, dice_state, clock)
    return Played(_as_made(move, dice, state), table.state, after, elapsed_ms, lapsed)


def _as_made(move: Any, dice: Dice, after: Any) -> Any:
    """A caller's roll that only says who starts leaves no dice on the table, so it keeps them."""
    return move._replace(dice=dice) if dice and after.phase == Phase.ROLL else move


def _without_offer(table: Table) -> tuple[Table, Move | None]:
    """The table with any waiting offer to resign declined, and that `decline`."""
    if decline := decline_of_offer(table.game, table.state):
        table = table._replace(state=table.game.apply(table.state, decline))
    return table, decline


def checked_move(table: Table, read: MoveReader) -> Move:
    """The move, proved legal at this table and not made."""
    try:
        return read(table.state)
    except RuleError as error:
        # The rules say "roll first", since they do not know who rolls.
        if error.reason == Reason.DICE_REQUIRED and table.dice_state.source == Source.CALLER:
            raise dice_required() from None
        raise


def _read_past_offer(
    table: Table, read: MoveReader, refusal: RuleError
) -> tuple[Table, Move, Move]:
    """The player whose clock runs need not wait for an offer's answer, nor give it."""
    table, lapsed = _without_offer(table)
    if not lapsed:
        raise refusal
    try:
        return table, lapsed, checked_move(table, read)
    except RuleError as error:
        raise (refusal if error.reason in _NOT_NOW else error) from None


def _too_early(clock: Clock, running: int | None, elapsed_ms: int, opening: bool) -> RuleError:
    if opening:
        return RuleError(Reason.TIME_LEFT, "no clock runs before the opening roll", rule="opening")
    if running is None:
        message = "no clock runs between games: either player may send next"
        return RuleError(Reason.TIME_LEFT, message, rule="between_games")
    left = clock.allowed_ms(running) - elapsed_ms
    message = f"player {running} is not out of time: they have {left} ms left"
    return RuleError(Reason.TIME_LEFT, message, player=running, remaining_ms=left)


def _repeated_offer(player: int) -> RuleError:
    return RuleError(
        Reason.REPEATED_OFFER,
        f"player {player} has already offered to resign on the opponent's time: "
        "offer again in your own turn, or forfeit",
        player=player,
    )
