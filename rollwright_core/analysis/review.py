"""A review: which moves of a record are judged, and the verdict on each."""

from enum import IntEnum
from typing import Any, NamedTuple

from rollwright_core.analysis.grades import Graded, graded
from rollwright_core.games.protocol import AnyGame, Move, MoveKind
from rollwright_core.questions import Analyse, Analysis, CubeEquities
from rollwright_core.records.record import GameRecord, Record
from rollwright_core.records.replay import moments

CLOSE_CUBE = 0.16
"""Rolling counts as a decision if doubling would have cost less than this."""


class CubeMistake(IntEnum):
    """Numbered as in the API."""

    MISSED_DOUBLE = 1
    WRONG_DOUBLE = 2
    WRONG_TAKE = 3
    WRONG_PASS = 4


_PLAYS = (MoveKind.PLAY, MoveKind.PASS)
_CUBE_MISTAKES = {
    MoveKind.ROLL: CubeMistake.MISSED_DOUBLE,
    MoveKind.DOUBLE: CubeMistake.WRONG_DOUBLE,
    MoveKind.TAKE: CubeMistake.WRONG_TAKE,
    MoveKind.BEAVER: CubeMistake.WRONG_TAKE,
    MoveKind.DROP: CubeMistake.WRONG_PASS,
}
_ANSWERS_TO_A_RESIGNATION = (MoveKind.ACCEPT, MoveKind.DECLINE)
_JUDGED = (*_PLAYS, *_CUBE_MISTAKES, *_ANSWERS_TO_A_RESIGNATION)


class Decision(NamedTuple):
    game_index: int
    turn_index: int
    state: Any
    move: Move | None
    """None for a roll that no legal play followed. It has no verdict, but its luck counts."""


class Verdict(NamedTuple):
    player: int
    played: Graded
    best: Graded
    counted: bool
    """Whether it is one of the player's decisions."""
    cube_mistake: CubeMistake | None


class Finding(NamedTuple):
    decision: Decision
    analysis: Analysis
    verdict: Verdict | None


def decisions_of(record: Record) -> list[Decision]:
    """Every legal move but giving up, and every roll that was a choice."""
    decisions: list[Decision] = []
    for index, played in enumerate(record.games):
        decisions += _decisions_of_game(record.game, index, played)
    if record.notes.clock:
        # There a `decline` is also what stands for an offer that was withdrawn, or that lapsed.
        return [each for each in decisions if not each.move or each.move.kind != MoveKind.DECLINE]
    return decisions


def _decisions_of_game(game: AnyGame, index: int, played: GameRecord) -> list[Decision]:
    decisions: list[Decision] = []
    unplayed: list[Decision] = []
    for moment in moments(game, played):
        state, move = moment.state, moment.move
        rolls = move.kind == MoveKind.ROLL
        judged = move.kind in _JUDGED and not moment.illegal
        if judged and not (rolls and game.count_moves(state) == 1):
            decisions.append(Decision(index, moment.turn_index, state, move))
            if move.kind in _PLAYS and unplayed and unplayed[-1].state.turn == state.turn:
                unplayed.pop()
        if rolls:
            unplayed.append(Decision(index, moment.turn_index, game.roll(state, move.dice), None))
    return decisions + unplayed


def review_question(
    game: AnyGame, decision: Decision, level: int, explain: bool = False
) -> Analyse:
    _, _, state, move = decision
    moves = (move.notation,) if move else ()
    return Analyse(game.name, game.pack(state), level, 1, moves, luck=True, explain=explain)


def finding_at(game: AnyGame, decision: Decision, analysis: Analysis) -> Finding:
    _, _, state, move = decision
    return Finding(decision, analysis, _verdict(game, state, move, analysis) if move else None)


def _verdict(game: AnyGame, state: Any, move: Move, analysis: Analysis) -> Verdict:
    played, best = graded(game, (analysis.named[0], analysis.candidates[0]))
    counted = not (
        game.count_moves(state) == 1
        or move.kind in _ANSWERS_TO_A_RESIGNATION
        or (move.kind == MoveKind.ROLL and _is_obvious_roll(analysis.cube))
    )
    mistake = _CUBE_MISTAKES.get(move.kind) if played.loss else None
    return Verdict(move.player, played, best if played.loss else played, counted, mistake)


def _is_obvious_roll(cube: CubeEquities | None) -> bool:
    return cube is None or cube.no_double - min(cube.double_take, cube.double_pass) >= CLOSE_CUBE
