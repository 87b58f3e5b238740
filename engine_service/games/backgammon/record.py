"""Backgammon records: how the games of a match or a money session follow one another."""

from engine_service.games.backgammon import board, record_reading, record_writing, scoring, validity
from engine_service.games.backgammon.game import Backgammon
from engine_service.games.backgammon.options import as_options
from engine_service.games.backgammon.state import Options, State
from engine_service.games.protocol import AnyGame, Ending, Result
from engine_service.games.record import Record, Recorder, Roll, Scores, Sheet, Work, unsound

_BACKGAMMON = Backgammon()


class BackgammonRecorder:
    game: AnyGame = _BACKGAMMON
    title = "7 point match"
    grades = (0.04, 0.08, 0.16)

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
                raise unsound("the game before has no result")
            if before.result.match_winner is not None:
                raise unsound("the match has already been won")
        state = _BACKGAMMON.new(options, position or None)
        if state.rules.match_length and scores:
            state = _BACKGAMMON.new(options._replace(scores=scores), position or None)
        if before and before.rules.match_length:
            state = state._replace(crawford_game=scoring.next_game(before).crawford_game)
            validity.check_situation(state)
            if first and len(first.dice) == 2 and first.dice[0] == first.dice[1]:
                _BACKGAMMON.roll(scoring.next_game(before), first.dice)  # The rules say why not.
        # An offer to resign is left out, since the XGID that a record keeps has no place for it.
        state = state._replace(opening=False, resignation=None)
        if state.doubled or (state.dice and not first):
            return state
        if not first or first.player not in (0, 1):
            return state._replace(first_roll=not position)
        usual = state.sides == (board.STARTS[state.rules.variant],) * 2 and state.cube_value == 1
        if state.dice and not (usual and sorted(state.dice) == sorted(first.dice)):
            return state
        return state._replace(on_roll=first.player, dice=(), first_roll=usual)

    def scores(self, state: State) -> Scores | None:
        return state.scores if state.rules.match_length else None

    def resigned(self, state: State, result: Result) -> State:
        size = result.win_type or scoring.smallest_win_worth(state, result.points)
        return scoring.finished(state, result.winner or 0, Ending.RESIGNED, size)

    def recognises(self, sheet: Sheet) -> bool:
        return any(record_reading.TITLE.fullmatch(line.text) for line in sheet.lines[:1000])

    def read(self, sheet: Sheet) -> Work[Record]:
        return record_reading.read(self, sheet)

    def write(self, record: Record) -> Work[list[str]]:
        return record_writing.write(self, record)


RECORDER: Recorder = BackgammonRecorder()
