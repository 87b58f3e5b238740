"""Answers questions about Tandem games."""

import math
import time
from dataclasses import dataclass

import numpy as np

from ai_worker.tandem import search
from ai_worker.tandem.evaluator import (
    DECISIVE,
    DRAW,
    STRENGTH,
    VERDICT_SIZE,
    Numbers,
    Weights,
    build_evaluator,
    evaluate,
    load_weights,
    plain_strength,
    worth_of_a_turn,
)
from ai_worker.tandem.levels import HASTE, LEARNERS, PATIENCE, STAGES, Learner, Stage
from ai_worker.tandem.search import PASS, Turn
from engine_service.games.protocol import MoveKind
from engine_service.games.tandem import kernels
from engine_service.games.tandem.board import board_of, seats
from engine_service.games.tandem.game import Tandem, play_move
from engine_service.games.tandem.kernels import Board
from engine_service.games.tandem.state import Options, State
from engine_service.jobs.contract import Answer, Candidate, Question

_GAME = Tandem()


@dataclass(slots=True, eq=False)
class Option:
    """A move, as deeply judged as it has been so far."""

    notation: str
    board: Board
    turn: Turn
    """The board and the turn that the move leaves."""
    final: bool
    verdict: Numbers
    merit: float = 0.0
    haste: float = 0.0
    """What the player's own progress adds to that, in a game that has gone on too long."""

    @property
    def score(self) -> float:
        return self.merit + self.haste


