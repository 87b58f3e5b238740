"""Puts questions to the backgammon AI, in this process."""

import math
from functools import cache

from rollwright_core.ai.backgammon.match_equity import match_equities
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES
from rollwright_core.games.backgammon import cube
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import Analyse, Choose

START = {24: 2, 13: 5, 8: 3, 6: 5}

ROLLS = [(tuple(dice), chance) for dice, chance in zip(DICE.tolist(), ROLL_CHANCES, strict=True)]

shared_player = cache(Player)


def position(mover=START, opponent=START, dice=(), **options):
    """Player 0 is on roll. Checkers that are left out have been borne off."""
    sides = tuple(tuple(side.get(p, 0) for p in range(BAR + 1)) for side in (mover, opponent))
    state = GAME.new(Options(board=sides, **options), first_player=0)._replace(first_roll=False)
    return GAME.roll(state, dice) if dice else state


def after(state, *moves, player=None):
    for move in moves:
        state = GAME.apply(state, GAME.parse_move(state, move, player))
    return state


def ask(state, level=7, deadline=math.inf, **question):
    return shared_player().choose(Choose(GAME.name, GAME.pack(state), level, **question), deadline)


def analysis(state, *moves, level=7):
    question = Analyse(GAME.name, GAME.pack(state), level, moves=moves, luck=True)
    return shared_player().analyse(question, math.inf)


def choice(state, level=7, **question):
    return ask(state, level, **question).candidates[0].notation


def _over_rolls(state, value):
    """Player 0's `value`, over every roll and the roller's best play of it."""
    best = min if state.on_roll else max
    return sum(
        chance
        * best(
            value(GAME.apply(rolled, move)._replace(turn=0)) for move in GAME.legal_moves(rolled)
        )
        for dice, chance in ROLLS
        for rolled in [GAME.roll(state, dice)]
    )


@cache
def exact_win(state):
    """Player 0's chance, by trying everything."""
    return float(state.result.winner == 0) if state.result else _over_rolls(state, exact_win)


def exact_equity(state, unit=None):
    """Player 0's, if the roller does not double just now, per unit of the cube in `unit`."""
    win, loss = (_worth(unit or state, winner) for winner in (0, 1))
    return 2 * (_undoubled(state) - loss) / (win - loss) - 1


def _worth(state, winner):
    """Of a single game to player 0: in points, or in a match, in chances."""
    if not state.rules.match_length:
        return state.cube_value * (1 - 2 * winner)
    scores = state.scores_before if state.result else state.scores
    away = [state.rules.match_length - score for score in scores]
    away[winner] = max(away[winner] - state.cube_value, 0)
    return match_equities(state.rules)[0, away[0], away[1]]


@cache
def _undoubled(state):
    return _over_rolls(state, _with_the_cube)


def _with_the_cube(state):
    if state.result:
        return _worth(state, state.result.winner)
    if not cube.may_double(state):
        return _undoubled(state)
    best, answer = (min, max) if state.on_roll else (max, min)
    doubled = answer(_undoubled(cube.taken(state)), _worth(state, state.on_roll))
    return best(_undoubled(state), doubled)
