"""Rollouts of plays and of cube actions."""

import math
from functools import lru_cache

import numpy as np

from rollwright_core.ai.backgammon.candidates import board_for, ended, without_draws
from rollwright_core.ai.backgammon.cubeful import (
    EQUITY,
    EVALUATION_SIZE,
    Evaluation,
    decide_cube,
    turned,
)
from rollwright_core.ai.backgammon.evaluator import LOSE, WIN
from rollwright_core.ai.backgammon.lookahead import Workspace
from rollwright_core.ai.backgammon.rolls import OPENING_CHANCES, ROLL_CHANCES, roll_index
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.backgammon.stakes import cubeless_payoffs, gammon_prices, stakes_of
from rollwright_core.ai.backgammon.trial import (
    Cubes,
    Start,
    add_to_result,
    cube_index,
    new_trial_buffers,
    play_trial,
)
from rollwright_core.ai.backgammon.two_sided import is_short, solve
from rollwright_core.ai.rollouts import Integers, depths_of_play, play_slice, trial_rolls
from rollwright_core.games.backgammon.bits import Board
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import State
from rollwright_core.questions import RollOut, Trial, Trials

_ROLLS = np.array([roll_index(die, other) for die in range(1, 7) for other in range(1, 7)])
_OPENING_ROLLS = _ROLLS[OPENING_CHANCES[_ROLLS] > 0]
_DOUBLES = {"roll": 0, "take": 1, "beaver": 2}
_WORK_TO_START = 500
"""What a trial costs in Python, as `play_trial` counts work."""
_WORK_TO_SOLVE = 2000


class Rollout:
    """Plays trials from one position. Each gives the evaluation of the player on roll there.

    Only its chances and its equity at the present cube are filled in. `work` counts what the
    trials have cost, and does not depend on the processor or on what was cached.
    """

    def __init__(self, workspace: Workspace, state: State, seed: int, depths: Integers) -> None:
        self._workspace = workspace
        self._buffers = new_trial_buffers()
        self._state = state
        self._by_cube, self._cubes = _cubes_from(state)
        self._seed = seed
        self._depths = depths
        self.work = 0

    def after_play(self, board: Board, trial: int) -> Evaluation:
        """`board` is the turned one that the play leaves."""
        return self._play(Start(board, 1 - self._state.on_roll, 0, True), trial)

    def after_cube(self, action: str, trial: int) -> Evaluation:
        """`action` is `roll` for no double, or else the answer to one."""
        state = self._state
        if action == "drop":
            return ended(stakes_of(state), state.on_roll, state.on_roll, 1)
        starters = (0, 1) if state.opening else (state.on_roll,)
        starts = [Start(board_for(state, each), each, _DOUBLES[action], False) for each in starters]
        no_double = state.opening and not state.playing.rolls_afresh
        mean: Evaluation = np.mean([self._play(each, trial, no_double) for each in starts], axis=0)
        return mean

    def _play(self, start: Start, trial: int, opening_roll: bool = False) -> Evaluation:
        cubes, result = self._cubes, np.zeros(EVALUATION_SIZE)
        rolls = _ROLLS[trial_rolls(self._seed, trial, len(_ROLLS), len(self._depths))]
        at, player = cube_index(start.doubles, 1 - start.player), start.player
        if opening_roll:
            rolls[0] = _OPENING_ROLLS[trial_rolls(self._seed, trial, len(_OPENING_ROLLS), 1)[0]]
            # A trial takes the first roll's luck against the average of all the rolls.
            search = Search(self._workspace, stakes_of(self._by_cube[at]), math.inf)
            shift = (OPENING_CHANCES - ROLL_CHANCES) @ search.each_roll(start.board, player)
            add_to_result(result, 1.0, shift, player, 1.0)
        evaluation = self._exact(at, player, start.board, start.may_double)
        if evaluation is None:
            work, at, player = play_trial(
                self._workspace, self._buffers, cubes, start, rolls, self._depths, result
            )
            board, evaluation = self._buffers.board[0], self._buffers.evaluation[0]
            if is_short(board) and (exact := self._exact(at, player, board, True)) is not None:
                work, evaluation = work + _WORK_TO_SOLVE, exact
            self.work += work
        self.work += _WORK_TO_START
        add_to_result(result, 1.0, evaluation, player, cubes.scales[at])
        result[EQUITY] += cubes.offsets[at]
        return turned(result) if self._state.on_roll else result

    def _exact(self, at: int, player: int, board: Board, may_double: bool) -> Evaluation | None:
        """The player's evaluation by the two-sided table, if it has the position."""
        state = self._by_cube[at]
        if (evaluation := _solved(state, player, board.tobytes())) is not None and may_double:
            decide_cube(stakes_of(state), player, evaluation := evaluation.copy())
        return evaluation


@lru_cache(maxsize=4096)
def _solved(state: State, player: int, board: bytes) -> Evaluation | None:
    """Kept from one slice of a rollout to the next, since a table can cost more than a slice."""
    solved = solve(stakes_of(state), player, np.frombuffer(board, np.uint8).copy())
    return solved.before_roll if solved else None


def roll_out(workspace: Workspace, question: RollOut, deadline: float) -> Trials:
    state = GAME.unpack(question.position)
    rollout = Rollout(workspace, state, question.seed, depths_of_play(question))
    boards = {
        move: board_for(GAME.apply(state, GAME.parse_move(state, move)), 1 - state.on_roll)
        for move in question.moves
        if state.dice
    }

    payoffs = cubeless_payoffs(state)[state.on_roll]

    def play(move: str, trial: int) -> Trial:
        if state.dice:
            result = rollout.after_play(boards[move], trial)
        else:
            result = rollout.after_cube(move, trial)
        # Each player's wins, gammons and backgammons, where the larger count among the smaller.
        outcomes = without_draws(state, result)[0][:EQUITY]
        sides = np.array([outcomes[:LOSE:-1], outcomes[:WIN]]).cumsum(axis=1)[:, ::-1]
        chances = (sides[::-1] if state.on_roll else sides).T.tolist()
        sign = -1 if state.doubled else 1
        equity, cubeless = sign * result[EQUITY], sign * payoffs @ result[:EQUITY]
        wins, gammons, backgammons = map(tuple, chances)
        return Trial(float(equity), wins, gammons, backgammons, float(cubeless))

    return play_slice(question, deadline, play)


def _cubes_from(state: State) -> tuple[list[State], Cubes]:
    """The state with every cube that it can come to, and what the kernels need of each."""
    states, scales, offsets = [state], [1.0], [0.0]
    while (last := stakes_of(states[-1])).may_double[:, 0].any():
        win, loss = last.payoffs[0, 1, WIN], last.payoffs[0, 1, LOSE]
        offsets += 2 * [offsets[-1] + scales[-1] * (win + loss) / 2]
        scales += 2 * [scales[-1] * (win - loss) / 2]
        state = state._replace(cube_value=2 * state.cube_value)
        states += [state._replace(cube_owner=owner) for owner in (0, 1)]
    stakes, prices = map(stakes_of, states), [*map(gammon_prices, states)]
    columns = (np.array(column) for column in (*zip(*stakes, strict=True), scales, offsets))
    return states, Cubes._make([*columns, np.array(prices, np.uint8)])
