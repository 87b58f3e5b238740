"""Inputs from a few games of random plays, which show what values a net's units take."""

from functools import cache
from random import Random

import numpy as np

from rollwright_core.ai.backgammon.inputs import ALL_INPUTS, overlap, write_quick, write_tactics
from rollwright_core.ai.nets.net import Floats
from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.board import STARTS
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, generate, make_play, win_size
from rollwright_core.games.backgammon.state import Variant

_GAMES = 12


@cache
def sample_inputs() -> tuple[Floats, Floats]:
    """Of boards with contact, and of races. They are always the same."""
    random, plays = Random(0), np.zeros(MAX_PLAYS, np.int64)
    contact: list[Floats] = []
    races: list[Floats] = []
    for _ in range(_GAMES):
        board = board_of(STARTS[Variant.STANDARD], STARTS[Variant.STANDARD]).copy()
        while not win_size(board, OPPONENT):
            row = np.zeros(ALL_INPUTS, np.float32)
            write_quick(board, row)
            write_tactics(board, row)
            (contact if overlap(board) > 0 else races).append(row)
            count = generate(board, random.randint(1, 6), random.randint(1, 6), plays)
            make_play(board, plays[random.randrange(count)], board)
            board = np.concatenate([board[OPPONENT:], board[:OPPONENT]])
    return np.array(contact), np.array(races)
