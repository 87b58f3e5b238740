"""Many moves in a row, such as all those that a site has stored for a game."""

from collections.abc import Iterator
from typing import NamedTuple

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Dice, MoveKind
from rollwright_core.table.dice import Source, check_entropy
from rollwright_core.table.playing import MoveReader, Played, play
from rollwright_core.table.table import Table, entropy_not_expected


class ListedMove(NamedTuple):
    """Unchecked, and perhaps just as a reply gave it."""

    read: MoveReader
    is_roll: bool
    dice: Dice
    elapsed_ms: int | None


class MoveList:
    """Plays on from a table. `entropy` waits for the first roll of checkable dice."""

    def __init__(self, table: Table, entropy: str = "") -> None:
        if entropy and not (table.wants_entropy or entropy == table.dice_state.entropy):
            raise entropy_not_expected()
        check_entropy(entropy)
        self.table = table
        self._entropy = entropy

    def play(self, listed: ListedMove) -> Played:
        """The move's dice are the roll if the caller's is due. Otherwise they must match it."""
        read, is_roll, dice, elapsed_ms = listed
        game, state, dice_state, _ = table = self.table
        if state.dice and not is_roll:
            _check_same(dice, state.dice)
        if is_roll and state.opening:
            # A reply gives this roll to whoever it lets start, who is not known yet.
            read = lambda state: game.parse_move(state, "roll")  # noqa: E731
        played = play(
            table,
            read,
            elapsed_ms=elapsed_ms,
            dice=dice if dice_state.source == Source.CALLER and not state.dice else (),
            is_roll=is_roll,
            entropy=self._entropy if is_roll and table.wants_entropy else "",
        )
        if played.move.kind == MoveKind.ROLL:
            _check_same(dice, played.move.dice or played.after.state.dice)
        self.table = played.after
        return played

    def play_forced(self) -> Iterator[Played]:
        """Make each forced move in no time, up to a roll that needs something of the caller."""
        while listed := self._forced():
            yield self.play(listed)

    def _forced(self) -> ListedMove | None:
        game, state, dice_state, clock = self.table
        if game.count_moves(state) != 1:
            return None
        (move,) = game.legal_moves(state)
        is_roll = move.kind == MoveKind.ROLL
        if is_roll and dice_state.source == Source.CALLER:
            return None
        if is_roll and self.table.wants_entropy and not self._entropy:
            return None
        return ListedMove(lambda _: move, is_roll, (), 0 if clock else None)


def _check_same(given: Dice, rolled: Dice) -> None:
    if given and sorted(given) != sorted(rolled):
        given_text, rolled_text = ("-".join(map(str, dice[:4])) for dice in (given, rolled))
        message = f"the move is for a roll of {given_text}, but the roll is {rolled_text}"
        raise RuleError(
            Reason.DICE_NOT_EXPECTED, message, rule="other_roll", dice=rolled, given=given
        )
