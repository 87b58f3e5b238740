"""Answers questions about Tandem games."""

import math
from pathlib import Path

import numpy as np

from rollwright_core.ai.people import resigning
from rollwright_core.ai.tandem.chances import DRAW, plain_strength
from rollwright_core.ai.tandem.choices import HASTE, judge_roll, merit, new_choices
from rollwright_core.ai.tandem.deepening import Option, Search, best_first
from rollwright_core.ai.tandem.evaluator import PASS, build_evaluator, evaluate, new_judged
from rollwright_core.ai.tandem.levels import IMPATIENCE, PATIENCE, WAVE
from rollwright_core.ai.tandem.person import person_for
from rollwright_core.ai.tandem.rollout import possible_starts, roll_out, turn_of
from rollwright_core.ai.tandem.weights import WEIGHTS, load_weights
from rollwright_core.games.tandem.board import board_of
from rollwright_core.games.tandem.game import GAME
from rollwright_core.games.tandem.state import Options, State
from rollwright_core.questions import Analyse, Analysis, Candidate, Choice, Choose, RollOut, Trials


class Player:
    """The Tandem AI, at every level. Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._evaluator = build_evaluator(load_weights(weights))
        self._search = Search(self._evaluator)
        self._choices = new_choices()
        start = GAME.new(Options())
        for state, level in (start, 6), (GAME.roll(start, (1,)), 1):
            self.choose(Choose(GAME.name, GAME.pack(state), level), math.inf)
        self.roll_out(RollOut(GAME.name, GAME.pack(start), moves=("roll",), truncate=1), math.inf)

    def choose(self, question: Choose, deadline: float) -> Choice:
        state = GAME.unpack(question.position)
        if state.opening:
            return self._opening(state, question, deadline)
        overtime = max(0, state.turn - PATIENCE)
        if overtime:
            state = state._replace(rules=state.rules._replace(may_pass=False))
        options = self._options(state, HASTE + IMPATIENCE * (overtime % WAVE))
        options, depth, cut_short = self._search.deepen(state, options, (), question, deadline)
        best = options[0]
        if person := person_for(question, state):
            options = person.play(state, options)
        shown = options[: question.max_candidates]
        candidates = tuple(_candidate(state, option, best) for option in shown)
        chances = person.chances if person else ()
        choice = Choice(candidates, depth, chances=chances, cut_short=cut_short)
        return resigning.tandem(state, choice) if question.may_resign else choice

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        state = GAME.unpack(question.position)
        notations = [GAME.parse_move(state, move).notation for move in question.moves]
        if state.opening:
            even = self._opening(state, question, deadline)
            named_rolls = even.candidates * len(notations)
            return Analysis(even.candidates, named_rolls, cut_short=even.cut_short)
        options = self._options(state, HASTE)
        named = [next(o for o in options if o.notation(state) == each) for each in notations]
        searched, _, cut_short = self._search.deepen(state, options, named, question, deadline)
        best, shown = searched[0], searched[: question.max_candidates]
        rival = next((each for each in (*searched, *options) if each is not best), None)
        return Analysis(
            tuple(_candidate(state, option, best) for option in shown),
            tuple(_candidate(state, option, best) for option in named),
            luck=self.luck(state) if question.luck and state.dice else (),
            runner_up=_candidate(state, rival, best) if rival and question.explain else None,
            cut_short=cut_short,
        )

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        return roll_out(self._evaluator, question, deadline)

    def _opening(self, state: State, question: Choose | Analyse, deadline: float) -> Choice:
        """The roll, with its chances averaged over the seats that may win the start."""
        answers = [
            self.choose(Choose(GAME.name, GAME.pack(start), question.level), deadline)
            for start in possible_starts(state)
        ]
        rolls = [answer.candidates[0] for answer in answers]
        chances = tuple(np.mean([roll.win_probabilities for roll in rolls], axis=0).tolist())
        depth, cut_short = min(roll.depth for roll in rolls), any(a.cut_short for a in answers)
        roll = Candidate("roll", chances, chances[state.player], depth)
        return Choice((roll,), depth, cut_short=cut_short)

    def _options(self, state: State, haste: float) -> list[Option]:
        """Every legal move, best first by the evaluator alone."""
        board, turn, choices = board_of(state.fences), turn_of(state), self._choices
        if not state.dice:
            judged = new_judged(1)
            evaluate(self._evaluator, board, *turn[:3], np.array([PASS]), judged)
            return [Option(None, False, judged.evaluations[0])]
        count = judge_roll(self._evaluator, board, turn, state.dice[0], choices)
        columns = (choices.plays, choices.final, choices.races[:, turn.player])
        plays, finals, races = (column[:count].tolist() for column in columns)
        evaluations = choices.evaluations[:count].copy()
        options = [
            Option(
                play,
                final,
                evaluation,
                race,
                merit(evaluation, turn.player),
                haste * plain_strength(race),
            )
            for play, final, evaluation, race in zip(plays, finals, evaluations, races, strict=True)
        ]
        return best_first(options)

    def luck(self, state: State, depth: int = 0) -> tuple[float, ...]:
        """What the roll added to each player's chances. It averages zero.

        Each roll's best play by the evaluator is judged `depth` turns ahead.
        """
        board, turn, choices = board_of(state.fences), turn_of(state), self._choices
        chances = np.empty((6, state.players))
        if depth:
            self._search.start_from(state)
        for die in range(1, 7):
            count = judge_roll(self._evaluator, board, turn, die, choices)
            best = choices.evaluations[:count, state.player].argmax()
            option = Option(
                int(choices.plays[best]), choices.final[best], choices.evaluations[best]
            )
            if depth:
                option.evaluation = self._search.look_ahead(state, option, depth)[0]
            chances[die - 1] = option.evaluation[: state.players]
        return tuple((chances[state.dice[0] - 1] - chances.mean(axis=0)).tolist())


def _candidate(state: State, option: Option, best: Option) -> Candidate:
    """Haste corrects the gap to the best move, so the chances rank moves as the choice does."""
    chances = option.evaluation[: DRAW + 1].tolist()
    if 0 < chances[state.player] < 1:
        chances[state.player] *= math.exp(max(-50.0, min(option.haste - best.haste, 50.0)))
    total = sum(chances)
    shares = tuple(chance / total for chance in chances[: state.players])
    return Candidate(option.notation(state), shares, shares[state.player], option.depth)
