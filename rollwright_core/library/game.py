"""A game in a program's hands."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import index
from typing import Any, Literal, Self

from rollwright_core.drawing.boards import BOARDS, DEFAULT_WIDTH, board_svg
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Dice, Move, Phase, Result
from rollwright_core.library.options import converted, member, options_of
from rollwright_core.table.clock import Clock, TimeControl
from rollwright_core.table.dice import Source, new_dice_state
from rollwright_core.table.playing import Played, checked_move, play
from rollwright_core.table.sealing import MIN_KEY_BYTES, TokenKeys
from rollwright_core.table.table import (
    Table,
    make_move,
    new_state,
    require_in_play,
    start_table,
    take_dice,
)
from rollwright_core.table.tokens import game_asked_for, read_state, write_token

_History = Table | tuple["_History", Played]
"""The first table, or the last move and the history before it. Games that branch share it."""

_NO_DICE = ()


class Game:
    """A game, or a match, at one moment. It never changes: `play` returns another.

    Make one with `new_game` or `open_game`. Games are equal if they would go on alike.
    """

    __slots__ = ("_history", "_keys", "_moves", "_table")

    def __init__(
        self, table: Table, keys: tuple[bytes, ...] = (), history: _History | None = None
    ) -> None:
        self._table = table
        self._keys = keys
        self._history = history or table
        self._moves: Sequence[Move] = ()

    @property
    def name(self) -> str:
        """Such as `backgammon`, for every variant of it."""
        return self._table.game.name

    @property
    def state(self) -> str:
        """A token that `open_game` or a server opens. With no `keys` it shows the dice to come."""
        return write_token(self._table, _token_keys(self._keys))

    @property
    def position(self) -> str:
        """Text for sharing, such as an XGID."""
        return self._table.game.format_position(self._table.state)

    @property
    def table(self) -> Any:
        """The board, the score and the rules in force: the `State` of the game's own package."""
        return self._table.state

    @property
    def players(self) -> int:
        return int(self._table.state.players)

    @property
    def player(self) -> int:
        """Who must act, counted from 0."""
        return int(self._table.state.player)

    @property
    def phase(self) -> Phase:
        return Phase(self._table.state.phase)

    @property
    def dice(self) -> Dice:
        """The roll to be played. Empty before it."""
        return tuple(self._table.state.dice)

    @property
    def turn(self) -> int:
        """How many turns of this game have been played."""
        return int(self._table.state.turn)

    @property
    def over(self) -> bool:
        """Whether the game, or the whole match, has ended."""
        state = self._table.state
        return state.result is not None and state.phase == Phase.OVER

    @property
    def result(self) -> Result | None:
        """Set when it is `over`, and between the games of a match."""
        result: Result | None = self._table.state.result
        return result

    @property
    def clock(self) -> Clock | None:
        return self._table.clock

    def legal_moves(self) -> Sequence[Move]:
        """One for each outcome. Resigning and forfeiting are always open, and are not listed."""
        moves = self._table.game.legal_moves(self._table.state)
        # `play` trusts these, so the caller must not be able to add to them.
        self._moves = tuple(moves) if isinstance(moves, list) else moves
        return self._moves

    def play(
        self,
        move: Move | str,
        *,
        player: int | None = None,
        dice: Iterable[int] = _NO_DICE,
        elapsed_ms: int | None = None,
        entropy: str = "",
    ) -> "Game":
        """The game after a move, or its notation, with the next dice rolled if they are due.

        `player` is for a resignation out of turn. `dice` are the caller's roll, `elapsed_ms` is
        for a clock, and `entropy` goes with the first `roll` of checkable dice.
        """
        table = self._table
        plain = dice is _NO_DICE and player is None and elapsed_ms is None and table.clock is None
        if plain and not isinstance(move, str) and move in self._moves:
            played = Played(move, table.state, make_move(table, move, (), entropy))
        else:
            text, mover = _written(move, player)
            played = play(
                table,
                lambda state: table.game.parse_move(state, text, mover),
                elapsed_ms=elapsed_ms,
                dice=tuple(map(index, dice)),
                is_roll=text.strip().lower() == "roll",
                entropy=entropy,
            )
        return Game(played.after, self._keys, (self._history, played))

    def roll(self, *dice: int) -> "Game":
        """Short for `play("roll", dice=dice)`."""
        return self.play("roll", dice=dice)

    def svg(
        self,
        move: Move | str | None = None,
        *,
        viewpoint: int | None = None,
        theme: str = "light",
        width: int = DEFAULT_WIDTH,
    ) -> str:
        """The board, with any move as arrows."""
        rules, state, shown = self._table.game, self._table.state, None
        if move:
            require_in_play(self._table)
            shown = checked_move(self._table, lambda at: rules.parse_move(at, *_written(move)))
        return board_svg(rules, state, shown, viewpoint=viewpoint, theme=theme, width=width)

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.name in BOARDS else None

    def __repr__(self) -> str:
        return f"<Game {self.position}>"

    def __eq__(self, other: object) -> bool:
        return self._table == other._table if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._table)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, since pickle would recurse along the history, and with each table's rules by name.
        start, moves = history_of(self)
        flat = [played._replace(after=played.after[1:]) for played in moves]  # type: ignore[arg-type]
        return _unpickled, (self.name, start[1:], flat, self._keys)


