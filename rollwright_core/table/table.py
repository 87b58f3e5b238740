"""Starting a game, rolling for it and moving in it, under each source of dice."""

from typing import Any, NamedTuple

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame, Dice, Move, MoveKind, Phase
from rollwright_core.table.clock import Clock, TimeControl, new_clock
from rollwright_core.table.dice import DiceState, Source, check_entropy, dice_of_roll

# Every move comes this way, where looking up an enum's member or naming a tuple's fields tells.
_ROLL, _ROLL_PHASE, _SERVER = MoveKind.ROLL, Phase.ROLL, Source.SERVER
_new = tuple.__new__


class Table(NamedTuple):
    """All that it takes to go on with a game."""

    game: AnyGame
    state: Any
    dice_state: DiceState
    clock: Clock | None = None

    @property
    def wants_entropy(self) -> bool:
        return self.dice_state.source == Source.CHECKABLE and self.dice_state.rolls == 0


def new_state(
    game: AnyGame, options: Any, position: str | None, first_player: int | None, source: Source
) -> Any:
    """A game's first state. If the caller's dice cannot say who starts, the first seat does."""
    state = game.new(options, position, first_player)
    if state.opening and source == Source.CALLER and not game.caller_rolls_for_start:
        return game.new(options, position, state.player)
    return state


def start_table(
    game: AnyGame, state: Any, dice_state: DiceState, control: TimeControl | None = None
) -> Table:
    """A table for a new game, rolled if that is the server's to do."""
    if dice_state.source == Source.CHECKABLE and state.dice:
        message = "checkable dice cannot start from a position that has a roll"
        raise RuleError(Reason.INVALID_OPTIONS, message, field="dice_source")
    clock = new_clock(control, state.players) if control else None
    return _rolled_if_due(game, state, dice_state, clock)


def take_dice(table: Table, dice: Dice) -> Table:
    """Take the caller's roll."""
    game, state, dice_state, clock = table
    require_in_play(table)
    if dice_state.source != Source.CALLER:
        message = "the server rolls in this game: send no dice"
        raise RuleError(Reason.DICE_NOT_EXPECTED, message, rule="server_rolls")
    if state.dice:
        message = f"{'-'.join(map(str, state.dice))} has already been rolled: send no dice"
        raise RuleError(Reason.DICE_NOT_EXPECTED, message, rule="rolled", dice=state.dice)
    if state.phase != Phase.ROLL:
        message = "it is not time to roll: send no dice"
        raise RuleError(Reason.DICE_NOT_EXPECTED, message, rule="not_now")
    return Table(game, game.roll(state, dice), dice_state, clock)


def require_in_play(table: Table) -> None:
    if table.state.phase == Phase.OVER:
        raise RuleError(Reason.GAME_OVER, "the game is over")


def make_move(table: Table, move: Move, dice: Dice = (), entropy: str = "") -> Table:
    """Make a move that the rules have proved legal, leaving the clock as it is.

    `dice` and `entropy` go with a `roll`.
    """
    game, state, dice_state, clock = table
    if entropy:
        if not (table.wants_entropy and move.kind == MoveKind.ROLL):
            raise entropy_not_expected()
        check_entropy(entropy)
        dice_state = dice_state._replace(entropy=entropy)
    if move.kind != _ROLL:
        return _rolled_if_due(game, game.apply(state, move), dice_state, clock)
    if dice:
        return take_dice(table, dice)
    if dice_state.source == Source.CALLER:
        raise dice_required()
    return _rolled(game, state, dice_state, clock)


def dice_required() -> RuleError:
    message = "the caller rolls in this game: send dice"
    return RuleError(Reason.DICE_REQUIRED, message, rule="caller_rolls")


def entropy_not_expected() -> RuleError:
    message = "entropy goes only with the first roll of checkable dice"
    return RuleError(Reason.DICE_NOT_EXPECTED, message, field="entropy")


def _rolled_if_due(game: AnyGame, state: Any, dice_state: DiceState, clock: Clock | None) -> Table:
    """Checkable dice wait for their first roll, which brings the entropy."""
    source = dice_state.source
    ours = source == _SERVER or (source == Source.CHECKABLE and dice_state.rolls > 0)
    if ours and state.phase == _ROLL_PHASE and game.count_moves(state) == 1:
        return _rolled(game, state, dice_state, clock)
    return _new(Table, (game, state, dice_state, clock))


def _rolled(game: AnyGame, state: Any, dice_state: DiceState, clock: Clock | None) -> Table:
    source, secret, rolls, entropy = dice_state
    rolled = game.draw(state, dice_of_roll(secret, entropy, rolls))
    return _new(Table, (game, rolled, _new(DiceState, (source, secret, rolls + 1, entropy)), clock))
