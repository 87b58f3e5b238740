"""Answers questions about Tandem games."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ai_worker.tandem import search
from ai_worker.tandem.choices import HASTE, PASS, judge_roll, make_play, merit, new_choices
from ai_worker.tandem.evaluator import (
    DECISIVE,
    DRAW,
    EVALUATION_SIZE,
    STRENGTH,
    Numbers,
    build_evaluator,
    evaluate,
    plain_strength,
    worth_of_a_turn,
)
from ai_worker.tandem.levels import (
    FILTERS,
    HANDICAPS,
    IMPATIENCE,
    MAX_PLAYS_JUDGED,
    PATIENCE,
    WAVE,
    Handicap,
    MoveFilter,
)
from ai_worker.tandem.replies import start_from
from ai_worker.tandem.rollout import roll_out, turn_of
from ai_worker.tandem.weights import WEIGHTS, load_weights
from engine_service.games.tandem.board import board_of
from engine_service.games.tandem.game import Tandem, play_move
from engine_service.games.tandem.state import Options, State
from engine_service.jobs.kinds import Analyse, Analysis, Candidate, Choice, Choose, RollOut, Trials

_GAME = Tandem()


@dataclass(slots=True, eq=False)
class Option:
    """A move, as deeply judged as it has been so far."""

    play: int | None
    """None for the roll."""
    final: bool
    evaluation: Numbers
    race: float = 0.0
    merit: float = 0.0
    haste: float = 0.0
    """What the player's own race adds to the merit."""
    depth: int = 0

    @property
    def score(self) -> float:
        return self.merit + self.haste

    def notation(self, state: State) -> str:
        if self.play is None:
            return "roll"
        return "pass" if self.play == PASS else play_move(state, self.play).notation


