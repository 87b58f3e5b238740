"""Puzzles: rolls from self-play with one clearly best play, which a person often misses."""

from collections.abc import Generator, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from rollwright_core.analysis.grades import Grade, Graded, best_first, graded
from rollwright_core.bounds import within
from rollwright_core.coach.reasons import explained
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame, Phase
from rollwright_core.questions import LEVELS, Analyse, Candidate, Choice, Choose, Question
from rollwright_core.table.dice import Source, new_dice_state
from rollwright_core.table.table import Table, make_move, start_table

DIFFICULTIES = range(1, 4)
"""A puzzle is hard for the level one above its difficulty."""
DEFAULT_DIFFICULTY = 2

_GAMES_AT_ONCE = 12
_MOST_ROUNDS = 1000
_LATEST_START = 60
"""The search starts after up to this many moves, so that not all puzzles are from the opening."""
_OFTEN = 1 / 3
_CANDIDATES = 5

T = TypeVar("T")
Asking = Generator[Sequence[Question[Any]], Sequence[Any], T]
"""Work that yields questions for the AI, and is sent their answers in full."""


class Puzzle(NamedTuple):
    table: Table
    candidates: list[Graded]
    """Best first, with their reasons."""


def find_puzzle(game: AnyGame, start: Any, seed: int, difficulty: int | None) -> Asking[Puzzle]:
    """Plays games from `start`, and looks more closely at each clear best play that is hard."""
    level = within("difficulty", difficulty, DIFFICULTIES, DEFAULT_DIFFICULTY) + 1
    random = Random(f"{seed} {level}")

    def new_table() -> Table:
        return start_table(game, start, new_dice_state(Source.SERVER, random.getrandbits(63)))

    tables = [new_table() for _ in range(_GAMES_AT_ONCE)]
    first = random.randrange(_LATEST_START)
    for number in range(_MOST_ROUNDS):
        choices = yield [Choose(game.name, game.pack(t.state), level, 3, seed) for t in tables]
        for index, (table, choice) in enumerate(zip(tables, choices, strict=True)):
            promising = number >= first and _is_promising(table, choice)
            if promising and (puzzle := (yield from _confirmed(table, choice))):
                return puzzle
            table = make_move(table, game.parse_move(table.state, choice.candidates[0].notation))
            tables[index] = new_table() if table.state.phase == Phase.OVER else table
    message = "games with these options gave no puzzle: try another seed or difficulty"
    raise RuleError(Reason.INVALID_OPTIONS, message, field="options")


def _is_promising(table: Table, choice: Choice) -> bool:
    ranking = best_first(choice.candidates)
    if table.state.phase != Phase.MOVE or not _is_clear(table.game, ranking):
        return False
    # An AI that gives no chances shows only whether it missed this time.
    chances = dict(zip(choice.candidates, choice.chances or (1,), strict=False))
    return chances.get(ranking[0], 0) <= 1 - _OFTEN


def _is_clear(game: AnyGame, ranking: list[Candidate]) -> bool:
    return len(ranking) > 1 and graded(game, ranking)[1].grade > Grade.GOOD


def _confirmed(table: Table, choice: Choice) -> Asking[Puzzle | None]:
    game, position = table.game, table.game.pack(table.state)
    best = best_first(choice.candidates)[0].notation
    # Naming the rivals has them searched as deeply as the best, however far behind they seem.
    rivals = tuple(each.notation for each in choice.candidates)
    for level in LEVELS[-3], LEVELS[-1]:
        (analysis,) = yield [Analyse(game.name, position, level, _CANDIDATES, rivals)]
        ranking = best_first(analysis.candidates)
        if ranking[0].notation != best or not _is_clear(game, ranking):
            return None
    return Puzzle(table, list(explained(game, table.state, analysis, graded(game, ranking))))
