"""Plays a record through the rules, whether it comes from a file, a caller or a table."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from rollwright_core.bounds import at_most
from rollwright_core.games.errors import Reason, RuleError, out_of_turn
from rollwright_core.games.protocol import (
    FORFEITS,
    UNLISTED,
    AnyGame,
    Dice,
    Ending,
    Move,
    MoveKind,
    Phase,
    Result,
)
from rollwright_core.records.record import (
    GameRecord,
    Notes,
    Record,
    Roll,
    Scores,
    Turn,
    applied,
    first_roll,
    invalid_record,
)
from rollwright_core.records.sequencing import SEQUENCERS

MAX_TURNS = 30_000
"""In a whole record, which may have as many games. A match to 25 has about 1,200."""

_MAX_SCORE = 999_999  # Files are read with scores of six digits at most.
_USES_THE_ROLL = (MoveKind.PLAY, MoveKind.PASS, *UNLISTED)


class RecordBuilder:
    """Builds a `Record`: `begin`, then any `roll` and `make`, then `end`, for each game."""

    def __init__(self, game: AnyGame, options: Any) -> None:
        self.game = game
        self.state: Any = None
        self.games: list[GameRecord] = []
        self.turns: list[Turn] = []
        self._sequencer = SEQUENCERS[game.name]
        self._options = options
        self._start: Any = None
        self._scores: Scores = ()
        self._earlier_turns = 0
        self._positions = 0

    def begin_before(
        self, turns: Iterable[tuple[int | None, Dice, str]], position: str = "", scores: Scores = ()
    ) -> None:
        """Start the game that these turns open. One with no player is by whoever must act."""
        usual = cache(lambda: self._starting_state(position, scores, None).player)
        named = ((usual() if who is None else who, dice, words) for who, dice, words in turns)
        self.begin(position, scores, first_roll(named))

    def begin(self, position: str = "", scores: Scores = (), first: Roll | None = None) -> None:
        """Start a game. Scores that are given must follow from the games before."""
        check_size(len(self.games) + 1, "games")
        due = self._scores
        state = self._starting_state(position, scores, first)
        if state.result:
            raise invalid_record("the game is already over in the position that it starts from")
        if scores and (len(scores) != state.players or min(scores) < 0):
            raise invalid_record(
                f"a score is {state.players} numbers, none of them negative",
                field="scores",
                players=state.players,
            )
        if due and len(due) != state.players:
            raise invalid_record(
                f"the game has {state.players} players, and the one before {len(due)}",
                players=state.players,
                before=len(due),
            )
        if scores and due and scores != due:
            raise invalid_record(
                f"the score is given as {_joined(scores)}, but the games before make it "
                f"{_joined(due)}",
                scores=scores[:8],
                needed=due,
            )
        self._scores = self._sequencer.scores(state) or due or scores or (0,) * state.players
        if max(self._scores) > _MAX_SCORE:
            raise invalid_record(
                f"a score is {_MAX_SCORE} at most, not {max(self._scores)}",
                field="scores",
                value=max(self._scores),
                max=_MAX_SCORE,
            )
        self.state = self._start = state
        self.turns, self._positions = [], 1

    def roll(self, player: int, dice: Dice, elapsed_ms: int = 0) -> None:
        """Take a player's roll, which may be the one that is already on the table."""
        state = self.state
        if state.phase == Phase.ROLL:
            if state.player != player:
                raise out_of_turn(player, state.player)
            self.state = self.game.roll(state, dice)
            self._add(Turn(player, dice, None, None, elapsed_ms))
        elif self._only_decided_the_start(player):
            self.state = self.game.roll(self._start, dice)
            self.turns[0] = Turn(player, dice, None, None, elapsed_ms or self.turns[0].roll_ms)
        elif not state.dice:
            self.game.roll(state, dice)  # The rules say why not.
        elif sorted(dice) != sorted(state.dice):
            raise RuleError(
                Reason.DICE_NOT_EXPECTED,
                f"a roll of {_joined(dice)} comes before {_joined(state.dice)} has been played",
                rule="rolled",
                dice=state.dice,
            )

    def make(
        self, player: int, check: Callable[[Any], Move], elapsed_ms: int | None = None
    ) -> None:
        """Make the move that `check` gives for the present state.

        A forfeit between the games of a match ends this game, and is the one turn of the next.
        """
        move = check(self.state)
        if move.player != player:
            raise out_of_turn(player, self.state.player)
        if move.kind == MoveKind.NEXT:
            return
        if move.kind == MoveKind.ROLL:
            raise RuleError(Reason.DICE_REQUIRED, "a roll needs its dice")
        if self.state.result:
            self.end()
            self.begin()
            elapsed_ms = elapsed_ms and 0  # No clock was running.
        dice, roll_ms = move.dice, 0
        if self.turns and (waiting := self.turns[-1]).move is None:
            if waiting.player == player and move.kind in _USES_THE_ROLL:
                self.turns.pop()
                dice, roll_ms = waiting.dice, waiting.roll_ms
            else:
                self.turns[-1] = waiting._replace(move=Roll(waiting.player, waiting.dice))
        self._add(Turn(player, dice, move, elapsed_ms, roll_ms))
        self.state = applied(self.game, self.state, move)

    def make_written(self, player: int, text: str) -> None:
        """Make a move that is given as notation."""
        self.make(player, lambda state: self.game.parse_move(state, text, player))

    def end(self, claimed: Result | None = None) -> None:
        """Close the game. If it is still in play, a `claimed` winner wins by resignation.

        It is by forfeit if the claim says so, or says that a match was won which would go on.
        """
        if claimed and not self.state.result:
            if claimed.winner is None or not 0 <= claimed.winner < self.state.players:
                raise invalid_record("the game has a result, but its moves do not end it")
            resigned = self._sequencer.resigned(self.state, claimed)
            if claimed.ending in FORFEITS.values():
                self._forfeit_to(claimed.winner, claimed.ending)
            elif claimed.match_winner == claimed.winner and resigned.phase == Phase.GAME_OVER:
                self._forfeit_to(claimed.winner, Ending.FORFEIT)
            else:
                self.state = resigned
                self._positions += 1
        result: Result | None = self.state.result
        if claimed and (not result or claimed.winner != result.winner):
            raise invalid_record("the result given is not that of the moves: the winner differs")
        self.games.append(
            GameRecord(self._start, self._scores, self.turns, result, self._positions)
        )
        self._earlier_turns += len(self.turns)
        if result:
            self._scores = self._sequencer.scores(self.state) or tuple(
                score + result.points * (player == result.winner)
                for player, score in enumerate(self._scores)
            )

    def end_as_stated(self, stated: Result | None) -> None:
        """`end` with a caller's result, whose ending and points must hold too."""
        unseen = (Ending.RESIGNED, *FORFEITS.values())
        if stated and stated.ending not in unseen and not self.state.result:
            stated = stated._replace(winner=None)
        self.end(stated)
        # Programs differ on what a forfeited game is worth.
        result = self.state.result
        forfeited = result and result.ending in FORFEITS.values()
        if stated and not forfeited and stated.points not in (0, worth := result.points):
            raise invalid_record(
                f"the result gives {stated.points} points, but the game is worth {worth}",
                field="points",
                value=stated.points,
                needed=worth,
            )

    def record(self, notes: Notes) -> Record:
        if not self.games:
            raise invalid_record("the record has no game")
        players = self.state.players
        if len(notes.player_names) > players:
            raise invalid_record(
                f"the record names {len(notes.player_names)} players of {players}",
                field="player_names",
                count=len(notes.player_names),
                players=players,
            )
        names = (*notes.player_names, *[""] * (players - len(notes.player_names)))
        return Record(self.game, self.games, notes._replace(player_names=names))

    def _starting_state(self, position: str, scores: Scores, first: Roll | None) -> Any:
        # An illegal double may have stretched the rules, for its own game only.
        before = self.state and self.state._replace(rules=self._start.rules)
        return self._sequencer.begin(self._options, position, self._scores or scores, first, before)

    def _only_decided_the_start(self, player: int) -> bool:
        """A caller may have kept the roll for the start of a tables game, which is never played."""
        if len(self.turns) != 1 or self.turns[0].move or self.turns[0].player != player:
            return False
        return self._sequencer.rolls_afresh(self._start) and bool(self._start.first_roll)

    def _forfeit_to(self, winner: int, ending: Ending) -> None:
        for player in range(self.state.players):
            if player != winner and not self.state.result:
                with suppress(RuleError):  # They have already left the game.
                    self.make_written(player, ending.name)

    def _add(self, turn: Turn) -> None:
        check_size(self._earlier_turns + len(self.turns) + 1, "turns")
        self.turns.append(turn)
        self._positions += 1


def check_size(count: int, of_what: str) -> None:
    at_most(count, MAX_TURNS, f"a record has {{}} {of_what} at most")


def _joined(numbers: tuple[int, ...]) -> str:
    return "-".join(map(str, numbers[:8]))