def new_game(
    name: str | None = None,
    /,
    *,
    position: str | None = None,
    seed: int | None = None,
    first_player: int | None = None,
    dice_source: Literal["server", "caller", "checkable"] = "server",
    clock: TimeControl | None = None,
    keys: Iterable[bytes] = (),
    **options: object,
) -> Game:
    """Start a game, as `NewGame` does. `options` are the API's, such as `variant="plakoto"`.

    With `server` dice the game rolls for itself. `keys` are a server's: the first seals `state`.
    """
    if name not in GAMES and str(name).upper() in Variant.__members__:
        message = f'{name} is a variant: use new_game("backgammon", variant="{name}")'
        raise RuleError(Reason.INVALID_REQUEST, message, field="options", games=tuple(GAMES))
    rules = game_asked_for(name, position)
    source = member("dice_source", dice_source, Source)
    dice_state = new_dice_state(source, converted("seed", seed, int | None))
    first_player = converted("first_player", first_player, int | None)
    state = new_state(rules, options_of(rules.name, options), position, first_player, source)
    control = converted("clock", clock, TimeControl | None)
    return Game(start_table(rules, state, dice_state, control), _checked(keys))


def open_game(state: str, dice: Iterable[int] = (), *, keys: Iterable[bytes] = ()) -> Game:
    """The game of a token, or of position text, in which the caller rolls.

    A sealed token needs its server's `keys`, and the games that follow from it stay sealed.
    """
    keys = _checked(keys)
    try:
        table = read_state(state, _token_keys(keys))
    except RuleError as error:
        if error.reason == Reason.UNKNOWN_TOKEN_KEY:  # Its words are for a server's operator.
            error.args = ("the token is sealed: give the key that sealed it, among `keys`",)
        raise
    rolled = tuple(map(index, dice))
    return Game(take_dice(table, rolled) if rolled else table, keys)


def table_of(game: Game) -> Table:
    if not isinstance(game, Game):
        raise TypeError("this takes a Game: make one with new_game or open_game")
    return game._table


def history_of(game: Game) -> tuple[Table, list[Played]]:
    """The table as it was started or opened, and the moves since."""
    history, moves = game._history, []
    while not isinstance(history, Table):
        history, played = history
        moves.append(played)
    return history, moves[::-1]


def _written(move: Move | str, player: int | None = None) -> tuple[str, int | None]:
    if isinstance(move, str):
        return move, player
    if not hasattr(move, "notation"):
        raise TypeError(f"a move is one of legal_moves() or its notation, not {move!r}")
    return move.notation, move.player if player is None else player


def _checked(keys: Iterable[bytes]) -> tuple[bytes, ...]:
    keys = tuple(keys)
    if not all(isinstance(key, bytes) and len(key) >= MIN_KEY_BYTES for key in keys):
        message = f"keys is a list of keys, each of {MIN_KEY_BYTES} bytes or more"
        raise RuleError(Reason.INVALID_REQUEST, message, field="keys")
    return keys


@lru_cache(maxsize=16)
def _token_keys(keys: tuple[bytes, ...]) -> TokenKeys:
    return TokenKeys(keys)


def _unpickled(name: str, start: Any, moves: list[Any], keys: tuple[bytes, ...]) -> Game:
    rules = game_asked_for(name, None)
    table = Table(rules, *start)
    history: _History = table
    for played in moves:
        table = Table(rules, *played.after)
        history = (history, played._replace(after=table))
    return Game(table, keys, history)
