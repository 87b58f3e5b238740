"""The coach of the backgammon family."""

from collections.abc import Iterable

from rollwright_core.coach.backgammon_board import position_class
from rollwright_core.coach.backgammon_cube import cube_differences
from rollwright_core.coach.backgammon_plays import play_differences
from rollwright_core.coach.differences import Coach, Comparison, Difference
from rollwright_core.games.protocol import Phase


def differences(comparison: Comparison) -> Iterable[Difference]:
    if comparison.analysis.cube:
        return cube_differences(comparison)
    return play_differences(comparison) if comparison.state.phase == Phase.MOVE else ()


COACH = Coach(differences, position_class)
