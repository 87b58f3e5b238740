"""Starting a game, rolling for it and moving in it, under each source of dice."""

from typing import Any, NamedTuple

from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import AnyGame, Dice, Move, MoveKind, Phase
from engine_service.table.dice import DiceState, Source, check_entropy, dice_of_roll


class Table(NamedTuple):
    """All that it takes to go on with a game."""

    game: AnyGame
    state: Any
    dice_state: DiceState

    @property
    def wants_entropy(self) -> bool:
        return self.dice_state.source == Source.CHECKABLE and self.dice_state.rolls == 0


def start_table(game: AnyGame, state: Any, dice_state: DiceState) -> Table:
    """A table for a new game, rolled if that is the server's to do."""
    if dice_state.source == Source.CHECKABLE and state.dice:
        raise RuleError(
            Reason.INVALID_OPTIONS, "checkable dice cannot start from a position that has a roll"
        )
    return _roll_if_due(Table(game, state, dice_state))


def take_dice(table: Table, dice: Dice) -> Table:
    """Take the caller's roll."""
    game, state, dice_state = table
    require_in_play(table)
    if dice_state.source != Source.CALLER:
        raise RuleError(Reason.DICE_NOT_EXPECTED, "the server rolls in this game: send no dice")
    if state.phase != Phase.ROLL:
        rolled = "-".join(map(str, state.dice))
        why = f"{rolled} has already been rolled" if rolled else "it is not time to roll"
        raise RuleError(Reason.DICE_NOT_EXPECTED, f"{why}: send no dice")
    return Table(game, game.roll(state, dice), dice_state)


def require_in_play(table: Table) -> None:
    if table.state.phase == Phase.OVER:
        raise RuleError(Reason.GAME_OVER, "the game is over")


def make_move(table: Table, move: Move, dice: Dice = (), entropy: str = "") -> Table:
    """Make a move that the rules have proved legal. `dice` and `entropy` go with a `roll`."""
    game, state, dice_state = table
    if entropy:
        if not (table.wants_entropy and move.kind == MoveKind.ROLL):
            raise RuleError(
                Reason.DICE_NOT_EXPECTED, "entropy goes only with the first roll of checkable dice"
            )
        check_entropy(entropy)
        dice_state = dice_state._replace(entropy=entropy)
    if move.kind != MoveKind.ROLL:
        return _roll_if_due(Table(game, game.apply(state, move), dice_state))
    if dice:
        return take_dice(table, dice)
    if dice_state.source == Source.CALLER:
        raise dice_required()
    return _roll(Table(game, state, dice_state))


def dice_required() -> RuleError:
    return RuleError(Reason.DICE_REQUIRED, "the caller rolls in this game: send dice")


def _roll_if_due(table: Table) -> Table:
    game, state, dice_state = table
    if dice_state.source == Source.CALLER or state.phase != Phase.ROLL or table.wants_entropy:
        return table
    return _roll(table) if game.count_moves(state) == 1 else table


def _roll(table: Table) -> Table:
    game, state, (source, secret, rolls, entropy) = table
    rolled = game.draw(state, dice_of_roll(secret, entropy, rolls))
    return Table(game, rolled, DiceState(source, secret, rolls + 1, entropy))
