"""The AI in a program's own process. It is asked the same questions as a server's workers."""

import math
import random
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import index
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any

from rollwright_core import questions
from rollwright_core.ai.player import answer, new_player, players_of
from rollwright_core.analysis import position, review, rollout
from rollwright_core.analysis.choice import choice_question, strengths_of
from rollwright_core.analysis.grades import Graded, graded, proper_action
from rollwright_core.analysis.summary import Summary
from rollwright_core.analysis.tally import ROUND
from rollwright_core.coach.puzzles import find_puzzle
from rollwright_core.coach.reasons import explained, explained_finding, position_class
from rollwright_core.games.protocol import Move
from rollwright_core.library.game import Game, table_of
from rollwright_core.library.record import Record
from rollwright_core.library.results import (
    Analysis,
    Candidate,
    Choice,
    Cube,
    Puzzle,
    Review,
    Rollout,
    RollToCome,
    Verdict,
)
from rollwright_core.table.dice import CALLER_DICE
from rollwright_core.table.table import Table, require_in_play


class Engine:
    """The AI for every game. Each game's is loaded, and the first time compiled, when first asked.

    It works on the caller's thread. Threads may share one, and then take turns. To use more
    cores, use processes: a pickled engine holds only the paths of its weights. Do not fork while
    another thread is in a call. An argument left as None has the API's default.
    """

    def __init__(self, weights: Iterable[str | PathLike[str]] = ()) -> None:
        """Each of `weights` takes the place of the shipped file of its game."""
        files = [weights] if isinstance(weights, str | PathLike) else weights
        self._weights = [Path(file).absolute() for file in files]
        self._players = players_of(self._weights)
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._weights,)

    def choose(
        self,
        game: Game,
        level: int | None = None,
        *,
        pr: float | None = None,
        may_resign: bool = False,
        max_candidates: int | None = None,
        seed: int | None = None,
        seconds: float = math.inf,
    ) -> Choice:
        """The move of a level from 1 to 8, or of a person of this `pr`.

        Once `seconds` have passed, it is the best so far.
        """
        table = table_of(game)
        question = choice_question(table, level, max_candidates, seed, pr, may_resign)
        choice = self._ask(question, seconds)
        candidates = _candidates(table, graded(table.game, choice.candidates))
        cube = _cube(choice.cube)
        return Choice(candidates[0].move, candidates, cube, choice.depth, choice.cut_short)

    def pr_range(self, game: Game) -> tuple[float, float]:
        """The least and the most `pr` that `choose` takes in this game."""
        table = table_of(game)
        return strengths_of(table.game).range_at(table.state)[:2]

    def analyse(
        self,
        game: Game,
        level: int | None = None,
        *,
        moves: Sequence[Move | str] = (),
        max_candidates: int | None = None,
        include_rolls: bool = False,
        explain: bool = False,
    ) -> Analysis:
        """Rank the best moves, and `moves` with them, at a level from 5 to 8."""
        table = table_of(game)
        question = position.position_question(
            table, level, max_candidates, _notations(moves), explain
        )
        analysis = self._ask(question)
        ranking, named = position.ranked(table.game, analysis)
        if explain:
            ranking = [*explained(table.game, table.state, analysis, ranking)]
        candidates = _with_facts(table, ranking)
        rolls = []
        for roll in position.rolls_to_come(table, candidates[0].move) if include_rolls else ():
            (best,) = self.analyse(Game(roll.table), level, max_candidates=1).candidates
            rolls.append(RollToCome(roll.dice, roll.probability, best))
        return Analysis(candidates, [candidates[at] for at in named], _cube(analysis.cube), rolls)

    def roll_out(
        self,
        game: Game,
        level: int | None = None,
        *,
        moves: Sequence[Move | str] = (),
        trials: int | None = None,
        seed: int | None = None,
        truncate_turns: int | None = None,
        no_early_stop: bool = False,
    ) -> Rollout:
        """Play out `moves`, or else the close moves or the cube, at a level from 5 to 7."""
        table = table_of(game)
        named = position.named_moves(table, _notations(moves))
        settings = rollout.settings_of(
            table.game, level, trials, seed, truncate_turns, no_early_stop
        )
        work = rollout.Rollout(table.game, table.state, named, settings)
        look = work.first_look()
        work.begin(self._ask(look) if look else None)
        for first in range(0, settings.trials, ROUND):
            question = work.slice(first)
            work.add(question, self._ask(question))
        done, rolled_out, places, cube = work.progress()
        candidates = _with_facts(table, rolled_out)
        named_candidates = [candidates[at] for at in places]
        return Rollout(candidates, named_candidates, cube and _cube(*cube), done, settings.seed)

    def review(self, record: Record, level: int | None = None, *, explain: bool = False) -> Review:
        """Judge every decision of a record, at a level from 5 to 8."""
        if not isinstance(record, Record):
            raise TypeError("a review is of a Record: make one with record_game or read_record")
        checked, level = record._record, position.judging_level(level)
        rules, summary, verdicts = checked.game, Summary(checked), []
        for decision in review.decisions_of(checked):
            analysis = self._ask(review.review_question(rules, decision, level, explain))
            finding = review.finding_at(rules, decision, analysis)
            if explain:
                finding = explained_finding(rules, finding)
            summary.add(finding)
            if verdict := finding.verdict:
                table = Table(rules, decision.state, CALLER_DICE)
                played, best = _candidates(table, [verdict.played, verdict.best])
                verdicts.append(
                    Verdict(
                        decision.game_index,
                        decision.turn_index,
                        Game(table),
                        verdict.player,
                        played=played,
                        best=best,
                        cube=_cube(analysis.cube),
                        cube_mistake=verdict.cube_mistake,
                        luck=analysis.luck[verdict.player] if analysis.luck else None,
                        match_chances_lost=summary.match_chances_lost(finding),
                        counted=verdict.counted,
                        position_class=position_class(rules, decision.state),
                    )
                )
        return Review(verdicts, summary.players)

    def puzzle(
        self, start: Game, difficulty: int | None = None, *, seed: int | None = None
    ) -> Puzzle:
        """A roll with one clearly best play, from self-play that begins at `start`."""
        table = table_of(start)
        require_in_play(table)
        seed = random.getrandbits(31) if seed is None else index(seed)
        search = find_puzzle(table.game, table.state, seed, difficulty)
        asked = next(search)
        try:
            while True:
                asked = search.send([self._ask(question) for question in asked])
        except StopIteration as end:
            table, ranking = end.value
        return Puzzle(Game(table), _with_facts(table, ranking), seed)

    def _ask(
        self, question: questions.Question[questions.A], seconds: float = math.inf
    ) -> questions.A:
        # A player searches in a workspace of its own, which holds one question at a time.
        with self._lock:
            if question.game not in self._players:
                self._players[question.game] = new_player(question.game)
            return answer(self._players[question.game], question, time.monotonic() + seconds)


