"""How each player stands."""

from typing import NamedTuple

from rollwright_core.games.tandem import kernels
from rollwright_core.games.tandem.board import (
    FENCES_PER_COLOUR,
    board_of,
    distance_to_finish,
    seats,
)
from rollwright_core.games.tandem.state import Colour, Fence, State

_STARTING_DISTANCE = 2 * FENCES_PER_COLOUR * kernels.LAST


class Standing(NamedTuple):
    """One seat. A player who has resigned stands where they started."""

    colours: tuple[Colour, ...]
    frozen: int
    distance: int
    """From the finish line, in holes, summed over the player's pegs."""
    progress: float
    """The share of the starting distance that is behind them."""
    stranded: bool
    resigned: bool


def is_frozen(colour: int, fence: Fence) -> bool:
    """Whether both pegs are on the colour's finish line."""
    return not (distance_to_finish(colour, fence[0]) or distance_to_finish(colour, fence[1]))


def standings(state: State) -> tuple[Standing, ...]:
    """Indexed by player."""
    return tuple(_standing(state, player) for player in range(state.players))


def _standing(state: State, player: int) -> Standing:
    colours = seats(state.players)[player]
    whole = _STARTING_DISTANCE * len(colours)
    if not state.fences[player]:
        return Standing(colours, 0, whole, 0.0, stranded=False, resigned=True)
    distances = [
        distance_to_finish(colour, low) + distance_to_finish(colour, high)
        for colour in colours
        for low, high in state.fences[colour]
    ]
    frozen, distance = distances.count(0), sum(distances)
    stranded = frozen > 0 and kernels.stranded(board_of(state.fences), state.players, player)
    return Standing(colours, frozen, distance, 1 - distance / whole, stranded, resigned=False)