class Player:
    """The Tandem AI, at every level. Not for two threads at once."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._evaluator = build_evaluator(weights or load_weights())
        self._tree = search.new_tree()
        self._choices = search.new_choices()
        start = _GAME.pack(_GAME.roll(_GAME.new(Options()), (1,)))
        for level in (1, 6):
            self.answer(Question(_GAME.name, start, level, played="resign"), math.inf)

    def answer(self, question: Question, deadline: float) -> Answer:
        state = _GAME.unpack(question.position)
        options = self._options(state)
        played = self._played(state, question.played, options) if question.played else None
        options, depth, cut_short = self._deepen(state, options, played, question, deadline)
        if learner := LEARNERS.get(question.level):
            options.insert(0, options.pop(self._learners_choice(state, options, learner, question)))
        return Answer(
            tuple(_candidate(state, option) for option in options[: question.max_candidates]),
            depth,
            cut_short,
            played=_candidate(state, played) if played else None,
            luck=self.luck(state) if played and state.dice else None,
        )

    def _options(self, state: State) -> list[Option]:
        """Every legal move, best first by the evaluator alone."""
        if not state.dice:
            return [self._option_leaving(state, "roll")]
        board, turn, choices = board_of(state.fences), _turn(state), self._choices
        count = search.judge_plays(self._evaluator, board, turn, state.dice[0], math.inf, choices)
        following = kernels.next_player(board, state.players, state.player)
        turn = turn._replace(player=following, turns_left=turn.turns_left - 1)
        options = []
        verdicts, finals = choices.verdicts[:count].copy(), choices.final[:count].tolist()
        for play, final, verdict in zip(choices.plays.tolist(), finals, verdicts, strict=False):
            after = board.copy()
            search.make_play(after, play)
            notation = "pass" if play == PASS else play_move(state, play).notation
            merit = search.merit(verdict, state.player)
            options.append(Option(notation, after, turn, final, verdict, merit))
        if state.turn > PATIENCE:
            for option, race in zip(options, self._races(state, options), strict=True):
                option.haste = HASTE * (state.turn - PATIENCE) * plain_strength(race)
        return _best_first(options)

    def _option_leaving(self, state: State, notation: str) -> Option:
        board, turn, verdict = board_of(state.fences), _turn(state), np.zeros(VERDICT_SIZE)
        if not state.result:
            evaluate(self._evaluator, board, state.players, state.player, turn.turns_left, verdict)
        else:
            verdict[DRAW if state.result.winner is None else state.result.winner] = 1
        return Option(notation, board, turn, bool(state.result), verdict)

    def _played(self, state: State, text: str, options: list[Option]) -> Option:
        move = _GAME.parse_move(state, text)
        if move.kind == MoveKind.RESIGN:
            return self._option_leaving(_GAME.apply(state, move), move.notation)
        return next(option for option in options if option.notation == move.notation)

    def _deepen(
        self,
        state: State,
        options: list[Option],
        played: Option | None,
        question: Question,
        deadline: float,
    ) -> tuple[list[Option], int, bool]:
        """The best options, the depth to which all of them were searched, and if time ran out."""
        stages = STAGES.get(question.level, ())
        seconds = 0.0
        for depth, stage in enumerate(stages, 1):
            kept = _shortlist(options, stage, question.max_candidates)
            searched = kept if not played or played in kept else [*kept, played]
            verdicts = []
            seconds *= 6
            for option in searched:
                # A search cannot be stopped midway, so none starts that would end too late.
                start, cpu_start = time.monotonic(), time.thread_time()
                if start + seconds >= deadline:
                    return options, depth - 1, True
                verdicts.append(self._looked_ahead(option, depth))
                seconds = time.thread_time() - cpu_start
            for option, verdict in zip(searched, verdicts, strict=True):
                option.verdict, option.merit = verdict, search.merit(verdict, state.player)
            # A resignation is judged like the rest, but is never a candidate.
            options = _best_first([option for option in searched if option in options])
            if len(searched) == 1:
                # The choice is made, and a deeper search would only refine its figures.
                return options, depth, False
        return options, len(stages), False

    def _looked_ahead(self, option: Option, depth: int) -> Numbers:
        verdict = option.verdict.copy()
        if not option.final:
            search.look_ahead(
                self._evaluator, self._tree, option.board, option.turn, depth, verdict
            )
        return verdict

    def _races(self, state: State, options: list[Option]) -> list[float]:
        """The lone-fence turns that each option leaves the player."""
        slots = np.add.outer(4 * np.array(seats(state.players)[state.player]), range(4)).ravel()
        boards = np.array([option.board for option in options])
        races: list[float] = self._evaluator.lone[slots // 4, boards[:, slots]].sum(axis=1).tolist()
        return races

    def _learners_choice(
        self, state: State, options: list[Option], learner: Learner, question: Question
    ) -> int:
        """Even a learner takes a win, and sees a move that would strand them."""
        races, player = self._races(state, options), state.player
        strengths = np.array([option.verdict[STRENGTH:] for option in options])
        own, plain = strengths[:, player], np.array([plain_strength(race) for race in races])
        seen = np.where(abs(own) > DECISIVE / 2, own, plain + learner.foresight * (own - plain))
        rivals = [seat for seat in range(state.players) if seat != player and state.fences[seat]]
        # Stranding a rival is worth less than not being stranded.
        threat = np.logaddexp.reduce(np.maximum(strengths[:, rivals], -DECISIVE / 2), axis=1)
        seen += [option.haste for option in options] - learner.rivalry * threat
        seed = None if question.seed is None else [question.seed % 2**64, *question.position]
        slips = np.random.default_rng(seed).gumbel(size=len(options))
        return int(np.argmax(seen + learner.carelessness * worth_of_a_turn(min(races)) * slips))

    def luck(self, state: State) -> float:
        """What the roll added to the roller's chances, without lookahead. It averages zero."""
        board, turn, choices = board_of(state.fences), _turn(state), self._choices
        chances = []
        for die in range(1, 7):
            count = search.judge_plays(self._evaluator, board, turn, die, math.inf, choices)
            chances.append(float(choices.verdicts[:count, state.player].max()))
        return chances[state.dice[0] - 1] - sum(chances) / 6


def _turn(state: State) -> Turn:
    rules = state.rules
    return Turn(rules.players, state.player, rules.max_turns - state.turn, rules.may_pass)


def _best_first(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


def _shortlist(options: list[Option], stage: Stage, wanted: int) -> list[Option]:
    close = sum(option.score >= options[0].score - stage.margin for option in options)
    return options[: max(wanted, min(close, stage.width))]


def _candidate(state: State, option: Option) -> Candidate:
    chances = tuple(min(chance, 1.0) for chance in option.verdict[: state.players].tolist())
    return Candidate(option.notation, chances, chances[state.player])
