"""The kernels of Plakoto, Fevga and Long Nardi against a plain second implementation."""

import random
from importlib import import_module

import numpy as np
import pytest

from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.plakoto import DRAWN
from rollwright_core.games.backgammon.points import PINNED
from tests.support import tables


def laid_out(game, piles):
    return board_of(tables.side(piles, PINNED), tables.side(tables.turned(game, piles), PINNED))


def check(game, piles, dice, legal):
    kernels = import_module(f"rollwright_core.games.backgammon.{game.lower()}")
    board, plays = laid_out(game, piles), np.empty(MAX_PLAYS, np.int64)
    reached = []
    for play in plays[: kernels.generate(board, *dice, plays)].tolist():
        made = tuple((byte & 31, byte >> 5) for byte in play.to_bytes(4, "little") if byte)
        assert made in legal, (piles, dice, made)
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
def test_crowded_boards_agree(game):
    luck = random.Random(1)
    for _ in range(150):
        piles, die = tables.crowded_board(game, luck), luck.randint(1, 6)
        dice = (die, luck.choice([die, *range(1, 7)]))
        check(game, piles, dice, tables.legal(game, piles, dice))
