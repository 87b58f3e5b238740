"""A rollout: which moves it plays out, in what slices, and what it has found so far."""

import math
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from typing import Any, NamedTuple

from msgspec.structs import replace

from engine_service.jobs.contract import MAX_SEARCH_SECONDS, Failure, Trouble
from engine_service.jobs.wire import SLICE_SECONDS
from rollwright_core.analysis.fanout import (
    UnansweredError,
    Workers,
    answers_in_order,
    ask_patiently,
)
from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Graded, best_first, graded
from rollwright_core.analysis.tally import ROUND, Estimate, TrialTally
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame, Move, MoveKind, Phase
from rollwright_core.questions import Analyse, Analysis, CubeEquities, RollOut, Trials

GAME_WEIGHTS = {5: 1, 6: 3, 7: 6}
"""The levels that play rollouts, and how many games a game of each counts for."""
ROLLOUT_LEVELS = range(min(GAME_WEIGHTS), max(GAME_WEIGHTS) + 1)

DEFAULT_TRIALS = 648
MIN_TRIALS = 2
"""One trial has no standard error."""
MAX_TRIALS = 16 * 1296
MAX_GAMES = 3 * MAX_TRIALS
MAX_CLOSE_MOVES = 5

PROGRESS_SECONDS = 0.2

_UNNAMED_MOVES = 3
"""What a rollout of the close moves, or of the cube, counts as until they are known."""
_FRUITLESS_TRIES = 3
_TOO_SLOW = Failure(
    Trouble.DEADLINE_EXCEEDED,
    f"one trial takes a worker over {MAX_SEARCH_SECONDS:g} s: truncate it, or lower the level",
)


class RolloutSettings(NamedTuple):
    trials: int = DEFAULT_TRIALS
    seed: int = 0
    truncate: int = 0
    level: int = ROLLOUT_LEVELS[0]
    stop_early: bool = True


class RolledOut(NamedTuple):
    graded: Graded
    standard_error: float
    trials: int


class RolledOutCube(NamedTuple):
    equities: CubeEquities
    no_double_error: float
    double_take_error: float


class Progress(NamedTuple):
    trials: int
    candidates: list[RolledOut]
    """Best first."""
    named: list[int]
    """Where each named move is among them."""
    cube: RolledOutCube | None


