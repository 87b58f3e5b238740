"""The players' clocks. Nothing here reads the time: each move says how long it took."""

from typing import Any, NamedTuple

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame, Move, MoveKind, Phase

MAX_MS = 10 * 24 * 60 * 60 * 1000
"""Ten days, so that a reserve and a delay together fit the API's 32 bits."""


class TimeControl(NamedTuple):
    reserve_ms: int
    delay_ms: int = 0
    increment_ms: int = 0


class Clock(NamedTuple):
    """The time left after the last move. Whose clock runs follows from the game."""

    control: TimeControl
    remaining_ms: tuple[int, ...]
    """Indexed by player."""
    delays_ms: tuple[int, ...]
    """What each player has left of their delay in this turn."""
    interrupted: bool = False
    """Whether a player has offered to resign since the other's clock began to run."""

    def allowed_ms(self, player: int) -> int:
        """The longest that the player may take over the next move."""
        return self.remaining_ms[player] + self.delays_ms[player]

    def spent(self, player: int, elapsed_ms: int) -> "Clock":
        """The delay goes first, and then the reserve, which stops at 0."""
        control, remaining, delays, interrupted = self
        over = elapsed_ms - delays[player]
        if over > 0:
            remaining = _with(remaining, player, max(remaining[player] - over, 0))
        return Clock(control, remaining, _with(delays, player, max(-over, 0)), interrupted)

    def next_turn(self, earner: int | None = None) -> "Clock":
        """Everyone's delay is whole again, and `earner` gets the increment."""
        control, remaining, _, _ = self
        if earner is not None and control.increment_ms:
            remaining = _with(
                remaining, earner, min(remaining[earner] + control.increment_ms, MAX_MS)
            )
        return Clock(control, remaining, (control.delay_ms,) * len(remaining))


def new_clock(control: TimeControl, players: int) -> Clock:
    _check_control(control)
    return Clock(control, (control.reserve_ms,) * players, (control.delay_ms,) * players)


def running_player(game: AnyGame, state: Any) -> int | None:
    """Whose clock runs: whoever would have to act if no offer to resign were waiting.

    Nobody's does between games, or until the opening roll has said who starts.
    """
    if state.result or state.opening:
        return None
    decline = decline_of_offer(game, state)
    player: int = (game.apply(state, decline) if decline else state).player
    return player


def decline_of_offer(game: AnyGame, state: Any) -> Move | None:
    """The move `decline`, if an offer to resign waits."""
    if state.phase != Phase.RESPOND:
        return None
    return next((move for move in game.legal_moves(state) if move.kind == MoveKind.DECLINE), None)


def clock_after(
    game: AnyGame, clock: Clock, before: Any, move: Move, elapsed_ms: int, after: Any
) -> Clock:
    """The clock once `move` has taken the game from one state to the other."""
    running = running_player(game, before)
    if running is None:
        return clock.next_turn()
    clock = clock.spent(running, elapsed_ms)
    if move.kind in (MoveKind.PLAY, MoveKind.PASS):
        return clock.next_turn(earner=running)
    if move.kind in (MoveKind.TAKE, MoveKind.BEAVER):
        return clock.next_turn()
    if running_player(game, after) != running:
        return clock._replace(interrupted=False)
    if move.kind == MoveKind.RESIGN and move.player != running and after.phase == Phase.RESPOND:
        return clock._replace(interrupted=True)
    return clock


def _check_control(control: TimeControl) -> None:
    for name, value in zip(control._fields, control, strict=True):
        if not 0 <= value <= MAX_MS:
            message = f"clock.{name} is from 0 to {MAX_MS:,} (ten days), not {value}"
            facts = {"field": f"clock.{name}", "value": value, "min": 0, "max": MAX_MS}
            raise RuleError(Reason.INVALID_OPTIONS, message, **facts)
    if not (control.reserve_ms or control.delay_ms):
        message = "a clock needs a reserve_ms or a delay_ms above 0"
        raise RuleError(Reason.INVALID_OPTIONS, message, field="clock")


def check_elapsed(clock: Clock | None, elapsed_ms: int | None) -> None:
    """Every move brings its time in a game with a clock, and none does in a game without."""
    if elapsed_ms is None:
        if clock:
            message = "this game has a clock: send elapsed_ms, the time since the last move"
            raise RuleError(Reason.INVALID_TIME, message, field="elapsed_ms")
    elif not clock:
        message = "this game has no clock: send no elapsed_ms"
        raise RuleError(Reason.NO_CLOCK, message, field="elapsed_ms")
    elif elapsed_ms < 0:
        message = f"elapsed_ms may not be negative, and is {elapsed_ms}"
        raise RuleError(Reason.INVALID_TIME, message, field="elapsed_ms", value=elapsed_ms)


def _with(times: tuple[int, ...], player: int, time: int) -> tuple[int, ...]:
    return (*times[:player], time, *times[player + 1 :])
