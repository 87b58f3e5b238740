"""Makes a game's evaluator from its nets. That compiles the game's own kernels, if need be."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from rollwright_core.ai.backgammon.bearoff import load_tables
from rollwright_core.ai.backgammon.evaluator import (
    CONTACT,
    FINISHED,
    Evaluator,
    address_of_writer,
    stage_of,
)
from rollwright_core.ai.backgammon.replies import address_of_lister, list_plays, new_boards
from rollwright_core.ai.backgammon.variants import PARTS, set_mark
from rollwright_core.ai.backgammon.weights import load_nets
from rollwright_core.ai.nets.layers import MAX_OUTCOMES, TILE
from rollwright_core.ai.nets.net import Floats, Net, aligned
from rollwright_core.ai.nets.quantised import quantise
from rollwright_core.compiling.substitution import substituted
from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.board import STARTS
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Variant

_BATCH = 4 * TILE
_SAMPLE_GAMES, _SAMPLE_RACES = 12, 100
_tables = cache(load_tables)


def load_evaluator(path: Path | None = None, variant: Variant = Variant.STANDARD) -> Evaluator:
    return build_evaluator(load_nets(path, variant), variant)


def build_evaluator(nets: dict[str, Net], variant: Variant = Variant.STANDARD) -> Evaluator:
    inputs, tables, (contact, races) = PARTS[variant].inputs, _tables(), _sample_inputs(variant)
    return Evaluator(
        contact=quantise(nets["contact"], contact),
        scout=quantise(nets["scout"], contact),
        race=quantise(nets["race"], races),
        bearoff=tables["bearoff"],
        list_plays=address_of_lister(_lister(variant)),
        write_quick=address_of_writer(inputs.write_quick),
        write_tactics=address_of_writer(inputs.write_tactics),
        inputs=aligned(_BATCH, len(inputs.ALL_NAMES)),
        outputs=aligned(_BATCH, MAX_OUTCOMES),
        waiting=np.zeros(_BATCH, np.int64),
    )


def _lister(variant: Variant) -> Callable[..., int]:
    steps = PARTS[variant].steps
    return substituted(list_plays, generate=steps.generate, make_play=steps.make_play)


@cache
def _sample_inputs(variant: Variant) -> tuple[Floats, Floats]:
    """Of boards with contact, and of races, in a few games of random plays that never vary.

    They show what values a net's units take.
    """
    inputs, lister, random = PARTS[variant].inputs, _lister(variant), Random(0)
    plays, after = np.zeros(MAX_PLAYS, np.int64), new_boards(MAX_PLAYS)
    contact: list[Floats] = []
    races: list[Floats] = []
    games = 0
    while games < _SAMPLE_GAMES or len(races) < _SAMPLE_RACES:
        games, board = games + 1, new_boards()
        board[: BAR + 1] = board[OPPONENT : OPPONENT + BAR + 1] = list(STARTS[variant])
        set_mark(board, variant)
        while (stage := stage_of(board)) != FINISHED:
            row = np.zeros(len(inputs.ALL_NAMES), np.float32)
            inputs.write_quick(board, row)
            inputs.write_tactics(board, row)
            (contact if stage == CONTACT else races).append(row)
            count = lister(board, random.randint(1, 6), random.randint(1, 6), plays, after)
            board = after[random.randrange(count)].copy()
    return np.array(contact), np.array(races)
