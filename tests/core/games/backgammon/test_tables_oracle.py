"""The kernels and rules of Plakoto, Fevga and Long Nardi against a plain implementation."""

import random
from importlib import import_module

import numpy as np
import pytest

from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.plakoto import DRAWN
from rollwright_core.games.backgammon.plays import unpacked
from rollwright_core.games.backgammon.points import PINNED
from rollwright_core.games.backgammon.state import Move, Rules, State, Step, Variant
from rollwright_core.games.backgammon.step_graph import step_graph
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import MoveKind
from tests.support import tables
from tests.support.backgammon import RULES


def sides(game, piles):
    return tables.side(piles, PINNED), tables.side(tables.turned(game, piles), PINNED)


def laid_out(game, piles):
    return board_of(*sides(game, piles))


def paths(steps, nodes, node=0):
    following = [
        ((steps[step].start, steps[step].die), *rest)
        for step, next_node in zip(*nodes[node], strict=True)
        for rest in paths(steps, nodes, next_node)
    ]
    return following or [()]


def check(game, piles, dice, legal):
    state = State(Rules(Variant[game], gammons=True), sides(game, piles), 0, dice)
    luck = random.Random(repr((piles, dice)))
    check_kernels(game, piles, dice, legal, state)
    check_listed_plays(game, legal, state, luck)
    check_any_steps(game, legal, state, luck)
    stepped = set(paths(*step_graph(state)))
    if any(tables.points_of(board, "x") for board in legal.values()):
        assert stepped == set(legal), (piles, dice)
    else:  # The graph need not offer every way to bear off the last checker.
        assert stepped <= set(legal), (piles, dice)


def check_listed_plays(game, legal, state, luck):
    boards = {sides(game, board): board for board in set(legal.values())}
    moves = RULES.legal_moves(state)
    assert len(moves) == len(boards)
    for move in luck.sample(moves, min(len(moves), 12)):
        after = RULES.apply(state, RULES.parse_move(state, move.notation))
        assert after == RULES.apply(state, move)
        points = after.result and after.result.points
        assert points == tables.result(game, boards[after.sides])


def check_any_steps(game, legal, state, luck):
    """Steps are accepted exactly if some order of them is legal, and refused with a reason."""
    allowed = {tuple(sorted(made)) for made in legal}
    for _ in range(12):
        made, dice = [], list(state.dice) * (1 + (state.dice[0] == state.dice[1]))
        held = [point for point in range(1, 25) if state.sides[0][point]]
        for die in luck.sample(dice, luck.choice([len(dice)] * 3 + [1])):
            made.append((luck.choice(held), die))
            held.append(max(made[-1][0] - die, 1))
        steps = tuple(Step(start, max(start - die, 0), die, False) for start, die in made)
        try:
            move = RULES.check_move(state, Move(MoveKind.PLAY, 0, steps=steps))
        except RuleError as error:
            assert tuple(sorted(made)) not in allowed, (state, made, error)  # noqa: PT017
        else:
            assert tuple((step.start, step.die) for step in move.steps) in legal, (state, made)


def check_kernels(game, piles, dice, legal, state):
    kernels = import_module(f"rollwright_core.games.backgammon.{game.lower()}")
    board, plays = laid_out(game, piles), np.empty(MAX_PLAYS, np.int64)
    reached = []
    for play in plays[: kernels.generate(board, *dice, plays)].tolist():
        made = tuple((byte & 31, byte >> 5) for byte in play.to_bytes(4, "little") if byte)
        assert made in legal, (piles, dice, made)
        assert made == tuple((step.start, step.die) for step in unpacked(state, play).steps)
        after = np.empty_like(board)
        kernels.make_play(board, play, after)
        assert after.tobytes() == laid_out(game, legal[made]).tobytes()
        won = {None: 0, 0: DRAWN, 1: 1, 2: 2}[tables.result(game, legal[made])]
        assert kernels.win_size(after, 0) == won
        assert kernels.win_size(after, OPPONENT) == min(won, 0)
        reached.append(legal[made])
    assert sorted(reached) == sorted(set(legal.values())), (piles, dice)


@pytest.mark.parametrize("game", tables.GAMES)
def test_whole_games_steered_towards_rows_and_pins_agree(game):
    for seed in range(3):
        for turn in tables.steered_game(game, seed):
            check(game, *turn)


@pytest.mark.parametrize("game", tables.GAMES)
def test_both_players_first_turns_agree(game):
    rolls = [(die, other) for die in range(1, 7) for other in range(1, die + 1)]
    firsts = [tables.legal(game, tables.start(game), dice) for dice in ((6, 5), (6, 6), (3, 1))]
    seconds = [tables.turned(game, min(legal.values())) for legal in firsts]
    for piles in tables.start(game), *seconds:
        for dice in rolls:
            check(game, piles, dice, tables.legal(game, piles, dice))


@pytest.mark.parametrize("game", tables.GAMES)
def test_crowded_boards_agree(game):
    luck = random.Random(1)
    for _ in range(150):
        piles, die = tables.crowded_board(game, luck), luck.randint(1, 6)
        dice = (die, luck.choice([die, *range(1, 7)]))
        check(game, piles, dice, tables.legal(game, piles, dice))
