"""The analysis of one position: its best moves, the moves named, and the rolls to come."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Graded, best_first, graded
from rollwright_core.bounds import at_least, at_most, within
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import UNLISTED, AnyGame, Dice, Move, MoveKind, Phase
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS, Analyse, Analysis
from rollwright_core.table.playing import checked_move
from rollwright_core.table.table import Table, require_in_play

JUDGING_LEVELS = range(5, LEVELS.stop)
"""The levels below these make mistakes on purpose."""

MAX_NAMED_MOVES = 16
DEFAULT_CANDIDATES = 5


class RollToCome(NamedTuple):
    dice: Dice
    probability: float
    table: Table
    """With these dice rolled."""


def named_moves(table: Table, notations: Sequence[str]) -> list[Move]:
    """Prove legal the moves that a caller wants judged. A refusal says which one is not."""
    require_in_play(table)
    count, sentence = len(notations), "up to {} moves can be named, not {}"
    at_most(count, MAX_NAMED_MOVES, sentence, field="moves", count=count)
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


def ranked(game: AnyGame, analysis: Analysis) -> tuple[list[Graded], list[int]]:
    """The best moves and the named ones, each once and best first; and where each named one is."""
    # The AI spells each outcome one way, however the caller did.
    once = {each.notation: each for each in (*analysis.candidates, *analysis.named)}
    ranking = best_first(once.values())
    named = [ranking.index(once[each.notation]) for each in analysis.named]
    return graded(game, ranking), named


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
