"""Searches the moves at the root ever deeper, for as long as the choice is close and matters."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem import search
from rollwright_core.ai.tandem.chances import DRAW, Numbers
from rollwright_core.ai.tandem.choices import Turn, make_play, merit
from rollwright_core.ai.tandem.evaluator import PASS, Evaluator
from rollwright_core.ai.tandem.levels import FILTERS, MAX_PLAYS_JUDGED
from rollwright_core.ai.tandem.replies import start_from
from rollwright_core.ai.tandem.rollout import turn_of
from rollwright_core.games.tandem.board import board_of
from rollwright_core.games.tandem.game import play_move
from rollwright_core.games.tandem.kernels import SLOTS, Board
from rollwright_core.games.tandem.state import State
from rollwright_core.questions import Analyse, Choose

_COLOURS = np.arange(SLOTS) >> 2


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
    exact: Numbers | None = None
    """Its deepest evaluation that tried every roll."""

    @property
    def score(self) -> float:
        return self.merit + self.haste

    def notation(self, state: State) -> str:
        if self.play is None:
            return "roll"
        return "pass" if self.play == PASS else play_move(state, self.play).notation


class Search:
    """Not for two threads at once."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, self._tree = evaluator, search.new_tree()
        # No first question may have to wait for this to compile, and few would reach it.
        nothing, turn = np.zeros((0, 0), np.int64), Turn(2, 0, 0, False)
        search.follow_lines(
            evaluator, self._tree, self._tree.board, turn, nothing, np.zeros((0, 0))
        )

    def start_from(self, state: State) -> None:
        start_from(self._tree.ranking, board_of(state.fences))

    def deepen(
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
        self.start_from(state)
        error, depth = self._usual_error(state), 0
        # Both are for one position searched, as measured in the last search.
        seconds = judged = 0.0
        for move_filter in filters:
            least = options[0].score - move_filter.margin * error
            close = min(move_filter.width, sum(option.score >= least for option in options))
            chance = options[0].evaluation[state.player]
            if move_filter.lines and (
                close < 2 or chance * (1 - chance) * error < move_filter.stake
            ):
                break
            kept = options[: max(question.max_candidates, close)]
            kept += [option for option in dict.fromkeys(named) if option not in kept]
            further = move_filter.depth(state.players)
            positions = _positions_in(move_filter.lines, further)
            if judged * positions * len(kept) > MAX_PLAYS_JUDGED:
                break
            results = []
            for option in kept:
                # A search cannot be stopped midway, so none starts that would end too late.
                start, cpu_start = time.monotonic(), time.thread_time()
                if start + seconds * positions >= deadline:
                    return options, depth, True
                if move_filter.lines:
                    results.append(self._sample(state, option, move_filter.lines, further))
                else:
                    results.append(self.look_ahead(state, option, further))
                seconds = (time.thread_time() - cpu_start) / positions
            judged, depth = max(count for _, count in results) / positions, further
            for option, (evaluation, _) in zip(kept, results, strict=True):
                option.evaluation, option.merit = evaluation, merit(evaluation, state.player)
                option.depth = depth
                if not move_filter.lines:
                    option.exact = evaluation
            options = best_first(kept)
            if len(kept) == 1:
                # The choice is made, and a deeper search would only refine its figures.
                break
        return options, depth, False

    def look_ahead(self, state: State, option: Option, depth: int) -> tuple[Numbers, int]:
        """Its evaluation over every roll, and how many plays that judged. `start_from` first."""
        evaluation = option.evaluation.copy()
        if option.final:
            return evaluation, 0
        board, turn = self._after(state, option)
        judged = search.look_ahead(self._evaluator, self._tree, board, turn, depth, evaluation)
        return evaluation, judged

    def _sample(self, state: State, option: Option, lines: int, depth: int) -> tuple[Numbers, int]:
        """Its exact evaluation with what later turns correct, and how many plays that judged."""
        assert option.exact is not None
        evaluation = option.exact.copy()
        if option.final:
            return evaluation, 0
        board, turn = self._after(state, option)
        corrections, rolls = np.zeros((depth, DRAW + 1)), balanced_rolls(lines, depth)
        judged = search.follow_lines(self._evaluator, self._tree, board, turn, rolls, corrections)
        # Each later turn has less to correct and more noise, so its mean is shrunk further.
        # With more seats the lines of two moves part more slowly, and their noise is less.
        later = np.maximum(np.arange(depth) + 1 - search.MAX_DEPTH, 0)
        shares = 1 / (lines + 6 * later / state.players**2)
        chances = evaluation[: DRAW + 1]
        # A sample can overshoot a small chance.
        chances[:] = np.maximum(chances + shares @ corrections, chances / 4)
        chances /= chances.sum()
        return evaluation, judged

    def _after(self, state: State, option: Option) -> tuple[Board, Turn]:
        board, turn = self._tree.ranking.board.copy(), turn_of(state)
        if option.play is None:
            return board, turn
        make_play(board, option.play)
        return board, search.next_turn(board, turn)

    def _usual_error(self, state: State) -> float:
        """How far a turn of lookahead shifts one move against another, in log-odds, as measured."""
        turns = self._evaluator.lone[_COLOURS, self._tree.ranking.board[:SLOTS]]
        races = turns.reshape(-1, 2 if state.players == 2 else 4, 4).sum(axis=(0, 2))
        return 2.6 / state.players / (float(races[races > 0].min()) + 4)


def best_first(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)


@cache
def balanced_rolls(lines: int, depth: int) -> NDArray[np.int64]:
    """In each six lines, every turn has every roll; in each 36, the first two have every pair."""
    blocks = np.broadcast_to(np.arange(6)[:, None], (lines // 6, 6, depth))
    rolls = np.random.default_rng(0).permuted(blocks, axis=1).reshape(lines, depth)
    line = np.arange(lines)
    rolls[:, 0], rolls[:, 1] = line % 6, (line + 3 + 5 * (line // 6)) % 6
    return np.ascontiguousarray(rolls)


def _positions_in(lines: int, depth: int) -> int:
    """About how many have all their rolls played, in the search of one move."""
    return lines * (depth - search.MAX_DEPTH + 1) if lines else int(6**depth // 5)
