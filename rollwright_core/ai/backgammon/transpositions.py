"""A cache in front of the evaluator, as different rolls and plays often lead to the same board."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import OUTCOMES, Evaluator, evaluate
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.intrinsics import WORD, Code, intrinsic
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import BOARD_SIZE, Board, copy_board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS

_LINES = 1 << 16


class Transpositions(NamedTuple):
    keys: NDArray[np.int64]
    chances: Floats
    new_keys: NDArray[np.int64]
    """With the next two, the boards of one call that are not in the cache, once each."""
    new_boards: Board
    new_chances: Floats
    places: NDArray[np.int64]
    """For each board of the call, where it is among the new ones, or -1."""


def new_transpositions() -> Transpositions:
    return Transpositions(
        keys=np.zeros(_LINES, np.int64),
        chances=np.zeros((_LINES, OUTCOMES), np.float32),
        new_keys=np.zeros(MAX_PLAYS, np.int64),
        new_boards=np.zeros((MAX_PLAYS, BOARD_SIZE), np.uint8),
        new_chances=np.zeros((MAX_PLAYS, OUTCOMES), np.float32),
        places=np.zeros(MAX_PLAYS, np.int64),
    )


def _emit_key(code: Code, board: Any, key: Any) -> Any:
    builder = code.builder
    words = builder.bitcast(board, WORD.as_pointer())

    def mixed(word: Any) -> Any:
        for _ in range(2):
            word = builder.mul(word, WORD(0x2545F4914F6CDD1D))
            word = builder.xor(word, builder.lshr(word, WORD(32)))
        return word

    for at in range(BOARD_SIZE // 8):
        key = builder.xor(mixed(key), builder.load(builder.gep(words, [WORD(at)]), align=1))
    return mixed(key)


@intrinsic(_emit_key)
def key_of(board: Board, seed: int) -> int:
    """A hash of 64 bits. Only kernels can call it."""


@kernel
def evaluate_once(
    evaluator: Evaluator, known: Transpositions, boards: Board, chances: Floats
) -> None:
    """As `evaluate` with the contact net, for up to `MAX_PLAYS` boards."""
    new = 0
    for index in range(len(boards)):
        key, place = key_of(boards[index], 1), -1
        line = key & _LINES - 1
        if known.keys[line] == key:
            for outcome in range(OUTCOMES):
                chances[index, outcome] = known.chances[line, outcome]
        else:
            known.new_keys[new], place = key, 0
            while known.new_keys[place] != key:
                place += 1
            copy_board(boards[index], known.new_boards[new])
            new += place == new
        known.places[index] = place
    evaluate(evaluator, evaluator.contact, known.new_boards[:new], known.new_chances)
    for index in range(len(boards)):
        place = known.places[index]
        if place >= 0:
            line = known.new_keys[place] & _LINES - 1
            known.keys[line] = known.new_keys[place]
            for outcome in range(OUTCOMES):
                chance = known.new_chances[place, outcome]
                chances[index, outcome] = known.chances[line, outcome] = chance
