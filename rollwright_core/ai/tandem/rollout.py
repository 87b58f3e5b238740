"""Rollouts of plays, and of a position before the roll."""

import numpy as np

from rollwright_core.ai.rollouts import depths_of_play, play_slice, trial_rolls
from rollwright_core.ai.tandem.chances import DRAW, Numbers
from rollwright_core.ai.tandem.choices import Turn
from rollwright_core.ai.tandem.evaluator import Evaluator
from rollwright_core.ai.tandem.trial import new_trial_buffers, play_trial
from rollwright_core.games.tandem.board import board_of
from rollwright_core.games.tandem.game import GAME
from rollwright_core.games.tandem.state import State
from rollwright_core.questions import RollOut, Trial, Trials


def turn_of(state: State) -> Turn:
    rules = state.rules
    return Turn(rules.players, state.player, rules.max_turns - state.turn, rules.may_pass)


def possible_starts(state: State) -> list[State]:
    """Before the roll for the start, each seat is as likely to win it."""
    if not state.opening:
        return [state]
    seated = (seat for seat in range(state.players) if state.fences[seat])
    return [state._replace(player=seat, opening=False) for seat in seated]


def roll_out(evaluator: Evaluator, question: RollOut, deadline: float) -> Trials:
    state = GAME.unpack(question.position)
    buffers, depths = new_trial_buffers(), depths_of_play(question)
    starts = {
        move: [GAME.apply(state, GAME.parse_move(state, move))]
        if state.dice
        else possible_starts(state)
        for move in question.moves
    }

    def play_from(start: State, trial: int) -> Numbers:
        result = np.zeros(DRAW)
        if not start.result:
            board, rolls = board_of(start.fences), trial_rolls(question.seed, trial, 6, len(depths))
            play_trial(evaluator, buffers, board, turn_of(start), start.turn, rolls, depths, result)
        elif start.result.winner is not None:
            result[start.result.winner] = 1
        return result[: state.players]

    def play(move: str, trial: int) -> Trial:
        results = [play_from(start, trial) for start in starts[move]]
        chances = tuple(np.mean(results, axis=0).tolist())
        return Trial(chances[state.player], chances)

    return play_slice(question, deadline, play)
