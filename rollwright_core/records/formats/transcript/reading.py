"""Plays a file's entries through the rules, and works out what they leave unsaid."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager

from rollwright_core.games.backgammon import board, checking, notation, plays, positions, scoring
from rollwright_core.games.backgammon.game import GAME as BACKGAMMON
from rollwright_core.games.backgammon.state import Options, State
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Dice, Ending, Move, MoveKind, Phase, Result, WinType
from rollwright_core.records import illegal
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.formats.file import MoveWarning
from rollwright_core.records.formats.headers import Headers
from rollwright_core.records.formats.text import WrittenTurn, at_line
from rollwright_core.records.formats.transcript.entries import RESULTS, Action, Entry, Transcript
from rollwright_core.records.formats.transcript.headers import take_options
from rollwright_core.records.record import (
    IllegalMove,
    Roll,
    Scores,
    first_roll,
    invalid_record,
    located,
)
from rollwright_core.records.sequencing import as_scored

_CANNOT_MOVE = re.compile(r"can(not|'?t| not) move|no (move|play)|\(none\)|pass", re.IGNORECASE)


class _JacobyShown(Exception):
    """A gammon was scored as one point, in a file whose headers do not name the Jacoby rule."""


def play_through(
    games: Sequence[Transcript], length: int, headers: Headers, warnings: list[MoveWarning] | None
) -> RecordBuilder:
    """Illegal plays stand only if there is a list of `warnings` to add them to."""
    options = take_options(headers, length, games)
    if not length and not any(any(game.scores) for game in games):
        games = [game._replace(scores=()) for game in games]  # Some sites keep no score for money.
    try:
        return _play_all(games, options, headers, warnings)
    except _JacobyShown:
        if warnings:
            warnings.clear()
        return _play_all(games, options._replace(jacoby=True), headers, warnings)


def _play_all(
    games: Sequence[Transcript],
    options: Options,
    headers: Headers,
    warnings: list[MoveWarning] | None,
) -> RecordBuilder:
    builder = RecordBuilder(BACKGAMMON, options._replace(jacoby=bool(options.jacoby)))
    for number, game in enumerate(games, 1):
        later = games[number] if number < len(games) else None
        _GameReader(builder, options, headers, warnings, number, game, later).run()
    return builder


class _GameReader:
    """One game of the file."""

    def __init__(
        self,
        builder: RecordBuilder,
        options: Options,
        headers: Headers,
        warnings: list[MoveWarning] | None,
        number: int,
        game: Transcript,
        later: Transcript | None,
    ) -> None:
        self._builder = builder
        self._options = options
        self._headers = headers
        self._warnings = warnings
        self._number = number
        self._game = game
        self._later = later
        self._moves = [entry for entry in game.entries if entry.action not in RESULTS]
        self._results = [entry for entry in game.entries if entry.action in RESULTS]

    def run(self) -> None:
        game, builder = self._game, self._builder
        with self._at(game.line_number):
            builder.begin(self._position(), game.scores, self._first_roll())
        if builder.state.doubled and self._moves and self._moves[0].action is Action.DOUBLE:
            del self._moves[0]  # The game's position has it too.
        for index, entry in enumerate(self._moves):
            self._make_turns_from_headers()
            with self._at(entry.line_number):
                self._make(index, entry)
        self._make_turns_from_headers()
        with self._at(game.entries[-1].line_number if game.entries else game.line_number):
            claim = self._claim()
            between_games = builder.state.phase == Phase.GAME_OVER
            if claim and between_games and self._says_match_won():
                builder.end(claim)
                builder.begin()  # The loser left, and the file has no game for that.
                claim = claim._replace(ending=Ending.FORFEIT)
            builder.end(claim)

    def _at(self, line_number: int) -> AbstractContextManager[None]:
        return at_line(self._number, line_number)

    def _position(self) -> str:
        named, setup = self._headers.position(self._number), self._game.setup
        variant = self._options.variant
        if setup and variant and variant.rolls_afresh:
            message = (
                f"a game of {variant.title} is set up by a Game {self._number} Position header"
            )
            raise RuleError(Reason.UNSUPPORTED_FORMAT, message, variant=variant.title)
        if named and setup and setup.sides:
            shown = BACKGAMMON.new(self._options, named).sides
            if [side[1:] for side in shown] != [side[1:] for side in setup.sides]:
                raise invalid_record(
                    f"the checkers are not those of the Game {self._number} Position"
                )
        if named or not (setup or self._number == 1):
            return named
        scores = self._game.scores if self._options.match_length else ()
        state = usual = BACKGAMMON.new(self._options._replace(scores=scores))
        if state.crawford_game and (self._number > 1 or self._is_past_crawford(scores)):
            state = state._replace(crawford_game=False)  # Or else the games before will say.
        if setup:
            sides = board.checked_sides(setup.sides or state.sides, state.rules.variant)
            state = state._replace(
                sides=sides, cube_value=setup.cube_value, cube_owner=setup.cube_owner
            )
        if state == usual:
            return ""
        first = self._moves[0].player if self._moves else setup and setup.on_roll
        return positions.write(state._replace(on_roll=first or 0))

    def _is_past_crawford(self, scores: Scores) -> bool:
        """Match text that starts one point from the end does not say, but a double shows it."""
        if self._game.crawford_game is not None:
            return not self._game.crawford_game
        turned = self._game.setup and self._game.setup.cube_value > 1
        doubled = any(entry.action is Action.DOUBLE for entry in self._moves)
        return bool((turned or doubled) and min(scores))

    def _first_roll(self) -> Roll | None:
        turns: list[tuple[int, Dice, str]] = []
        while text := self._headers.turn(self._number, len(turns) + 1):
            turns.append(WrittenTurn.read(text))
        for player, dice in ((entry.player, entry.dice) for entry in self._moves[:1]):
            # A roll that is alone in the first row is the right column's, if the game goes on.
            turns.append((int(len(self._moves) > 1) if player is None else player, dice, ""))
        return first_roll(turns)

    def _make_turns_from_headers(self) -> None:
        """The entries have no words for a forfeit, nor for an offer to resign and its answer."""
        turns = self._builder.turns
        while text := self._headers.turn(self._number, number := len(turns) + 1):
            with located(f"the header Game {self._number} Turn {number}", game=self._number):
                written = WrittenTurn.read(text)
                if self._builder.state.result:
                    raise invalid_record(
                        f"the game ends after {len(turns)} turns", count=len(turns)
                    )
                written.add_to(self._builder)
                if len(turns) != number:
                    raise invalid_record(f"'{written}' is not a turn of its own", text=text)

    def _make(self, index: int, entry: Entry) -> None:
        builder, moves = self._builder, self._moves
        state: State = builder.state
        player = state.player if entry.player is None else entry.player
        after_beaver = index > 0 and moves[index - 1].action is Action.BEAVER
        if entry.action is Action.ROLL:
            self._roll_and_play(entry, player, is_last=index + 1 == len(moves))
        elif entry.action is Action.RACCOON or (after_beaver and entry.action is Action.BEAVER):
            raise RuleError(Reason.CANNOT_DOUBLE, "raccoons are not played here", rule="raccoon")
        elif after_beaver and entry.action in (Action.TAKE, Action.DROP):
            pass  # A beaver needs no answer here; one that was dropped is in `_claim`.
        elif entry.action is Action.BEAVER and self._drops_beaver(index + 1):
            builder.make_written(player, "take")
        else:
            kind = MoveKind[entry.action.name]
            try:
                builder.make_written(player, kind.name)
            except RuleError as error:
                self._let_stand(entry, error, illegal.cube_turned(state, kind, player))
            value = {Action.DOUBLE: 2, Action.BEAVER: 4}.get(entry.action, 0) * state.cube_value
            if value and entry.figure not in (None, value):
                raise invalid_record(
                    f"the cube goes to {value}, not to {entry.figure}",
                    value=entry.figure,
                    needed=value,
                )

    def _drops_beaver(self, index: int) -> bool:
        """That costs what taking and resigning would, which is how it is recorded."""
        actions = [entry.action for entry in self._moves[max(index - 1, 0) : index + 2]]
        return actions == [Action.BEAVER, Action.DROP]

    def _roll_and_play(self, entry: Entry, player: int, *, is_last: bool) -> None:
        builder = self._builder
        named_start = self._headers.position(self._number) or self._game.setup
        is_opening = builder.state.first_roll and not builder.state.playing.rolls_afresh
        if is_opening and not named_start and entry.dice[0] == entry.dice[1]:
            raise RuleError(Reason.INVALID_DICE, "an opening roll is never a double", rule="tie")
        builder.roll(player, entry.dice)
        state: State = builder.state
        unplayed = not (entry.play.strip("?") or entry.sides)
        if unplayed and (entry.play or (is_last and state.dice and plays.playable_dice(state))):
            return
        if state.phase != Phase.MOVE or state.player != player:
            builder.make_written(player, "pass")  # The rules say why not.
        elif entry.sides:
            left = illegal.play_leaving(state, entry.sides)
            if isinstance(left, IllegalMove):
                self._let_stand(entry, illegal.broken_rule(state, left), left)
            else:
                builder.make(player, lambda _: left)
        else:
            self._play(state, entry, is_last)

    def _play(self, state: State, entry: Entry, is_last: bool) -> None:
        passes = not entry.play or _CANNOT_MOVE.fullmatch(" ".join(entry.play.split()))
        legs = () if passes else notation.read(entry.play)
        move: Move
        try:
            if passes:
                move = checking.check_pass(state)
            else:
                move = checking.check_play(state, legs, hits_are_marked=True)
        except RuleError as error:
            given_up = is_last and (self._results or self._later)
            if given_up and error.reason == Reason.MUST_PLAY_BOTH_DICE:
                return
            sides = illegal.sides_after(state, legs)
            left = sides and illegal.play_leaving(state, sides)
            # GNU Backgammon may spell a legal 9/off by a route that is not: 9/3 3/off with 6-4.
            if error.reason != Reason.CANNOT_BEAR_OFF or not left or isinstance(left, IllegalMove):
                self._let_stand(entry, error, left)
                return
            move = left
        self._builder.make(move.player, lambda _: move)

    def _let_stand(self, entry: Entry, error: RuleError, move: Move | None) -> None:
        """Make the move that broke a rule, if that is allowed and a game can go on from it."""
        if self._warnings is None or error.reason == Reason.TOO_LARGE or not move:
            raise error
        self._builder.make(move.player, lambda _: move)
        if isinstance(move, IllegalMove):
            turn_index = len(self._builder.turns) - 1
            self._warnings.append(
                MoveWarning(self._number - 1, turn_index, entry.line_number, error)
            )

    def _says_match_won(self) -> bool:
        return not self._later and any(entry.wins_match for entry in self._results)

    def _claim(self) -> Result | None:
        """The result that the file gives. Its figure counts only where the moves cannot tell."""
        state: State = self._builder.state
        results = [entry for entry in self._results if not entry.unsure] or self._results
        figure = next((entry.figure for entry in reversed(results) if entry.figure), 0)
        winners = _winners(results) or _winners(self._results)
        if len(winners) > 1:
            raise invalid_record("the game is given as won by both players")
        if result := state.result:
            undoubled_gammon = result.ending is Ending.FINISHED and state.cube_owner is None
            if self._options.jacoby is None and undoubled_gammon and figure == 1 < result.points:
                raise _JacobyShown
            return result._replace(winner=winners.pop()) if winners else None

        later_scores = self._later.scores if self._later else ()
        gains = [later - now for later, now in zip(later_scores, self._game.scores, strict=False)]
        if gains and max(gains) > 0:
            figure = max(gains)
            winners = winners or {gains.index(figure)}
        if self._drops_beaver(len(self._moves) - 1):
            figure, winners = state.cube_value, winners or {1 - state.on_roll}
        if not winners and results:
            if state.phase != Phase.MOVE:
                raise invalid_record(
                    "only the column tells who won this game, and the file has none"
                )
            winners = {1 - state.on_roll}
        if not winners:
            return None
        winner = winners.pop()
        sizes = [entry.size for entry in self._results if entry.size and not figure]
        bare = not (figure or self._says_match_won()) and all(e.figure is None for e in results)
        size = sizes[0] if sizes else _size_resigned(state, winner, 1 if bare else figure)
        needed = state.rules.match_length - state.scores[winner]
        wins_match = self._says_match_won() or (not self._later and figure == needed)
        ending = max((entry.ending for entry in results), default=Ending.RESIGNED)
        return Result(winner, figure, ending, size, winner if wins_match else None)


def _winners(results: Sequence[Entry]) -> set[int]:
    return {
        entry.player if entry.action is Action.WIN else 1 - entry.player
        for entry in results
        if entry.player is not None
    }


def _size_resigned(state: State, winner: int, figure: int) -> WinType:
    """A figure that no resignation is worth stands for what ends the match, or else a single."""
    state = as_scored(state, figure)
    most = scoring.points(state, WinType.BACKGAMMON)
    if not 0 < figure <= most:
        needed = state.rules.match_length - state.scores[winner]
        figure = needed if needed <= most else 0
    return scoring.smallest_win_worth(state, figure)
