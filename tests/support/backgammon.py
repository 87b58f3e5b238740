"""Backgammon positions written out, and a slow, obvious statement of checker play."""

import pytest
from hypothesis import strategies as st

from rollwright_core.games.backgammon.game import Backgammon
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Options
from rollwright_core.games.errors import RuleError

RULES = Backgammon()
START = {24: 2, 13: 5, 8: 3, 6: 5}


def side(checkers):
    return tuple(checkers.get(point, 0) for point in range(BAR + 1))


def position(mover=START, opponent=START, dice=(), **options):
    """Player 0 is on roll, past the opening. Each side is in its own numbering."""
    game = RULES.new(Options(board=(side(mover), side(opponent)), **options), first_player=0)
    game = game._replace(first_roll=False)
    return RULES.roll(game, dice) if dice else game


def notations(game):
    return [move.notation for move in RULES.legal_moves(game)]


def after(game, *moves):
    """Each move is notation, a roll, or a player and their notation."""
    for move in moves:
        if isinstance(move, str):
            game = RULES.apply(game, RULES.parse_move(game, move))
        elif isinstance(move[1], str):
            game = RULES.apply(game, RULES.parse_move(game, move[1], move[0]))
        else:
            game = RULES.roll(game, move)
    return game


def checkers(game, player):
    return {point: count for point, count in enumerate(game.sides[player]) if count and point}


def refusal(attempt, *arguments):
    """The reason's name and the sentence, as in `BLOCKED: 13/8 is blocked`."""
    with pytest.raises(RuleError) as caught:
        attempt(*arguments)
    return f"{caught.value.reason.name}: {caught.value}"


def slow_step(mover, opponent, start, die):
    """The sides after one step, or None if it is illegal."""
    end = start - die
    occupied = [point for point in range(1, BAR + 1) if mover[point]]
    if start not in occupied or (BAR in occupied and start != BAR):
        return None
    if end > OFF and opponent[BAR - end] > 1:
        return None
    if end <= OFF and (max(occupied) > 6 or (end < OFF and start != max(occupied))):
        return None
    mover, opponent = list(mover), list(opponent)
    mover[start] -= 1
    mover[max(end, OFF)] += 1
    if end > OFF and opponent[BAR - end]:
        opponent[BAR - end] = 0
        opponent[BAR] += 1
    return bytes(mover), bytes(opponent)


def slow_plays(game):
    """Every legal order of (start, die) steps, and the (mover, opponent) that it leaves."""

    def extend(steps, sides, dice):
        ways = {}
        for index, die in enumerate(dice):
            for start in range(1, BAR + 1):
                if die not in dice[:index] and (moved := slow_step(*sides, start, die)):
                    ways |= extend((*steps, (start, die)), moved, dice[:index] + dice[index + 1 :])
        return ways or {steps: sides}

    dice = game.dice * 2 if game.dice[0] == game.dice[1] else game.dice
    ways = extend((), (game.sides[game.on_roll], game.sides[1 - game.on_roll]), dice)
    most = max(map(len, ways))
    larger = max((steps[0][1] for steps in ways if steps), default=0)
    return {
        steps: sides
        for steps, sides in ways.items()
        if (len(steps) == most or not any(sides[0][1:])) and (most != 1 or steps[0][1] == larger)
    }


@st.composite
def rolled_positions(draw):
    """Crowded and sparse boards, with the bar and bearing off well represented."""
    rng = draw(st.randoms(use_true_random=True))
    mover, opponent = {}, {}
    for own, other in (mover, opponent), (opponent, mover):
        reach = rng.choice([6, 7, 12, 24, 25, 25] if own is mover else [24, 25])
        free = [point for point in range(1, reach + 1) if BAR - point not in other] or [BAR]
        if own is opponent and rng.random() < 0.5:
            free = [point for point in free if point <= 7 or point >= 18]
        points = rng.sample(free, min(len(free), rng.choice([1, 2, 4, 7, 9])))
        for _ in range(rng.choice([1, 2, 3, 8, 15, 15])):
            point = rng.choice(points)
            own[point] = own.get(point, 0) + 1
    return position(mover, opponent, (rng.randint(1, 6), rng.randint(1, 6)))
