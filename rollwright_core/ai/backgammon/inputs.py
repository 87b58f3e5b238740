"""What the nets of the games with hits see of a board. The side at offset 0 is about to roll.

Every net reads the quick inputs. The large and contact nets also read the tactics.
"""

import numpy as np

from rollwright_core.ai.backgammon.features import (
    ESCAPES,
    ahead_of,
    buried,
    distances_of,
    over,
    race_lead,
)
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.input_names import (
    ALL_NAMES,
    QUICK_NAMES,
    Endgame,
    Quick,
    Tactics,
)
from rollwright_core.ai.backgammon.planes import PLANES_SIZE, total_of, write_planes
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import (
    fastmath_kernel,
    inline_kernel,
)
from rollwright_core.compiling.masks import highest, lowest, population
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_facing, points_with
from rollwright_core.games.backgammon.kernels import HOME_POINTS, IN_PLAY, POINTS, starts
from rollwright_core.games.backgammon.points import BAR, OFF

QUICK_INPUTS, ALL_INPUTS = len(QUICK_NAMES), len(ALL_NAMES)
_QUICK_SIZE, _TACTICS_SIZE, _ENDGAME_SIZE = len(Quick), len(Tactics), len(Endgame)

_spare_pips = total_of(lambda point: point - 4 if 6 < point < 18 else 0)
_back = total_of(lambda point: int(point > 18))
_live = total_of(lambda point: int(point > 2))


@inline_kernel
def _write_quick(board: Board, side: int, row: Floats, at: int) -> int:
    """Returns the side's pips."""
    occupied = points_with(board, side, 1) & IN_PLAY
    made = points_with(board, side, 2) & POINTS
    theirs = points_facing(board, OPPONENT - side, 1) & (POINTS | 1)
    blocks = points_facing(board, OPPONENT - side, 2) & POINTS
    blots = theirs & ~blocks & POINTS
    back = highest(occupied)
    shooters = 1 << BAR if board[side + BAR] > 1 else occupied
    hitting_dice = 0
    for die in range(1, 7):
        hitting_dice += shooters >> die & blots != 0
    distances = distances_of(board, side)
    pips, left = distances & 511, distances >> 24
    row[at + Quick.CHECKERS_OFF] = over(15 - left, 8)
    row[at + Quick.ANY_OFF] = board[side + OFF] > 0
    row[at + Quick.PIPS] = over(pips, 100)
    row[at + Quick.PIPS_TO_HOME] = over(distances >> 9 & 511, 50)
    row[at + Quick.CROSSOVERS] = over(distances >> 18 & 63, 10)
    row[at + Quick.BACK_CHECKER] = over(back, 24)
    row[at + Quick.HOME_POINTS] = over(population(made & HOME_POINTS) ** 2, 25)
    row[at + Quick.DIRECT_SHOTS] = over(hitting_dice * (12 - hitting_dice), 25)
    row[at + Quick.BACK_CHECKER_BLOCKED] = over(36 - ESCAPES[ahead_of(blocks, back), 0], 25)
    row[at + Quick.BLOTS_TO_HIT] = over(population(blots & (1 << back) - 1), 3)
    row[at + Quick.ODD_TO_BEAR_OFF] = left & 1 if back <= 6 else 0
    return pips


@fastmath_kernel
def write_quick(board: Board, row: Floats) -> None:
    """The board must be one on which nobody has won."""
    write_planes(board, 0, row, 0)
    write_planes(board, OPPONENT, row, PLANES_SIZE)
    mine = _write_quick(board, 0, row, 2 * PLANES_SIZE)
    theirs = _write_quick(board, OPPONENT, row, 2 * PLANES_SIZE + _QUICK_SIZE)
    row[QUICK_INPUTS - 2] = race_lead(mine, theirs)
    row[QUICK_INPUTS - 1] = over(max(overlap(board), 0), 24)


@fastmath_kernel
def overlap(board: Board) -> int:
    """How far the two back checkers are from passing each other. In a race it is negative."""
    return highest(points_with(board, 0, 1)) + highest(points_with(board, OPPONENT, 1)) - BAR


@fastmath_kernel
def _write_shots(board: Board, side: int, row: Floats, at: int) -> None:
    occupied = points_with(board, side, 1) & IN_PLAY
    made = points_with(board, side, 2) & POINTS
    free = occupied & ~made | points_with(board, side, 3) & IN_PLAY
    landings = POINTS & ~points_facing(board, OPPONENT - side, 2)
    blots = points_facing(board, OPPONENT - side, 1) & landings
    on_bar = np.int64(board[side + BAR]).item()
    hits = safe_hits = double_hits = pips_taken = points_made = pointing = 0
    for die in range(1, 7):
        entered = 1 << BAR - die & landings
        for other in range(1, die + 1):
            both = 0
            if die == other:
                moves = 0 if on_bar and not entered else 4 - on_bar
                reached = entered if on_bar else 0
                front = occupied & POINTS | reached
                for _ in range(moves):
                    front = front >> die & landings
                    reached |= front
                if moves > 1:
                    both = made >> die & landings
            elif on_bar:
                reached = entered | 1 << BAR - other & landings
                if on_bar == 1:
                    if entered:
                        reached |= (occupied | entered) >> other & landings
                    if reached >> BAR - other & 1:
                        reached |= (occupied | 1 << BAR - other) >> die & landings
            else:
                one, two = occupied >> die & landings, occupied >> other & landings
                reached = one | two | (one >> other | two >> die) & landings
                both = (
                    (free | made & ~HOME_POINTS) >> die
                    & (free | made & ~HOME_POINTS) >> other
                    & landings
                )
            ways = 1 if die == other else 2
            hit = reached & blots
            hits += ways * (hit != 0)
            safe_hits += ways * (hit > HOME_POINTS)
            double_hits += ways * (hit & hit - 1 != 0)
            pips_taken += ways * highest(hit | 1)
            points_made += ways * (both & ~made & 0b11111000 != 0)
            pointing += ways * (both & blots != 0)
    row[at + Tactics.HITS] = hits / 24
    row[at + Tactics.SAFE_HITS] = safe_hits / 24
    row[at + Tactics.DOUBLE_HITS] = double_hits / 12
    row[at + Tactics.PIPS_TAKEN] = pips_taken / 300
    row[at + Tactics.POINTS_MADE] = points_made / 24
    row[at + Tactics.POINTS_MADE_ON_BLOTS] = pointing / 12
    for die in range(1, 7):
        row[at + Tactics.CANNOT_PLAY_1 + die - 1] = starts(occupied, landings, die) == 0


