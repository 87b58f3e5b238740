"""Plays a record through the rules, whether it comes from a file or from a caller."""

from collections.abc import Callable, Iterable
from typing import Any

from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import AnyGame, Dice, Ending, Move, MoveKind, Phase, Result
from engine_service.records.record import (
    GameRecord,
    Notes,
    Record,
    Roll,
    Scores,
    Turn,
    first_roll,
    unsound,
)
from engine_service.records.sequencing import SEQUENCERS

MAX_TURNS = 30_000
"""In a whole record. A match to 25 has about 1,200."""

_MAX_SCORE = 999_999  # Files are read with scores of six digits at most.
_USES_THE_ROLL = (MoveKind.PLAY, MoveKind.PASS, MoveKind.RESIGN)


class RecordBuilder:
    """Builds a `Record`: `begin`, then any `roll` and `make`, then `end`, for each game."""

    def __init__(self, game: AnyGame, options: Any) -> None:
        self.game = game
        self.state: Any = None
        self.turns: list[Turn] = []
        self._sequencer = SEQUENCERS[game.name]
        self._options = options
        self._games: list[GameRecord] = []
        self._start: Any = None
        self._scores: Scores = ()
        self._size = 0

    def begin_before(
        self, turns: Iterable[tuple[int | None, Dice, str]], position: str = "", scores: Scores = ()
    ) -> None:
        """Start the game that these turns open. One with no player is by whoever must act."""
        due = self._scores or scores
        usual = self._sequencer.begin(self._options, position, due, None, self.state).player
        named = ((usual if who is None else who, dice, words) for who, dice, words in turns)
        self.begin(position, scores, first_roll(named))

    def begin(self, position: str = "", scores: Scores = (), first: Roll | None = None) -> None:
        """Start a game. Scores that are given must follow from the games before."""
        self._grow()
        due = self._scores
        state = self._sequencer.begin(self._options, position, due or scores, first, self.state)
        if state.result:
            raise unsound("the game is already over in the position that it starts from")
        if scores and (len(scores) != state.players or min(scores) < 0):
            raise unsound(f"a score is {state.players} numbers, none of them negative")
        if due and len(due) != state.players:
            raise unsound(f"the game has {state.players} players, and the one before {len(due)}")
        if scores and due and scores != due:
            raise unsound(
                f"the score is given as {_joined(scores)}, but the games before make it "
                f"{_joined(due)}"
            )
        self._scores = self._sequencer.scores(state) or due or scores or (0,) * state.players
        if max(self._scores) > _MAX_SCORE:
            raise unsound(f"a score is {_MAX_SCORE} at most, not {max(self._scores)}")
        self.state = self._start = state
        self.turns = []

    def roll(self, player: int, dice: Dice) -> None:
        """Take a player's roll, which may be the one that is already on the table."""
        state = self.state
        if state.phase == Phase.ROLL:
            if state.player != player:
                raise _out_of_turn(player, state)
            self.state = self.game.roll(state, dice)
            self._add(Turn(player, dice, None))
        elif not state.dice:
            self.game.roll(state, dice)  # The rules say why not.
        elif sorted(dice) != sorted(state.dice):
            raise RuleError(
                Reason.DICE_NOT_EXPECTED,
                f"a roll of {_joined(dice)} comes before {_joined(state.dice)} has been played",
            )

    def make(self, player: int, check: Callable[[Any], Move]) -> None:
        """Make the move that `check` proves legal in the present state."""
        state = self.state
        move = check(state)
        if move.player != player:
            raise _out_of_turn(player, state)
        if move.kind == MoveKind.NEXT:
            return
        if move.kind == MoveKind.ROLL:
            raise RuleError(Reason.DICE_REQUIRED, "a roll needs its dice")
        dice = move.dice
        if self.turns and (waiting := self.turns[-1]).move is None:
            if waiting.player == player and move.kind in _USES_THE_ROLL:
                self.turns.pop()
                self._size -= 1
                dice = waiting.dice
            else:
                self.turns[-1] = waiting._replace(move=Roll(waiting.player, waiting.dice))
        self._add(Turn(player, dice, move))
        self.state = self.game.apply(state, move)

    def say(self, player: int, text: str) -> None:
        """Make a move that is given as notation."""
        self.make(player, lambda state: self.game.parse_move(state, text, player))

    def end(self, claimed: Result | None = None) -> None:
        """Close the game. If it is still in play, a `claimed` winner wins by resignation."""
        if claimed and not self.state.result:
            if claimed.winner is None or not 0 <= claimed.winner < self.state.players:
                raise unsound("the game has a result, but its moves do not end it")
            self.state = self._sequencer.resigned(self.state, claimed)
        result: Result | None = self.state.result
        if claimed and result and claimed.winner != result.winner:
            raise unsound("the result given is not that of the moves: the winner differs")
        self._games.append(GameRecord(self._start, self._scores, self.turns, result))
        if result:
            self._scores = self._sequencer.scores(self.state) or tuple(
                score + result.points * (player == result.winner)
                for player, score in enumerate(self._scores)
            )

    def end_as_stated(self, stated: Result | None) -> None:
        """`end` with a caller's result, whose ending and points must hold too."""
        if stated and stated.ending is not Ending.RESIGNED and not self.state.result:
            stated = stated._replace(winner=None)  # Only a resignation can end it unseen.
        self.end(stated)
        if stated and stated.points not in (0, worth := self.state.result.points):
            raise unsound(f"the result gives {stated.points} points, but the game is worth {worth}")

    def record(self, notes: Notes) -> Record:
        if not self._games:
            raise unsound("the record has no game")
        players = self.state.players
        if len(notes.player_names) > players:
            raise unsound(f"the record names {len(notes.player_names)} players of {players}")
        names = (*notes.player_names, *[""] * (players - len(notes.player_names)))
        return Record(self.game, self._games, notes._replace(player_names=names))

    def _add(self, turn: Turn) -> None:
        self._grow()
        self.turns.append(turn)

    def _grow(self) -> None:
        self._size += 1
        if self._size > MAX_TURNS:
            raise RuleError(Reason.TOO_LARGE, f"a record has {MAX_TURNS} turns at most")


def _joined(numbers: tuple[int, ...]) -> str:
    return "-".join(map(str, numbers[:8]))


def _out_of_turn(player: int, state: Any) -> RuleError:
    return RuleError(
        Reason.WRONG_PLAYER, f"it is player {state.player}'s turn, not player {player}'s"
    )
