"""One question, in whatever phase it finds the game."""

from collections.abc import Sequence

from rollwright_core.ai.backgammon.candidates import board_for, candidate, ended
from rollwright_core.ai.backgammon.close_decisions import (
    DEPTHS_AFTER_CUBE,
    DEPTHS_OF_PLAY,
    CloseDecisions,
    is_close,
)
from rollwright_core.ai.backgammon.cubeful import EQUITY, Evaluation, slot, turned
from rollwright_core.ai.backgammon.levels import LEVELS
from rollwright_core.ai.backgammon.lookahead import Workspace
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES, roll_index
from rollwright_core.ai.backgammon.search import Choices, Search
from rollwright_core.ai.backgammon.stakes import stakes_of, worth_of_equity
from rollwright_core.ai.people.backgammon import person_for
from rollwright_core.games.backgammon import cube, plays
from rollwright_core.games.backgammon.board import STARTS
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.scoring import points
from rollwright_core.games.backgammon.state import Move, State
from rollwright_core.games.protocol import WinType
from rollwright_core.questions import Analyse, Analysis, Candidate, Choice, Choose, CubeEquities

Candidates = tuple[Candidate, ...]

_PLACES = 9
"""Equities that agree to this many places tie, and the first of the moves is made."""
_RESIGNATION_TOLERANCE = 0.001
"""A resignation is not refused for a gain that may be only the nets' noise."""


