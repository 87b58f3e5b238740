"""Pig: roll a die as often as you dare, lose the turn's total on a 1, and race to 100.

Position text is `PIG=goal:score:score:player:total:die`, and may stop after any number.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from rollwright_core.games.entry import Entry
from rollwright_core.games.errors import Reason, RuleError, out_of_turn, quoted
from rollwright_core.games.protocol import FORFEITS, UNLISTED, Dice, Ending, MoveKind, Phase, Result

MAX_GOAL = 250

_POSITION = re.compile(r"PIG=([0-9]{1,3}(?::[0-9]{1,3}){0,5})")
_PACKED = struct.Struct(">6BIB")
_ENDINGS = {MoveKind.RESIGN: Ending.RESIGNED, **FORFEITS}
_WORDS = {kind.name.lower(): kind for kind in (MoveKind.ROLL, MoveKind.PASS, *UNLISTED)} | {
    "hold": MoveKind.PLAY,
    "again": MoveKind.PLAY,
}


class Options(NamedTuple):
    goal: int | None = None


class State(NamedTuple):
    goal: int = 100
    scores: tuple[int, int] = (0, 0)
    player: int = 0
    """Once the game is over, the winner."""
    total: int = 0
    """Of this turn, before the die on the table."""
    dice: Dice = ()
    turn: int = 0
    ending: Ending | None = None
    players: int = 2
    opening: bool = False

    @property
    def phase(self) -> Phase:
        return Phase.OVER if self.ending else Phase.MOVE if self.dice else Phase.ROLL

    @property
    def result(self) -> Result | None:
        return Result(self.player, 1, self.ending) if self.ending else None


class Move(NamedTuple):
    kind: MoveKind
    player: int
    dice: Dice = ()
    notation: str = ""
    holds: bool = False


class Pig:
    """See `rollwright_core.games.protocol.Game` for what each method guarantees."""

    name = "pig"
    code = 128
    caller_rolls_for_start = False

    def new(
        self, options: Options, position: str | None = None, first_player: int | None = None
    ) -> State:
        state = State() if position is None else self.parse_position(position)
        goal = state.goal if options.goal is None else options.goal
        player = state.player if first_player is None else first_player
        return _checked(state._replace(goal=goal, player=player), Reason.INVALID_OPTIONS)

    def recognises(self, text: str) -> bool:
        return text.lstrip().startswith("PIG=")

    def parse_position(self, text: str) -> State:
        if not (found := _POSITION.fullmatch(text.strip())):
            raise RuleError(Reason.INVALID_POSITION, "write PIG=goal:score:score:player:total:die")
        state = _state(*map(int, found[1].split(":")))
        ending = Ending.FINISHED if state.goal in state.scores else None
        return _checked(state._replace(ending=ending), Reason.IMPOSSIBLE_POSITION)

    def format_position(self, state: State) -> str:
        return "PIG=" + ":".join(map(str, _numbers(state)))

    def pack(self, state: State) -> bytes:
        return _PACKED.pack(*_numbers(state), min(state.turn, 2**32 - 1), state.ending or 0)

    def unpack(self, data: bytes) -> State:
        if len(data) != _PACKED.size or data[-1] not in (0, Ending.FINISHED, *_ENDINGS.values()):
            raise RuleError(Reason.INVALID_TOKEN, "it holds no game of Pig")
        *numbers, turn, ending = _PACKED.unpack(data)
        state = _state(*numbers)._replace(turn=turn, ending=Ending(ending) if ending else None)
        return _checked(state, Reason.INVALID_TOKEN)

    def roll(self, state: State, dice: Dice) -> State:
        self.parse_move(state, "roll")
        if len(dice) != 1 or not 1 <= dice[0] <= 6:
            raise RuleError(Reason.INVALID_DICE, "Pig has one die, which shows 1 to 6", dice=dice)
        return state._replace(dice=dice)

    def draw(self, state: State, dice: Iterator[int]) -> State:
        return state._replace(dice=(next(dice),))

    def legal_moves(self, state: State) -> list[Move]:
        player, dice = state.player, state.dice
        if not dice:
            return [] if state.ending else [Move(MoveKind.ROLL, player, (), "roll")]
        if dice == (1,):
            return [Move(MoveKind.PASS, player, dice, "pass")]
        hold = Move(MoveKind.PLAY, player, dice, "hold", holds=True)
        wins = state.scores[player] + state.total + dice[0] >= state.goal
        return [hold] if wins else [hold, Move(MoveKind.PLAY, player, dice, "again")]

    def count_moves(self, state: State) -> int:
        return len(self.legal_moves(state))

    def parse_move(self, state: State, text: str, player: int | None = None) -> Move:
        if (word := text.strip().lower()) not in _WORDS:
            raise RuleError(Reason.INVALID_MOVE, f"{quoted(text)} is not a move of Pig")
        player = state.player if player is None else player
        return self.check_move(state, Move(_WORDS[word], player, holds=word == "hold"))

    def check_move(self, state: State, move: Move) -> Move:
        if state.ending:
            raise RuleError(Reason.GAME_OVER, "the game is over")
        if move.kind in UNLISTED and move.player in (0, 1):
            return Move(move.kind, move.player, notation=move.kind.name.lower())
        if move.player != state.player:
            raise out_of_turn(move.player, state.player)
        legal = self.legal_moves(state)
        for each in legal:
            if (each.kind, each.holds) == (move.kind, move.holds):
                return each
        reason = Reason.WRONG_PHASE if state.dice else Reason.DICE_REQUIRED
        words = [each.notation for each in legal]
        raise RuleError(reason, f"the move now is {' or '.join(words)}", moves=words)

    def apply(self, state: State, move: Move) -> State:
        goal, scores, player, total, dice, turn, *_ = state
        if move.kind in UNLISTED:
            return State(goal, scores, 1 - move.player, turn=turn, ending=_ENDINGS[move.kind])
        if move.holds:
            score = min(scores[player] + total + dice[0], goal)
            scores = (scores[0], score) if player else (score, scores[1])
            if score == goal:
                return State(goal, scores, player, turn=turn + 1, ending=Ending.FINISHED)
        elif move.kind == MoveKind.PLAY:
            return State(goal, scores, player, total + dice[0], turn=turn)
        return State(goal, scores, 1 - player, turn=turn + 1)


def _numbers(state: State) -> tuple[int, ...]:
    return state.goal, *state.scores, state.player, state.total, sum(state.dice)


def _state(
    goal: int, first: int = 0, second: int = 0, player: int = 0, total: int = 0, die: int = 0
) -> State:
    return State(goal, (first, second), player, total, (die,) if die else ())


def _checked(state: State, reason: Reason) -> State:
    goal, scores, player, total, dice, _, ending, *_ = state
    if not (1 <= goal <= MAX_GOAL and player in (0, 1) and sum(dice) <= 6):
        raise RuleError(reason, f"a goal is 1 to {MAX_GOAL}, a player 0 or 1, and a die 1 to 6")
    reached = scores[player] + total
    sound = reached == goal if ending == Ending.FINISHED else reached < goal
    if not sound or scores[1 - player] >= goal or (ending and (total or dice)):
        raise RuleError(reason, f"a game ends when a player holds at its goal of {goal}")
    return state


ENTRY = Entry(Pig(), Options, "Roll a die as often as you dare. Start from the position PIG=100.")