class Player:
    """The Tandem AI, at every level. Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._evaluator = build_evaluator(load_weights(weights))
        self._tree = search.new_tree()
        self._choices = new_choices()
        start = _GAME.new(Options())
        for state, level in (start, 6), (_GAME.roll(start, (1,)), 1):
            self.choose(Choose(_GAME.name, _GAME.pack(state), level), math.inf)
        self.roll_out(RollOut(_GAME.name, _GAME.pack(start), moves=("roll",), truncate=1), math.inf)

    def choose(self, question: Choose, deadline: float) -> Choice:
        state = _GAME.unpack(question.position)
        overtime = max(0, state.turn - PATIENCE)
        if overtime:
            state = state._replace(rules=state.rules._replace(may_pass=False))
        options = self._options(state, HASTE + IMPATIENCE * (overtime % WAVE))
        options, depth, cut_short = self._deepen(state, options, (), question, deadline)
        best = options[0]
        if handicap := HANDICAPS.get(question.level):
            options.insert(
                0, options.pop(self._handicapped_choice(state, options, handicap, question))
            )
        shown = options[: question.max_candidates]
        candidates = tuple(_candidate(state, option, best) for option in shown)
        return Choice(candidates, depth, cut_short=cut_short)

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        state = _GAME.unpack(question.position)
        options = self._options(state, HASTE)
        notations = [_GAME.parse_move(state, move).notation for move in question.moves]
        named = [next(o for o in options if o.notation(state) == each) for each in notations]
        options, _, cut_short = self._deepen(state, options, named, question, deadline)
        best, shown = options[0], options[: question.max_candidates]
        return Analysis(
            tuple(_candidate(state, option, best) for option in shown),
            tuple(_candidate(state, option, best) for option in named),
            luck=self.luck(state) if question.luck and state.dice else (),
            cut_short=cut_short,
        )

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        return roll_out(self._evaluator, question, deadline)

    def _options(self, state: State, haste: float) -> list[Option]:
        """Every legal move, best first by the evaluator alone."""
        board, turn, choices = board_of(state.fences), turn_of(state), self._choices
        if not state.dice:
            evaluation = np.zeros(EVALUATION_SIZE)
            evaluate(self._evaluator, board, turn.players, turn.player, turn.turns_left, evaluation)
            return [Option(None, False, evaluation)]
        count = judge_roll(self._evaluator, board, turn, state.dice[0], choices)
        columns = (choices.plays, choices.final, choices.races)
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
        return _best_first(options)

    def _deepen(
        self,
        state: State,
        options: list[Option],
        named: Sequence[Option],
        question: Choose | Analyse,
        deadline: float,
    ) -> tuple[list[Option], int, bool]:
        """The best options, the depth to which all of them were searched, and if time ran out."""
        filters = FILTERS.get(question.level)
        if not filters:
            return options, 0, False
        seconds, judged = 0.0, 0
        start_from(self._tree.ranking, board_of(state.fences))
        for depth, move_filter in enumerate(filters, 1):
            kept = _shortlist(options, move_filter, question.max_candidates)
            kept += [option for option in dict.fromkeys(named) if option not in kept]
            if 6 * judged * len(kept) > MAX_PLAYS_JUDGED:
                return options, depth - 1, False
            results = []
            seconds *= 6
            for option in kept:
                # A search cannot be stopped midway, so none starts that would end too late.
                start, cpu_start = time.monotonic(), time.thread_time()
                if start + seconds >= deadline:
                    return options, depth - 1, True
                results.append(self._looked_ahead(state, option, depth))
                seconds = time.thread_time() - cpu_start
            judged = max(count for _, count in results)
            for option, (evaluation, _) in zip(kept, results, strict=True):
                option.evaluation, option.merit = evaluation, merit(evaluation, state.player)
                option.depth = depth
            options = _best_first(kept)
            if len(kept) == 1:
                # The choice is made, and a deeper search would only refine its figures.
                return options, depth, False
        return options, len(filters), False

    def _looked_ahead(self, state: State, option: Option, depth: int) -> tuple[Numbers, int]:
        """Its deeper evaluation, and how many plays that judged."""
        evaluation = option.evaluation.copy()
        if option.final:
            return evaluation, 0
        board, turn = self._tree.ranking.board.copy(), turn_of(state)
        if option.play is not None:
            make_play(board, option.play)
            turn = search.next_turn(board, turn)
        judged = search.look_ahead(self._evaluator, self._tree, board, turn, depth, evaluation)
        return evaluation, judged

    def _handicapped_choice(
        self, state: State, options: list[Option], handicap: Handicap, question: Choose
    ) -> int:
        """Even a beginner takes a win, and sees a move that would strand them."""
        races, player = [option.race for option in options], state.player
        strengths = np.array([option.evaluation[STRENGTH:] for option in options])
        own, plain = strengths[:, player], np.array([plain_strength(race) for race in races])
        seen = np.where(abs(own) > DECISIVE / 2, own, plain + handicap.foresight * (own - plain))
        rivals = [seat for seat in range(state.players) if seat != player and state.fences[seat]]
        # Stranding a rival is worth less than not being stranded.
        threat = np.logaddexp.reduce(np.maximum(strengths[:, rivals], -DECISIVE / 2), axis=1)
        seen += [option.haste for option in options] - handicap.rivalry * threat
        seed = None if question.seed is None else [question.seed % 2**64, *question.position]
        slips = np.random.default_rng(seed).gumbel(size=len(options))
        return int(np.argmax(seen + handicap.noise * worth_of_a_turn(min(races)) * slips))

    def luck(self, state: State) -> tuple[float, ...]:
        """What the roll added to each player's chances, without lookahead. It averages zero."""
        board, turn, choices = board_of(state.fences), turn_of(state), self._choices
        chances = np.empty((6, state.players))
        for die in range(1, 7):
            count = judge_roll(self._evaluator, board, turn, die, choices)
            best = choices.evaluations[:count, state.player].argmax()
            chances[die - 1] = choices.evaluations[best, : state.players]
        return tuple((chances[state.dice[0] - 1] - chances.mean(axis=0)).tolist())


def _best_first(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


def _shortlist(options: list[Option], move_filter: MoveFilter, wanted: int) -> list[Option]:
    close = sum(option.score >= options[0].score - move_filter.margin for option in options)
    return options[: max(wanted, min(close, move_filter.width))]


def _candidate(state: State, option: Option, best: Option) -> Candidate:
    """Haste corrects the gap to the best move, so the chances rank moves as the choice does."""
    chances = option.evaluation[: DRAW + 1].tolist()
    if 0 < chances[state.player] < 1:
        chances[state.player] *= math.exp(max(-50.0, min(option.haste - best.haste, 50.0)))
    total = sum(chances)
    shares = tuple(chance / total for chance in chances[: state.players])
    return Candidate(option.notation(state), shares, shares[state.player], option.depth)