class Decision:
    def __init__(
        self, workspace: Workspace, question: Choose | Analyse, state: State, deadline: float
    ) -> None:
        """`state` is the question's position, unpacked."""
        self._workspace = workspace
        self._question = question
        self._state = state
        self._level = LEVELS[question.level]
        self._person = person_for(question, state)
        self._stakes = stakes_of(state)
        self._search = Search(workspace, self._stakes, deadline)
        self._board = board_for(state, state.on_roll)
        self._cube: CubeEquities | None = None
        self._rolled = bool(state.dice and not state.resignation)

    def choice(self) -> Choice:
        search = self._search
        candidates, _ = self._plays(()) if self._rolled else self._words(())
        chances = self._person.chances if self._person else ()
        return Choice(candidates, search.depth, self._cube, chances, cut_short=search.cut_short)

    def analysis(self, notations: Sequence[str], with_luck: bool) -> Analysis:
        state = self._state
        moves = [GAME.parse_move(state, notation) for notation in notations]
        candidates, named = self._plays(moves) if self._rolled else self._words(moves)
        luck: tuple[float, ...] = ()
        if with_luck and self._rolled:
            mine = self._luck()
            luck = (-mine, mine) if state.on_roll else (mine, -mine)
        stake = worth_of_equity(state)
        return Analysis(
            candidates, named, self._cube, luck, stake, cut_short=self._search.cut_short
        )

    def _plays(self, moves: Sequence[Move]) -> tuple[Candidates, Candidates]:
        """The best plays, and the ones named."""
        state, level = self._state, self._level
        choices = self._search.choices(self._board, state.on_roll, state.dice)
        named = [self._index_of(choices, move) for move in moves]
        shown = self._question.max_candidates
        ranking = self._search.deepen(choices, state.on_roll, level.filters, named, shown)
        if level.rolls_out and not (self._search.cut_short or self._search.solved):
            close = CloseDecisions(self._workspace, state, self._search, DEPTHS_OF_PLAY)
            ranking = close.refine_plays(choices, ranking, named)
        if self._person:
            equities = choices.evaluations[:, EQUITY]
            ranking = self._person.play(state, self._board, choices.boards, equities, ranking)

        def described(index: int) -> Candidate:
            notation = plays.unpacked(state, int(choices.plays[index])).notation
            return candidate(notation, state, choices.evaluations[index], choices.depths[index])

        return tuple(map(described, ranking[:shown])), tuple(map(described, named))

    def _index_of(self, choices: Choices, play: Move) -> int:
        state = self._state
        after = board_for(state._replace(sides=GAME.apply(state, play).sides), 1 - state.on_roll)
        return int((choices.boards == after).all(axis=1).argmax())

    def _luck(self) -> float:
        state = self._state
        equities = self._search.each_roll(self._board, state.on_roll)[:, EQUITY]
        average = ROLL_CHANCES @ equities
        first = state.turn == 0 and not state.playing.rolls_afresh
        if first and state.sides == (STARTS[state.playing],) * 2 and state.dice[0] != state.dice[1]:
            # The opening roll is no double, and might have been the opponent's.
            theirs = self._search.each_roll(self._board, 1 - state.on_roll)[:, EQUITY]
            average = (equities - theirs)[DICE[:, 0] != DICE[:, 1]].mean() / 2
        return float(equities[roll_index(*state.dice)] - average)

    def _words(self, moves: Sequence[Move]) -> tuple[Candidates, Candidates]:
        state = self._state
        if state.result:
            size = state.result.win_type or WinType.SINGLE
            evaluations = {"next": ended(self._stakes, state.player, state.result.winner, size)}
        elif state.resignation:
            size = state.resignation.win_type
            accepted = ended(self._stakes, state.player, state.player, size)
            evaluations = {"accept": accepted, "decline": self._played_on()}
        else:
            evaluations = self._cube_actions(state)
        depth = self._search.depth
        options = {word: candidate(word, state, v, depth) for word, v in evaluations.items()}
        ranking = sorted(options.values(), key=lambda option: -round(option.value, _PLACES))
        if state.resignation:
            if options["accept"].value > options["decline"].value - _RESIGNATION_TOLERANCE:
                ranking = [options["accept"], options["decline"]]
        elif self._person:
            ranking = self._person.cube_action(state, ranking)
        named = tuple(options[move.notation] for move in moves)
        return tuple(ranking[: self._question.max_candidates]), named

    def _cube_actions(self, state: State) -> dict[str, Evaluation]:
        """The evaluations of the player to act on each of their moves before a roll."""
        doubler, taker = state.on_roll, 1 - state.on_roll
        depth = len(self._level.filters)
        if state.opening:
            search, afresh = self._search, state.playing.rolls_afresh
            judge = search.before_roll if afresh else search.before_opening_roll
            mine, theirs = (judge(board_for(state, each), each, depth) for each in (doubler, taker))
            return {"roll": (mine + turned(theirs)) / 2}
        rolled = self._search.before_roll(self._board, doubler, depth)
        if not (state.doubled or cube.may_double(state)):
            return {"roll": rolled}

        def with_cube(level: int) -> Evaluation:
            evaluation = rolled.copy()
            evaluation[EQUITY] = rolled[slot(level, taker)]
            return evaluation

        answers = {"take": with_cube(1), "drop": ended(self._stakes, doubler, doubler, 1)}
        if not cube.why_no_beaver(state):
            answers["beaver"] = with_cube(2)
        actions, rounds = {"roll": rolled} | answers, self._level.cube_rounds
        if 0 < state.rules.match_length <= state.scores[taker] + points(state, WinType.SINGLE):
            # Any loss ends the match, so waiting cannot beat a take, whatever the model says.
            rolled = rolled.copy()
            rolled[EQUITY] = min(rolled[EQUITY], answers["take"][EQUITY])
        elif rounds and is_close(actions) and not (self._search.cut_short or self._search.solved):
            close = CloseDecisions(self._workspace, state, self._search, DEPTHS_AFTER_CUBE)
            answers = close.refine_cube(actions, rounds)
            rolled = answers.pop("roll")
        sign = -1 if state.doubled else 1
        if not self._state.resignation:
            equities = (sign * float(each[EQUITY]) for each in (rolled, *answers.values()))
            self._cube = CubeEquities(*equities)
        if state.doubled:
            return {word: turned(evaluation) for word, evaluation in answers.items()}
        doubled = rolled.copy()
        doubled[EQUITY] = min(evaluation[EQUITY] for evaluation in answers.values())
        # Where doubling costs nothing, it ends a settled game sooner, and gives a chance to err.
        return {"double": doubled, "roll": rolled}

    def _played_on(self) -> Evaluation:
        """The evaluation of the player who has been offered a resignation, if they decline."""
        state = self._state._replace(resignation=None)
        if state.dice:
            choices = self._search.choices(self._board, state.on_roll, state.dice)
            ranking = self._search.deepen(choices, state.on_roll, self._level.filters)
            evaluation: Evaluation = choices.evaluations[ranking[0]]
        else:
            evaluation = max(
                self._cube_actions(state).values(), key=lambda each: float(each[EQUITY])
            )
        return evaluation if state.player == self._state.player else turned(evaluation)