def _notations(moves: Sequence[Move | str]) -> list[str]:
    if isinstance(moves, str):
        return [moves]
    return [move if isinstance(move, str) else move.notation for move in moves]


def _as_listed(table: Table, notations: Sequence[str]) -> list[Move]:
    """A play that is parsed may have its steps in another order, and so equal no legal move."""
    moves: list[Move] = [table.game.parse_move(table.state, each) for each in notations]
    listed = table.game.legal_moves(table.state)
    if all(move in listed for move in moves):
        return moves
    # Writing them all out costs as much as a level 5 choice, so it is the last resort.
    written = {move.notation: move for move in listed}
    return list(map(written.get, notations, moves))


def _candidates(table: Table, ranking: Sequence[Graded]) -> list[Candidate]:
    moves = _as_listed(table, [each.candidate.notation for each in ranking])
    return list(map(_candidate, moves, ranking))


def _candidate(move: Move, graded: Graded) -> Candidate:
    judged = graded.candidate
    return Candidate(
        move,
        judged.value,
        graded.loss,
        graded.grade,
        judged.win_probabilities,
        judged.gammon_probabilities,
        judged.backgammon_probabilities,
        judged.cubeless_equity,
        judged.depth,
        graded.reasons,
        standard_error=graded.standard_error,
        trials=graded.trials,
    )


def _with_facts(table: Table, ranking: Sequence[Graded]) -> list[Candidate]:
    return [
        replace(each, facts=position.play_facts(table.game, table.state, each.move))
        for each in _candidates(table, ranking)
    ]


def _cube(cube: questions.CubeEquities | None, *errors: float) -> Cube | None:
    if cube is None:
        return None
    equities = (cube.no_double, cube.double_take, cube.double_pass, cube.double_beaver)
    return Cube(proper_action(cube), *equities, *errors)
