"""Giving up a game whose result is settled."""

from msgspec import structs

from rollwright_core.games.backgammon import scoring, words
from rollwright_core.games.backgammon.board import has_contact
from rollwright_core.games.backgammon.state import State
from rollwright_core.games.protocol import Phase, WinType
from rollwright_core.games.tandem.state import State as TandemState
from rollwright_core.questions import Choice

_NO_CHANCE = 1e-4


def backgammon(state: State, choice: Choice) -> Choice:
    """In a race that is lost, once it is clear how many points that will cost."""
    if state.phase not in (Phase.ROLL, Phase.MOVE) or has_contact(state):
        return choice
    best, winner = max(choice.candidates, key=lambda each: each.value), 1 - state.player
    chances = best.win_probabilities, best.gammon_probabilities, best.backgammon_probabilities
    at_least = dict(zip(WinType, (chance[winner] for chance in chances), strict=True))
    sure = [size for size in WinType if at_least[size] > 1 - _NO_CHANCE]
    if not sure:
        return choice
    worst = max(size for size in WinType if at_least[size] > _NO_CHANCE)
    length = state.rules.match_length
    needed = length - state.scores[winner] if length else scoring.points(state, worst)
    least, most = (min(scoring.points(state, size), needed) for size in (sure[-1], worst))
    if least < most:
        return choice
    size = scoring.smallest_win_worth(state, least)
    return _offering(words.resignation(state.player, size).notation, choice)


def tandem(state: TandemState, choice: Choice) -> Choice:
    """Only against one rival: with more, taking one's fences away would decide others' race."""
    if state.players > 2:
        return choice
    least = min(each.win_probabilities[1 - state.player] for each in choice.candidates)
    return _offering("resign", choice) if least > 1 - _NO_CHANCE else choice


def _offering(notation: str, choice: Choice) -> Choice:
    """It takes the place of the move that was chosen."""
    chosen, *others = choice.candidates
    offer = structs.replace(chosen, notation=notation)
    return structs.replace(choice, candidates=(offer, *others), chances=())
