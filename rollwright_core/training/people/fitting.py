"""Learns people's habits from their backgammon matches."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cubeful import EQUITY
from rollwright_core.ai.backgammon.decision import Decision
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import Workspace, new_workspace
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.ai.backgammon.weights import WEIGHTS
from rollwright_core.ai.people.backgammon import cube_options, losses_in_view
from rollwright_core.ai.people.cube_facts import cube_facts
from rollwright_core.ai.people.facts import board_facts
from rollwright_core.ai.people.habits import Habits
from rollwright_core.analysis.review import decisions_of
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import State, Variant
from rollwright_core.games.protocol import Move
from rollwright_core.questions import Analyse
from rollwright_core.records.record import Record
from rollwright_core.strengths import SIGHT
from rollwright_core.training.people.learning import Example, learned, new_habits

_PLAY_WIDTHS, _CUBE_WIDTHS = (96, 32), (24, 12)
_PLAY_PASSES, _CUBE_PASSES = 4, 8

T = TypeVar("T")


def split(matches: Sequence[T]) -> tuple[list[T], list[T], list[T]]:
    """Of each ten: eight to learn from, one to set the scale of PR by, and one to measure on."""
    learning = [each for at, each in enumerate(matches) if at % 5 != 4]
    return learning, list(matches[4::10]), list(matches[9::10])


def choices_made(record: Record) -> Iterator[tuple[State, Move]]:
    """Each play and cube action of standard backgammon that was not forced."""
    if record.game.name != GAME.name:
        return
    for _, _, state, move in decisions_of(record):
        standard = state.playing is Variant.STANDARD and not state.resignation
        if move and standard and GAME.count_moves(state) > 1:
            yield state, move


def fitted(
    decisions: Iterable[tuple[State, Move]], start: tuple[Habits, Habits] | None
) -> tuple[Habits, Habits]:
    """The habits of plays and of the cube. A `start` lets a few matches do."""
    workspace = new_workspace(load_evaluator(WEIGHTS))
    plays: list[Example] = []
    cubes: list[Example] = []
    for state, move in decisions:
        if not state.dice:
            cubes.append(_cube_example(workspace, state, move))
        elif example := _play_example(workspace, state, move):
            plays.append(example)
    start = start or (new_habits(plays[0], _PLAY_WIDTHS), new_habits(cubes[0], _CUBE_WIDTHS))
    return learned(start[0], plays, _PLAY_PASSES), learned(start[1], cubes, _CUBE_PASSES)


def _play_example(workspace: Workspace, state: State, move: Move) -> Example | None:
    """None if the play is one that the opponent would never think of."""
    search, before = Search(workspace, stakes_of(state), math.inf), board_for(state, state.on_roll)
    choices = search.choices(before, state.on_roll, state.dice)
    ranking = search.ranked(choices)
    losses = losses_in_view(choices.evaluations[:, EQUITY], ranking)
    afters = choices.boards[ranking[: len(losses)]]
    left = board_for(
        state._replace(sides=GAME.apply(state, GAME.parse_move(state, move.notation)).sides),
        1 - state.on_roll,
    )
    made = (afters == left).all(axis=1)
    if len(losses) == 1 or not made.any():
        return None
    return Example(partial(board_facts, before, afters), losses, int(made.argmax()))


def _cube_example(workspace: Workspace, state: State, move: Move) -> Example:
    question = Analyse(GAME.name, GAME.pack(state), SIGHT, 3)
    ranking = Decision(workspace, question, state, math.inf).analysis((), False).candidates
    options, losses = cube_options(ranking)
    stopped = move.notation == options[1].notation
    return Example(partial(cube_facts, state, options[0]), losses, int(stopped))
