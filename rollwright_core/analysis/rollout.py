"""A rollout: which moves it plays out, and what it has found so far."""

import math
import secrets
from collections.abc import Sequence
from operator import index
from typing import Any, NamedTuple

from msgspec.structs import replace

from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Graded, best_first, grade_shown, graded
from rollwright_core.analysis.tally import ROUND, Estimate, TrialTally, gap_bounds
from rollwright_core.bounds import at_least, at_most, within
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

_UNNAMED_MOVES = 3
"""What a rollout of the close moves, or of the cube, counts as until they are known."""


class RolloutSettings(NamedTuple):
    trials: int = DEFAULT_TRIALS
    seed: int = 0
    truncate: int = 0
    level: int = ROLLOUT_LEVELS[0]
    stop_early: bool = True


def settings_of(
    game: AnyGame,
    level: int | None,
    trials: int | None,
    seed: int | None,
    truncate: int | None,
    no_early_stop: bool,
) -> RolloutSettings:
    """Check what a caller gave, and fill in the rest."""
    level = within("level", level, ROLLOUT_LEVELS, ROLLOUT_LEVELS[0])
    trials = at_least("trials", trials, MIN_TRIALS, DEFAULT_TRIALS)
    sentence = "a rollout is {} trials at most, not {}"
    at_most(trials, MAX_TRIALS, sentence, field="trials", count=trials)
    truncate = at_least("truncate_turns", truncate, 0, MEASURES[game.name].truncate_turns)
    seed = secrets.randbits(31) if seed is None else index(seed)
    return RolloutSettings(trials, seed, truncate, level, not no_early_stop)


class RolledOutCube(NamedTuple):
    equities: CubeEquities
    no_double_error: float
    double_take_error: float


class Progress(NamedTuple):
    trials: int
    candidates: list[Graded]
    """Best first."""
    named: list[int]
    """Where each named move is among them."""
    cube: RolledOutCube | None


class Rollout:
    """Making one checks the request. Its result does not depend on how its trials are sliced.

    Give `begin` the answer to `first_look`, and then `add` the answer to each `slice` in turn.
    """

    def __init__(
        self, game: AnyGame, state: Any, named: Sequence[Move], settings: RolloutSettings
    ) -> None:
        self._game, self._state, self.settings = game, state, settings
        self._position = game.pack(state)
        kinds = {move.kind for move in game.legal_moves(state)}
        if kinds & {MoveKind.ACCEPT, MoveKind.NEXT}:
            why = "the game has ended" if state.result else "a resignation waits for its answer"
            rule = "between_games" if state.result else "resignation_waits"
            raise RuleError(Reason.WRONG_PHASE, f"there is nothing to roll out: {why}", rule=rule)
        self._is_cube = bool(kinds & {MoveKind.DOUBLE, MoveKind.TAKE})
        self._named = _one_spelling_each(game, state, named)
        trials, level = settings.trials, settings.level
        most = MAX_GAMES // GAME_WEIGHTS[level]
        moves = len(set(self._named)) if named and not self._is_cube else _UNNAMED_MOVES
        asked = f"{trials} trials of {moves} moves"
        why = f"a rollout at level {level} is {{}} games at most, not {asked}"
        at_most(trials * moves, most, why, level=level, trials=trials, moves=moves)
        self._affordable = most // trials
        self._beaver_is_two_takes = False

    def first_look(self) -> Analyse | None:
        """What shows which moves to play out, unless the caller has named them."""
        if self._named and not self._is_cube:
            return None
        most = 1 if self._is_cube else min(MAX_CLOSE_MOVES, self._affordable)
        return Analyse(self._game.name, self._position, self.settings.level, most)

    def begin(self, first_look: Analysis | None) -> None:
        self._moves = self._moves_after(first_look) if first_look else [*dict.fromkeys(self._named)]
        stop_early = self.settings.stop_early and not self._is_cube
        self._tally = TrialTally(self._moves, self._state.players, self.settings.trials, stop_early)

    @property
    def done(self) -> int:
        """How many trials have been counted."""
        return self._tally.done

    def slice(self, first: int, count: int = ROUND) -> RollOut:
        """Trials of the moves that are still running: a round at most, since some may then stop."""
        trials, seed, truncate, level, _ = self.settings
        moves, count = tuple(self._tally.running), min(count, ROUND, trials - first)
        name, seed = self._game.name, seed % 2**63
        return RollOut(name, self._position, level, moves, seed, first, count, truncate)

    def add(self, question: RollOut, answer: Trials) -> None:
        for move, trials in zip(question.moves, answer.by_move, strict=True):
            self._tally.add(move, trials)

    def progress(self) -> Progress:
        """The figures so far. They need `MIN_TRIALS`."""
        estimates = {move: self._tally.estimate(move) for move in self._moves}
        cube = None
        if self._is_cube:
            cube, estimates = self._cube_decision(estimates)
        ranking = best_first(estimate.candidate for estimate in estimates.values())
        order = [candidate.notation for candidate in ranking]
        candidates = []
        for move, each in zip(order, graded(self._game, ranking), strict=True):
            estimate = estimates[move]
            error, trials = estimate.standard_error, estimate.trials
            if move != order[0]:
                least, most = gap_bounds(estimates[order[0]], estimate)
                each = each._replace(grade=grade_shown(self._game, min(least, each.loss), most))
            candidates.append(each._replace(standard_error=error, trials=trials))
        return Progress(self.done, candidates, [order.index(move) for move in self._named], cube)

    def _moves_after(self, first_look: Analysis) -> list[str]:
        """What is played out, in the words of `RollOut.moves`."""
        if self._is_cube:
            cube = first_look.cube
            if cube is None or cube.double_beaver is None:
                return ["roll", "take", "drop"]
            # So it is in money play, unless the cube is near its limit.
            twice = 2 * cube.double_take
            self._beaver_is_two_takes = math.isclose(cube.double_beaver, twice, abs_tol=1e-6)
            return ["roll", "take", "drop"] + ["beaver"] * (not self._beaver_is_two_takes)
        best = first_look.candidates
        an_error = MEASURES[self._game.name].grades[1]
        close = sum(best[0].value - each.value < an_error for each in best)
        return [each.notation for each in best[: max(close, 2)]]

    def _cube_decision(
        self, lines: dict[str, Estimate]
    ) -> tuple[RolledOutCube, dict[str, Estimate]]:
        """The cube's equities, and the deciding player's own moves."""
        no_double, take = lines["roll"], lines["take"]
        answers = {word: estimate for word, estimate in lines.items() if word != "roll"}
        if self._beaver_is_two_takes:
            beaver = replace(take.candidate, notation="beaver", value=2 * take.candidate.value)
            answers["beaver"] = Estimate(beaver, 2 * take.values)
        values = [estimate.candidate.value for estimate in (no_double, *answers.values())]
        cube = RolledOutCube(CubeEquities(*values), no_double.standard_error, take.standard_error)
        if self._state.phase == Phase.RESPOND:
            return cube, answers
        # The opponent answers by the means, and not with hindsight in each trial.
        worst = min(answers.values(), key=lambda estimate: estimate.candidate.value)
        double = replace(take.candidate, notation="double", value=worst.candidate.value)
        return cube, {"double": worst._replace(candidate=double), "roll": no_double}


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
