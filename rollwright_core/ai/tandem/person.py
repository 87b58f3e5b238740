"""A person's plays in Tandem. No records of people exist, so these weights are a guess."""

from collections.abc import Sequence

import numpy as np

from rollwright_core import strengths
from rollwright_core.ai.people.person import MOST_MOVES, Person, pr_asked
from rollwright_core.ai.tandem.chances import DECISIVE, STRENGTH, worth_of_a_turn
from rollwright_core.ai.tandem.deepening import Option
from rollwright_core.games.tandem.state import State
from rollwright_core.questions import Choose

_LOOK_OF_A_TURN = 2.0
"""In log-odds, for each turn that a play would save if the board were empty."""
_SLIGHT_LOSS = 0.1
_WORST_PLAY = 3.0
"""Both are in turns."""


def person_for(question: Choose, state: State) -> "TandemPerson | None":
    pr = pr_asked(question, strengths.TANDEM, state)
    return None if pr is None else TandemPerson(question, scale_of(state.players), pr)


def scale_of(players: int) -> str:
    return f"tandem_{players}"


class TandemPerson(Person):
    def play(self, state: State, ranking: Sequence[Option]) -> list[Option]:
        """Even a beginner takes a win, and sees a move that would strand them."""
        best, seen = ranking[0], ranking[:MOST_MOVES]
        if len(seen) == 1 or abs(best.evaluation[STRENGTH + state.player]) > DECISIVE / 2:
            return list(ranking)
        races, scores = np.array([(option.race, option.score) for option in seen]).T
        losses = (best.score - scores) / worth_of_a_turn(races.min())
        odds = -_LOOK_OF_A_TURN * races - 2 * self.care * np.log1p(losses / _SLIGHT_LOSS)
        return self.pick(ranking, np.where(losses > _WORST_PLAY, -np.inf, odds))
