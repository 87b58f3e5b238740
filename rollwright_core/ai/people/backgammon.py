"""A person's plays and cube actions in the games of the backgammon family."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rollwright_core import strengths
from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.people.cube_facts import cube_facts
from rollwright_core.ai.people.facts import board_facts
from rollwright_core.ai.people.habits import SLIGHT_LOSS
from rollwright_core.ai.people.model import model_in_use
from rollwright_core.ai.people.person import MOST_MOVES, Person, pr_asked
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import State, Variant
from rollwright_core.questions import Analyse, Candidate, Choose

FITTED = (Variant.STANDARD, Variant.NACKGAMMON, Variant.PORTES)
"""The games that look enough like the recorded ones for people's habits to carry over."""

_WORST_PLAY = 0.7
_WORST_CUBE_ACTION = {"roll": np.inf, "double": 0.5, "take": 0.8, "beaver": 0, "drop": 0.8}
"""No strength loses more by one decision, except by forgetting to double."""

_UNTHINKABLE = 8.0
"""People make one play in a thousand that looks this much worse than another, in log-odds."""

# The habits are a crowd's, and one person is more set in their ways than a crowd. So the odds are
# sharpened, which alone would play too well, and losses weigh less to make up for it.
_SHARPNESS = 1.4
_WEIGHT_OF_LOSS = 0.5

# The records hold no beginners. These guess that habits fade, leaving the plain appeal of a play,
# and that a beginner is slow both to double and to pass.
_BEGINNERS_SHARPNESS = 0.08
_BEGINNERS_CUBE_SHARPNESS = 0.5
_BEGINNERS_INERTIA = 1.5


def person_for(question: Choose | Analyse, state: State) -> "BackgammonPerson | None":
    pr = pr_asked(question, strengths.BACKGAMMON, state)
    if pr is None or not isinstance(question, Choose):
        return None
    return BackgammonPerson(question, scale_of(state.playing), pr)


def scale_of(variant: Variant) -> str:
    return variant.title.lower().replace(" ", "_")


def losses_in_view(equities: NDArray[np.float64], ranking: list[int]) -> Floats:
    """Of the first plays of the ranking: those that anyone might make."""
    losses = equities[ranking[0]] - equities[ranking[:MOST_MOVES]]
    in_view: Floats = np.maximum(losses[losses <= _WORST_PLAY], 0, dtype=np.float32)
    return in_view


def cube_options(ranking: Sequence[Candidate]) -> tuple[list[Candidate], Floats]:
    """To go on or not, in the order of `cube_facts`, and the loss of each."""
    going_on = [each for each in ranking if each.notation not in ("double", "drop")]
    stopping = [each for each in ranking if each.notation in ("double", "drop")]
    options = going_on[:1] + stopping
    values = np.array([each.value for each in options], np.float32)
    return options, np.minimum(values.max() - values, 2)


class BackgammonPerson(Person):
    def play(
        self,
        state: State,
        before: Board,
        boards: Board,
        equities: NDArray[np.float64],
        ranking: list[int],
    ) -> list[int]:
        """Given the turned board and the equity that each play leaves."""
        losses = losses_in_view(equities, ranking)
        afters = boards[ranking[: len(losses)]]
        if len(losses) == 1 or not afters[0, OPPONENT + 1 : OPPONENT + BAR + 1].any():
            return ranking
        if state.playing not in FITTED:
            cost = 3 * np.log1p(losses / SLIGHT_LOSS)
            appeal = _plain_appeal(state.playing, before, afters)
            return self.pick(ranking, appeal - self.care * _WEIGHT_OF_LOSS * cost)
        look, bias, cost = model_in_use().plays.impressions(*board_facts(before, afters), losses)
        skill = min(self.care, 1)
        sharpness = _BEGINNERS_SHARPNESS + skill * (_SHARPNESS - _BEGINNERS_SHARPNESS)
        scores = sharpness * (look + skill * bias - self.care * _WEIGHT_OF_LOSS * cost)
        if skill < 1:
            scores += (1 - skill) * _plain_appeal(state.playing, before, afters)
        scores[1:][look[1:] < look.max() - _UNTHINKABLE] = -np.inf
        return self.pick(ranking, scores)

    def cube_action(self, state: State, ranking: list[Candidate]) -> list[Candidate]:
        if len(ranking) == 1:
            return ranking
        options, losses = cube_options(ranking)
        look, bias, cost = model_in_use().cube.impressions(*cube_facts(state, options[0]), losses)
        skill = min(self.care, 1)
        sharpness = _BEGINNERS_CUBE_SHARPNESS + skill * (1 - _BEGINNERS_CUBE_SHARPNESS)
        scores = sharpness * (look + skill * bias - self.care * cost)
        scores[0] += (1 - skill) * _BEGINNERS_INERTIA
        favourite = options[0].win_probabilities[state.player] > 0.5  # If the game goes on.
        odds = {
            option.notation: score
            for option, score, loss in zip(options, scores, losses, strict=True)
            if not (loss and _is_absurd(option, loss, favourite))
        }
        return self.pick(ranking, np.array([odds.get(each.notation, -np.inf) for each in ranking]))


def _is_absurd(mistake: Candidate, loss: float, favourite: bool) -> bool:
    """Nobody doubles as the underdog, or passes as the favourite, by mistake."""
    backwards = mistake.notation == ("drop" if favourite else "double")
    return backwards or loss > _WORST_CUBE_ACTION[mistake.notation]


def _plain_appeal(variant: Variant, before: Board, afters: Board) -> Floats:
    """A guess, where there are no records: hits or pins, points, no blots, and tidy plays."""
    was, mine = before[1:BAR].view(np.int8), afters[:, OPPONENT + 1 : OPPONENT + BAR].view(np.int8)
    by_point = 0.3 * (mine > was + 1) - 0.2 * (mine < was)
    if variant.same_direction:
        by_point += 0.4 * (mine > 0)
    else:
        by_point += 0.2 * (mine > 1) - 0.7 * (mine == 1) + 1.5 * (afters[:, 1:BAR] == PINNED)
    appeal: Floats = by_point.sum(axis=1) + 1.5 * afters[:, BAR] + afters[:, OPPONENT + OFF]
    return appeal