@fastmath_kernel
def _write_structure(board: Board, side: int, row: Floats, at: int) -> None:
    occupied = points_with(board, side, 1) & IN_PLAY
    made = points_with(board, side, 2) & POINTS
    blocks = points_facing(board, OPPONENT - side, 2) & POINTS
    their_back = lowest(points_facing(board, OPPONENT - side, 1))
    back = highest(occupied)
    worst = worst_ahead = 36
    for point in range(15, BAR + 1):
        escapes = np.int64(ESCAPES[ahead_of(blocks, point), 0]).item()
        worst = min(worst, escapes)
        worst_ahead = min(worst_ahead, escapes if point <= back else 36)
    to_break_contact = mobility = 0
    behind = occupied >> their_back << their_back
    while behind:
        point = lowest(behind)
        behind &= behind - 1
        to_break_contact += board[side + point] * (point - their_back + 1)
        mobility += board[side + point] * ESCAPES[ahead_of(blocks, point), 0] * max(point - 6, 0)
    prime, run = 0, blocks & (1 << back) - 1
    while run:
        prime, run = prime + 1, run & run >> 1
    closed = population(blocks >> 19)
    row[at + Tactics.CONTAINMENT] = (36 - worst) / 24
    row[at + Tactics.CONTAINMENT_AHEAD] = ((36 - worst_ahead) / 24) ** 2
    row[at + Tactics.ESCAPES] = ESCAPES[ahead_of(blocks, back), 1] / 24
    row[at + Tactics.PIPS_TO_BREAK_CONTACT] = to_break_contact / 120
    row[at + Tactics.MOBILITY] = mobility / 2000
    row[at + Tactics.PRIME_AHEAD] = min(prime, 6) ** 2 / 20
    row[at + Tactics.STUCK_ON_BAR] = min(board[side + BAR], 3) * closed * closed / 25
    row[at + Tactics.BEST_ANCHOR] = (BAR - lowest(made >> 18 << 18)) / 5 if made >> 18 else 0
    row[at + Tactics.EXTRA_ANCHORS] = max(population(made >> 19) - 1, 0)
    row[at + Tactics.TIMING] = min(_spare_pips(board, side), 60) / 40
    row[at + Tactics.BURIED_CHECKERS] = buried(board, side) / 8
    row[at + Tactics.POINTS_TO_CLEAR] = population(made >> their_back >> 1) / 4


@fastmath_kernel
def _write_endgame(board: Board, side: int, row: Floats, at: int) -> None:
    occupied = points_with(board, side, 1) & IN_PLAY
    back = highest(occupied)
    next_point = highest(occupied & ~(1 << back) | 1)
    on_back, on_next = board[side + back], board[side + next_point] * (next_point > 0)
    ahead = ahead_of(points_facing(board, OPPONENT - side, 2) & POINTS, back)
    clearing = back <= 9
    row[at + Endgame.GAMMON_PRICE] = gammon_price(board, side) - 1
    row[at + Endgame.ODD_ON_BACK_POINT] = clearing * (on_back & 1)
    row[at + Endgame.ODD_ON_BACK_TWO] = clearing * (on_back + on_next & 1)
    row[at + Endgame.GAP_AHEAD_OF_BACK] = clearing * min(back - next_point - 1, 3) / 2
    row[at + Endgame.SECOND_CHECKER] = (BAR - (back if on_back > 1 else next_point)) / 16
    row[at + Endgame.CHECKERS_BACK] = _back(board, side) / 4
    row[at + Endgame.LIVE_CHECKERS] = min(15 - _live(board, side), 8) / 4
    row[at + Endgame.AT_EDGE_OF_PRIME] = (11 - highest(~ahead & 4095 | 1)) / 4


@fastmath_kernel
def write_tactics(board: Board, row: Floats) -> None:
    for index in range(2):
        side, at = index * OPPONENT, QUICK_INPUTS + index * _TACTICS_SIZE
        _write_shots(board, side, row, at)
        _write_structure(board, side, row, at)
        _write_endgame(board, side, row, QUICK_INPUTS + 2 * _TACTICS_SIZE + index * _ENDGAME_SIZE)
