"""A player for any game, from its rules alone: it tries each move in random playouts.

Its chances are those of a game in which everyone goes on at random.
"""

import time
from collections.abc import Iterable
from random import Random
from typing import Any

from rollwright_core.ai.rollouts import play_slice
from rollwright_core.games.protocol import AnyGame, Move, MoveKind, State
from rollwright_core.questions import (
    Analyse,
    Analysis,
    Candidate,
    Choice,
    Choose,
    RollOut,
    Trial,
    Trials,
)

_PLAYOUTS_AT_LEVEL_0 = 4
"""For all moves together. Each level doubles it."""
_MOST_MOVES = 2000
"""A playout that has not ended by then is shared equally."""


class PlayoutPlayer:
    """See `rollwright_core.ai.player.Player`."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game

    def choose(self, question: Choose, deadline: float) -> Choice:
        seed = Random().getrandbits(63) if question.seed is None else question.seed
        judged, cut_short = self._judged(question, seed, deadline)
        return Choice(_best(judged.values(), question.max_candidates), 0, cut_short=cut_short)

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        state = self._game.unpack(question.position)
        judged, cut_short = self._judged(question, 0, deadline)
        # A named move may be another spelling of a listed one.
        listed = {self._outcome(state, move): judged[move] for move in judged}
        moves = (self._game.parse_move(state, notation) for notation in question.moves)
        named = tuple(listed[self._outcome(state, move)] for move in moves)
        return Analysis(_best(judged.values(), question.max_candidates), named, cut_short=cut_short)

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        state = self._game.unpack(question.position)

        def trial(notation: str, number: int) -> Trial:
            move = self._game.parse_move(state, notation)
            wins = self._playout(state, move, f"{question.seed} {number}")
            return Trial(wins[state.player], wins)

        return play_slice(question, deadline, trial)

    def _judged(
        self, question: Choose | Analyse, seed: int, deadline: float
    ) -> tuple[dict[Move, Candidate], bool]:
        """Every legal move after as many playouts as the others, and whether time ran out."""
        state = self._game.unpack(question.position)
        moves = self._game.legal_moves(state)
        wanted = max(1, (_PLAYOUTS_AT_LEVEL_0 << question.level) // max(len(moves), 2))
        rounds: list[list[tuple[float, ...]]] = []
        while len(rounds) < wanted:
            luck = f"{seed} {question.position.hex()} {len(rounds)}"
            done = [
                self._playout(state, move, luck) for move in moves if time.monotonic() < deadline
            ]
            if len(done) < len(moves):
                break
            rounds.append(done)
        cut_short = len(rounds) < wanted
        rounds = rounds or [done + [_shared(state)] * (len(moves) - len(done))]
        judged = {}
        for move, playouts in zip(moves, zip(*rounds, strict=True), strict=True):
            wins = tuple(sum(won) / len(rounds) for won in zip(*playouts, strict=True))
            judged[move] = Candidate(move.notation, wins, wins[state.player])
        return judged, cut_short

    def _playout(self, state: Any, move: Move, seed: str) -> tuple[float, ...]:
        """What each player won. One seed gives every move the same dice."""
        game, random = self._game, Random(seed)
        roll = Random(random.getrandbits(63)).random
        dice = iter(lambda: int(6 * roll()) + 1, None)
        for _ in range(_MOST_MOVES):
            state = (
                game.draw(state, dice) if move.kind == MoveKind.ROLL else game.apply(state, move)
            )
            if state.result:
                return tuple(float(state.result.winner == seat) for seat in range(state.players))
            moves = game.legal_moves(state)
            move = moves[int(len(moves) * random.random())]
        return _shared(state)

    def _outcome(self, state: Any, move: Move) -> Any:
        return None if move.kind == MoveKind.ROLL else self._game.apply(state, move)


def _shared(state: State) -> tuple[float, ...]:
    return (1 / state.players,) * state.players


def _best(candidates: Iterable[Candidate], count: int) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda candidate: -candidate.value)[:count])
