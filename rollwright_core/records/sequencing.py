"""How each game's records start, and how their games follow one another."""

from typing import Any, Protocol

from rollwright_core.games.backgammon import board, scoring, validity, words
from rollwright_core.games.backgammon.game import GAME as BACKGAMMON
from rollwright_core.games.backgammon.options import as_options
from rollwright_core.games.backgammon.state import Options, State
from rollwright_core.games.catalogue import parts
from rollwright_core.games.protocol import Ending, Move, MoveKind, Result
from rollwright_core.games.tandem import state as tandem
from rollwright_core.games.tandem.game import GAME as TANDEM
from rollwright_core.records.record import Roll, Scores, invalid_record


class Sequencer(Protocol):
    """What a record needs of a game, beside its rules."""

    def begin(
        self, options: Any, position: str, scores: Scores, first: Roll | None, before: Any | None
    ) -> Any:
        """The state in which a game starts.

        `position` is empty for the usual start, `first` is set if the game begins with a roll,
        and `before` is the last state of the game before.
        """

    def rolls_afresh(self, state: Any) -> bool:
        """Whether the roll for the start is not played, and a game's winner starts the next."""

    def scores(self, state: Any) -> Scores | None:
        """The score, if the rules keep one. Otherwise it is the sum of the points won."""

    def resigned(self, state: Any, result: Result) -> Any:
        """The game ended by a resignation that only `result` tells of."""

    def resumed(self, state: Any) -> tuple[Any, Any, Move | None]:
        """What a record needs to go on from a table's state, which position text does not hold.

        That is the state to write as text, its options, and any offer to resign that waits.
        """


class BackgammonSequencer:
    def begin(
        self,
        options: Options,
        position: str,
        scores: Scores,
        first: Roll | None,
        before: State | None,
    ) -> State:
        if before:
            options = as_options(before.rules)
        if before and before.rules.match_length:
            if not before.result:
                raise invalid_record("the game before has no result")
            if before.result.match_winner is not None:
                raise invalid_record("the match has already been won")
        state = BACKGAMMON.new(options, position or None)
        if state.rules.match_length and scores:
            state = BACKGAMMON.new(options._replace(scores=scores), position or None)
        starter_is_known = False
        if before and before.rules.match_length:
            due = scoring.next_game(before)
            if position and state.playing is not due.playing:
                message = f"this game is one of {due.playing.title}, not of {state.playing.title}"
                raise invalid_record(message, field="position")
            state = state._replace(crawford_game=due.crawford_game) if position else due
            starter_is_known = not (position or due.opening)
            validity.check_situation(state)
            is_double = first and len(first.dice) == 2 and first.dice[0] == first.dice[1]
            if first and is_double and not self.rolls_afresh(due):
                BACKGAMMON.roll(due, first.dice)  # The rules say why not.
        # An offer to resign is left out, since the XGID that a record keeps has no place for it.
        state = state._replace(opening=False, resignation=None)
        if starter_is_known or state.doubled or (state.dice and not first):
            return state
        if not first or first.player not in (0, 1):
            return state._replace(first_roll=not position)
        usual = state.sides == (board.STARTS[state.playing],) * 2 and state.cube_value == 1
        if state.dice and not (usual and sorted(state.dice) == sorted(first.dice)):
            return state
        return state._replace(on_roll=first.player, dice=(), first_roll=usual)

    def rolls_afresh(self, state: State) -> bool:
        return state.playing.rolls_afresh

    def scores(self, state: State) -> Scores | None:
        return state.scores if state.rules.match_length else None

    def resigned(self, state: State, result: Result) -> State:
        state = as_scored(state, result.points)
        size = result.win_type or scoring.smallest_win_worth(state, result.points)
        return scoring.finished(state, result.winner or 0, Ending.RESIGNED, size)

    def resumed(self, state: State) -> tuple[State, Options, Move | None]:
        offer = state.resignation and words.resignation(*state.resignation)
        return scoring.next_game(state) if state.result else state, as_options(state.rules), offer


def as_scored(resigned: State, points: int) -> State:
    """GNU Backgammon pays a gammon that is resigned, even under the Jacoby rule."""
    if resigned.rules.jacoby and points > resigned.cube_value:
        return resigned._replace(rules=resigned.rules._replace(jacoby=False))
    return resigned


class TandemSequencer:
    def begin(
        self,
        options: tandem.Options,
        position: str,
        scores: Scores,
        first: Roll | None,
        before: tandem.State | None,
    ) -> tandem.State:
        if before:
            options = tandem.Options(**before.rules._asdict())
        state = TANDEM.new(options, position or None)
        if not first or (state.dice and (state.player, state.dice) != first[:2]):
            return state._replace(opening=False)
        if not 0 <= first.player < state.players:
            raise invalid_record(
                f"a game of {state.players} has no player {first.player}",
                player=first.player,
                players=state.players,
            )
        return TANDEM.new(options, position or None, first.player)._replace(dice=())

    def rolls_afresh(self, state: tandem.State) -> bool:
        return False

    def scores(self, state: tandem.State) -> None:
        return None

    def resigned(self, state: tandem.State, result: Result) -> tandem.State:
        for player in range(state.players):
            if player != result.winner and state.fences[player] and not state.result:
                state = TANDEM.apply(state, tandem.Move(MoveKind.RESIGN, player))
        return state

    def resumed(self, state: tandem.State) -> tuple[tandem.State, tandem.Options, None]:
        players, may_pass, max_turns = state.rules
        return state, tandem.Options(players, may_pass, max_turns - state.turn), None


SEQUENCERS: dict[str, Sequencer] = {name: new() for name, new in parts("sequencer").items()}