class Rollout:
    """Making one checks the request. Its result does not depend on the workers that play it."""

    def __init__(
        self,
        workers: Workers,
        game: AnyGame,
        state: Any,
        named: Sequence[Move],
        settings: RolloutSettings,
    ) -> None:
        self._workers, self._game, self._state, self._settings = workers, game, state, settings
        self._position = game.pack(state)
        kinds = {move.kind for move in game.legal_moves(state)}
        if kinds & {MoveKind.ACCEPT, MoveKind.NEXT}:
            why = "the game has ended" if state.result else "a resignation waits for its answer"
            rule = "between_games" if state.result else "resignation_waits"
            raise RuleError(Reason.WRONG_PHASE, f"there is nothing to roll out: {why}", rule=rule)
        self._is_cube = bool(kinds & {MoveKind.DOUBLE, MoveKind.TAKE})
        self._named = _one_spelling_each(game, state, named)
        self._affordable = MAX_GAMES // (settings.trials * GAME_WEIGHTS[settings.level])
        moves = len(set(self._named)) if named and not self._is_cube else _UNNAMED_MOVES
        if moves > self._affordable:
            weight = GAME_WEIGHTS[settings.level]
            raise RuleError(
                Reason.TOO_LARGE,
                f"a rollout at level {settings.level} is {MAX_GAMES // weight} games at most, not "
                f"{settings.trials} trials of {moves} moves",
                limit=MAX_GAMES // weight,
                level=settings.level,
                trials=settings.trials,
                moves=moves,
            )
        self._beaver_is_two_takes = self._admitted = False

    async def run(self) -> AsyncGenerator[Progress]:
        """The figures so far, a few times a second, and last the result."""
        trials = self._settings.trials
        stop_early = self._settings.stop_early and not self._is_cube
        tally = TrialTally(await self._moves(), self._state.players, trials, stop_early)
        moves = list(tally.running)
        asked: deque[RollOut] = deque()
        told, next_report = MIN_TRIALS - 1, 0.0
        slices = self._slices(tally, asked)
        async with aclosing(answers_in_order(self._workers, slices, self._admitted)) as answers:
            async for answer in answers:
                await self._add(tally, asked.popleft(), answer)
                if tally.done == trials:
                    break
                if tally.done > told and time.monotonic() >= next_report:
                    told, next_report = tally.done, time.monotonic() + PROGRESS_SECONDS
                    yield self._progress(tally, moves)
        yield self._progress(tally, moves)

    async def _moves(self) -> list[str]:
        """What the workers play out, in the words of `RollOut.moves`."""
        if self._is_cube:
            cube = (await self._first_look(1)).cube
            if cube is None or cube.double_beaver is None:
                return ["roll", "take", "drop"]
            # So it is in money play, unless the cube is near its limit.
            twice = 2 * cube.double_take
            self._beaver_is_two_takes = math.isclose(cube.double_beaver, twice, abs_tol=1e-6)
            return ["roll", "take", "drop"] + ["beaver"] * (not self._beaver_is_two_takes)
        if self._named:
            return list(dict.fromkeys(self._named))
        best = (await self._first_look(min(MAX_CLOSE_MOVES, self._affordable))).candidates
        an_error = MEASURES[self._game.name].grades[1]
        close = sum(best[0].value - each.value < an_error for each in best)
        return [each.notation for each in best[: max(close, 2)]]

    async def _first_look(self, most: int) -> Analysis:
        question = Analyse(self._game.name, self._position, self._settings.level, most)
        (analysis,) = await ask_patiently(self._workers, [question])
        self._admitted = True
        return analysis

    def _slices(self, tally: TrialTally, asked: deque[RollOut]) -> Iterator[RollOut]:
        """Each is cut when it is wanted, by the latest estimates, and added to `asked`."""
        trials, seed, truncate, level, _ = self._settings
        first = 0
        while first < trials:
            moves = tuple(tally.running)
            one = RollOut(self._game.name, self._position, level, moves, seed, first, 1, truncate)
            groups = [moves] if self._workers.estimate(one) < SLICE_SECONDS else _apart(moves)
            seconds = self._workers.estimate(replace(one, moves=groups[0]))
            count = max(1, min(round(SLICE_SECONDS / seconds), ROUND, trials - first))
            for group in groups:
                asked.append(replace(one, moves=group, count=count))
                yield asked[-1]
            first += count

    async def _add(self, tally: TrialTally, question: RollOut, answer: Trials) -> None:
        """Count a slice's trials, asking again for any that its worker had no time for."""
        fruitless = 0
        while True:
            for move, trials in zip(question.moves, answer.by_move, strict=True):
                tally.add(move, trials)
            done = len(answer.by_move[0])
            if done == question.count:
                return
            fruitless = 0 if done else fruitless + 1
            if fruitless == _FRUITLESS_TRIES:
                raise UnansweredError(_TOO_SLOW)
            question = replace(question, first=question.first + done, count=question.count - done)
            (answer,) = await ask_patiently(self._workers, [question], admitted=True)

    def _progress(self, tally: TrialTally, moves: list[str]) -> Progress:
        estimates = {move: tally.estimate(move) for move in moves}
        cube = None
        if self._is_cube:
            cube, estimates = self._cube_decision(estimates)
        ranking = best_first(estimate.candidate for estimate in estimates.values())
        order = [candidate.notation for candidate in ranking]
        candidates = [
            RolledOut(each, estimates[move].standard_error, estimates[move].trials)
            for move, each in zip(order, graded(self._game, ranking), strict=True)
        ]
        return Progress(tally.done, candidates, [order.index(move) for move in self._named], cube)

    def _cube_decision(
        self, lines: dict[str, Estimate]
    ) -> tuple[RolledOutCube, dict[str, Estimate]]:
        """The cube's equities, and the deciding player's own moves."""
        no_double, take = lines["roll"], lines["take"]
        answers = {word: estimate for word, estimate in lines.items() if word != "roll"}
        if self._beaver_is_two_takes:
            beaver = replace(take.candidate, notation="beaver", value=2 * take.candidate.value)
            answers["beaver"] = Estimate(beaver, 2 * take.standard_error, take.trials)
        values = [estimate.candidate.value for estimate in (no_double, *answers.values())]
        cube = RolledOutCube(CubeEquities(*values), no_double.standard_error, take.standard_error)
        if self._state.phase == Phase.RESPOND:
            return cube, answers
        # The opponent answers by the means, and not with hindsight in each trial.
        worst = min(answers.values(), key=lambda estimate: estimate.candidate.value)
        double = replace(take.candidate, notation="double", value=worst.candidate.value)
        return cube, {"double": worst._replace(candidate=double), "roll": no_double}


def _apart(moves: Sequence[str]) -> list[tuple[str, ...]]:
    """One game at a time. A drop needs none, so it goes with the take."""
    return [("take", "drop") if move == "take" else (move,) for move in moves if move != "drop"]


def _one_spelling_each(game: AnyGame, state: Any, moves: Sequence[Move]) -> list[str]:
    """Each move's notation, or that of an earlier one with the same outcome."""
    spellings: dict[bytes | None, str] = {}
    return [
        spellings.setdefault(
            None if move.kind == MoveKind.ROLL else game.pack(game.apply(state, move)),
            move.notation,
        )
        for move in moves
    ]
