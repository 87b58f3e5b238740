"""One question, in whatever phase it finds the game."""

from random import Random

import numpy as np

from ai_worker.backgammon.candidates import candidate, ended, notation_of
from ai_worker.backgammon.cubeful import EQUITY, Verdict, slot, turn_verdict
from ai_worker.backgammon.levels import LEVELS, misjudgements, temptations
from ai_worker.backgammon.lookahead import Desk
from ai_worker.backgammon.rolls import DICE, ROLL_CHANCES, roll_index
from ai_worker.backgammon.search import Choices, Search
from ai_worker.backgammon.stakes import stakes_of
from engine_service.games.backgammon import cube
from engine_service.games.backgammon.bits import Board
from engine_service.games.backgammon.board import STARTS
from engine_service.games.backgammon.checkers import board_of
from engine_service.games.backgammon.game import Backgammon
from engine_service.games.backgammon.state import State
from engine_service.games.protocol import WinType
from engine_service.jobs.contract import Answer, Candidate, Question

GAME = Backgammon()

_PLACES = 9
"""Equities that agree to this many places tie, and the first of the moves is made."""
_GOOD_GRACE = 0.001
"""A resignation is not refused for a gain that may be only the nets' noise."""


def board_for(state: State, player: int) -> Board:
    return board_of(state.sides[player], state.sides[1 - player])


def _turned(verdict: Verdict) -> Verdict:
    verdict = verdict.copy()
    turn_verdict(verdict)
    return verdict


class Decision:
    def __init__(self, desk: Desk, question: Question, deadline: float) -> None:
        self._question = question
        self._state = state = GAME.unpack(question.position)
        self._played = None if question.played is None else GAME.parse_move(state, question.played)
        self._level = LEVELS[question.level]
        self._stakes = stakes_of(state)
        self._search = Search(desk, self._stakes, deadline)
        self._board = board_for(state, state.on_roll)
        self._figures: dict[str, float] = {}

    def answer(self) -> Answer:
        state, search = self._state, self._search
        luck = None
        if state.dice and not state.resignation:
            candidates, played = self._plays()
            luck = self._luck() if self._played else None
        else:
            candidates, played = self._words()
        return Answer(
            tuple(candidates), search.depth, search.cut_short, self._figures, played, luck
        )

    def _plays(self) -> tuple[list[Candidate], Candidate | None]:
        state, level = self._state, self._level
        choices = self._search.choices(self._board, state.on_roll, state.dice)
        played = self._find_played(choices)
        ranking = self._search.deepen(choices, state.on_roll, level.sieves, played)
        if level.doubt and len(ranking) > 1:
            seen = choices.verdicts[:, EQUITY] + temptations(level, choices.boards)
            seen += misjudgements(level, len(seen), self._random())
            ranking.insert(0, ranking.pop(ranking.index(int(seen.argmax()))))

        def described(index: int) -> Candidate:
            notation = notation_of(state, int(choices.plays[index]))
            return candidate(notation, state.on_roll, choices.verdicts[index])

        candidates = [described(index) for index in ranking[: self._question.max_candidates]]
        return candidates, None if played is None else described(played)

    def _find_played(self, choices: Choices) -> int | None:
        if not self._played:
            return None
        after = board_for(GAME.apply(self._state, self._played), 1 - self._state.on_roll)
        return int((choices.boards == after).all(axis=1).argmax())

    def _luck(self) -> float:
        state = self._state
        equities = self._search.each_roll(self._board, state.on_roll)[:, EQUITY]
        average = ROLL_CHANCES @ equities
        start = STARTS[state.rules.variant]
        if state.turn == 0 and state.sides == (start, start) and state.dice[0] != state.dice[1]:
            # The opening roll is no double, and might have been the opponent's.
            theirs = self._search.each_roll(self._board, 1 - state.on_roll)[:, EQUITY]
            average = (equities - theirs)[DICE[:, 0] != DICE[:, 1]].mean() / 2
        return float(equities[roll_index(*state.dice)] - average)

    def _words(self) -> tuple[list[Candidate], Candidate | None]:
        state = self._state
        if state.result:
            size = state.result.win_type or WinType.SINGLE
            verdicts = {"next": ended(self._stakes, state.player, state.result.winner, size)}
        elif state.resignation:
            size = state.resignation.win_type
            accepted = ended(self._stakes, state.player, state.player, size)
            verdicts = {"accept": accepted, "decline": self._played_on()}
        else:
            verdicts = self._cube_actions(state)
        options = {word: candidate(word, state.player, each) for word, each in verdicts.items()}
        ranking = sorted(options.values(), key=lambda option: -round(option.value, _PLACES))
        if state.resignation:
            if options["accept"].value > options["decline"].value - _GOOD_GRACE:
                ranking = [options["accept"], options["decline"]]
        elif self._level.doubt:
            errors = misjudgements(self._level, len(ranking), self._random())
            ranking.insert(0, ranking.pop(int(np.argmax([o.value for o in ranking] + errors))))
        played = options.get(self._played.notation) if self._played else None
        return ranking[: self._question.max_candidates], played

    def _cube_actions(self, state: State) -> dict[str, Verdict]:
        """The verdicts of the player to act on each of their moves before a roll."""
        doubler, taker = state.on_roll, 1 - state.on_roll
        depth = len(self._level.sieves)
        rolled = self._search.before_roll(self._board, doubler, depth)
        if state.opening:
            theirs = self._search.before_roll(board_for(state, taker), taker, depth)
            return {"roll": (rolled + _turned(theirs)) / 2}
        if not (state.doubled or cube.may_double(state)):
            return {"roll": rolled}

        def with_cube(level: int) -> Verdict:
            verdict = rolled.copy()
            verdict[EQUITY] = rolled[slot(level, taker)]
            return verdict

        answers = {"take": with_cube(1), "drop": ended(self._stakes, doubler, doubler, 1)}
        if not cube.why_no_beaver(state):
            answers["beaver"] = with_cube(2)
        sign = -1 if state.doubled else 1
        if not self._state.resignation:
            self._figures = {
                "no_double": sign * float(rolled[EQUITY]),
                "double_take": sign * float(answers["take"][EQUITY]),
                "double_pass": sign * float(answers["drop"][EQUITY]),
            }
        if state.doubled:
            return {word: _turned(verdict) for word, verdict in answers.items()}
        doubled = rolled.copy()
        doubled[EQUITY] = min(verdict[EQUITY] for verdict in answers.values())
        # Where doubling costs nothing, it ends a settled game sooner, and gives a chance to err.
        return {"double": doubled, "roll": rolled}

    def _played_on(self) -> Verdict:
        """The verdict of the player who has been offered a resignation, if they decline."""
        state = self._state._replace(resignation=None)
        if state.dice:
            choices = self._search.choices(self._board, state.on_roll, state.dice)
            ranking = self._search.deepen(choices, state.on_roll, self._level.sieves, None)
            verdict: Verdict = choices.verdicts[ranking[0]]
        else:
            verdict = max(self._cube_actions(state).values(), key=lambda each: float(each[EQUITY]))
        return verdict if state.player == self._state.player else _turned(verdict)

    def _random(self) -> Random:
        """One seed gives different slips in different positions."""
        seed = self._question.seed
        return Random(None if seed is None else str(seed).encode() + self._question.position)
