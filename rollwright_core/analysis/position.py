"""The analysis of one position: its best moves, the moves named, and the rolls to come."""

from collections.abc import Sequence
from functools import partial
from operator import index
from typing import Any, NamedTuple

from rollwright_core.analysis.arguments import at_least, within
from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Graded, best_first, graded
from rollwright_core.games.catalogue import parts
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import UNLISTED, AnyGame, Dice, Move, MoveKind, Phase
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS, Analyse, Analysis, Choose, CubeEquities
from rollwright_core.strengths import SIGHT, Strengths
from rollwright_core.table.playing import checked_move
from rollwright_core.table.table import Table, require_in_play

JUDGING_LEVELS = range(5, LEVELS.stop)
"""The levels below these make mistakes on purpose."""

STRENGTHS: dict[str, Strengths] = parts("strengths")

MAX_NAMED_MOVES = 16
DEFAULT_CANDIDATES = 5


class PositionAnalysis(NamedTuple):
    candidates: list[Graded]
    """The best moves and the named ones, each once, best first."""
    named: list[int]
    """Where each named move is among them."""
    cube: CubeEquities | None
    cut_short: bool


class RollToCome(NamedTuple):
    dice: Dice
    probability: float
    table: Table
    """With these dice rolled."""


def named_moves(table: Table, notations: Sequence[str]) -> list[Move]:
    """Prove legal the moves that a caller wants judged. A refusal says which one is not."""
    require_in_play(table)
    if len(notations) > MAX_NAMED_MOVES:
        message = f"up to {MAX_NAMED_MOVES} moves can be named, not {len(notations)}"
        raise RuleError(
            Reason.TOO_LARGE, message, field="moves", limit=MAX_NAMED_MOVES, count=len(notations)
        )
    moves = []
    for at, notation in enumerate(notations):
        try:
            moves.append(checked_move(table, partial(table.game.parse_move, text=notation)))
            if moves[-1].kind in UNLISTED:
                message = "the AI does not judge giving up"
                raise RuleError(Reason.INVALID_MOVE, message, rule="not_judged")
        except RuleError as error:
            raise error.at(f"moves[{at}], {quoted(notation)}", move_index=at) from None
    return moves


def judging_level(level: int | None) -> int:
    return within("level", level, JUDGING_LEVELS, DEFAULT_LEVEL)


def choice_question(
    table: Table,
    level: int | None,
    most: int | None,
    seed: int | None,
    pr: float | None = None,
    may_resign: bool = False,
) -> Choose:
    game, state = table.game, table.state
    if pr is not None:
        if level is not None or game.name not in STRENGTHS:
            why = "give level or pr, not both" if level is not None else f"{game.name} has no pr"
            raise RuleError(Reason.INVALID_REQUEST, why, field="pr")
        level, pr = SIGHT, STRENGTHS[game.name].checked(state, pr)
    level = within("level", level, LEVELS, DEFAULT_LEVEL)
    most = at_least("max_candidates", most, 1, 1)
    require_in_play(table)
    seed = None if seed is None else index(seed)
    return Choose(game.name, game.pack(state), level, most, seed, pr, may_resign)


def position_question(
    table: Table,
    level: int | None,
    most: int | None,
    notations: Sequence[str] = (),
    explain: bool = False,
) -> Analyse:
    level, most = judging_level(level), at_least("max_candidates", most, 1, DEFAULT_CANDIDATES)
    moves = tuple(move.notation for move in named_moves(table, notations))
    return Analyse(
        table.game.name, table.game.pack(table.state), level, most, moves, explain=explain
    )


def position_analysis(game: AnyGame, analysis: Analysis) -> PositionAnalysis:
    # The AI spells each outcome one way, however the caller did.
    once = {each.notation: each for each in (*analysis.candidates, *analysis.named)}
    ranking = best_first(once.values())
    named = [ranking.index(once[each.notation]) for each in analysis.named]
    return PositionAnalysis(graded(game, ranking), named, analysis.cube, analysis.cut_short)


def rolls_to_come(table: Table, best: Move) -> list[RollToCome]:
    """Those of this turn before a roll, and else of the one after `best`."""
    game, state = table.game, table.state
    if state.phase != Phase.ROLL:
        state = game.apply(state, best)
    if state.phase != Phase.ROLL:
        return []
    return [
        RollToCome(dice, chance, table._replace(state=game.roll(state, dice)))
        for dice, chance in MEASURES[game.name].rolls(game, state).items()
    ]


def play_facts(game: AnyGame, state: Any, move: Move) -> Any:
    """What the board shows of a play, in a game that has such facts."""
    facts = MEASURES[game.name].play_facts
    if facts is None or move.kind not in (MoveKind.PLAY, MoveKind.PASS):
        return None
    return facts(state, game.apply(state, move))
