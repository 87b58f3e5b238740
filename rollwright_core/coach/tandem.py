"""Tandem's coach."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rollwright_core.coach.differences import Coach, Comparison, Difference, counted, difference
from rollwright_core.games.tandem.board import distance_to_finish, holes_between, seats
from rollwright_core.games.tandem.game import GAME
from rollwright_core.games.tandem.notation import fence_name
from rollwright_core.games.tandem.standing import Standing, standings
from rollwright_core.games.tandem.state import Colour, Fence, Hole, State

_OPEN = 6
"""No roll needs more free holes."""
_FORWARD = {Colour.SOUTH: (0, 1), Colour.WEST: (1, 0), Colour.NORTH: (0, -1), Colour.EAST: (-1, 0)}

Rooms = dict[tuple[Colour, Fence], int]


class AfterPlay(NamedTuple):
    standings: tuple[Standing, ...]
    own: Rooms
    rivals: Rooms


def position_class(state: State) -> str:
    own = standings(state)[state.player]
    return "finish" if own.frozen else "opening" if own.progress < 0.25 else "middle_game"


def differences(comparison: Comparison) -> Iterator[Difference]:
    state, better, worse, _ = comparison
    good, bad = _after(state, better.notation), _after(state, worse.notation)
    yield from _progress(state, good, bad)
    yield from _blocks(state, good, bad)
    room, other = sum(good.own.values()), sum(bad.own.values())
    cramped = [key for key, free in bad.own.items() if free < good.own.get(key, _OPEN)]
    if room - other >= 2:
        colour, fence = min(cramped, key=lambda key: bad.own[key])
        free = bad.own[colour, fence]
        yield difference(
            room - other,
            "own_fence_blocked room_ahead",
            f"{{worse}} leaves the mover's fence on {{fence}} with {counted(free, 'free hole')} "
            "ahead, and {better} leaves the mover more room.",
            fence=fence_name(fence),
            holes=free,
        )


def _progress(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    player = state.player
    ahead, behind = good.standings[player], bad.standings[player]
    if behind.stranded and not ahead.stranded:
        sentence = "{worse} leaves no room for the other fences to finish, and {better} does."
        yield difference(30, "stranded not_stranded", sentence)
    if ahead.frozen > behind.frozen:
        sentence = "{better} finishes a fence, and {worse} does not."
        yield difference(8, "missed_finish fence_finished", sentence)
    elif ahead.frozen < behind.frozen:
        sentence = "{worse} finishes a fence, and {better} keeps it free to move and block."
        yield difference(2, "finished_too_soon fence_in_play", sentence)
    if ahead.distance < behind.distance:
        yield difference(
            behind.distance - ahead.distance,
            "less_progress more_progress",
            "{better} leaves the mover's pegs {better_holes} holes from the finish in all, "
            "and {worse} leaves them {worse_holes}.",
            better_holes=ahead.distance,
            worse_holes=behind.distance,
        )


def _blocks(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    opened = {key: bad.rivals[key] - free for key, free in good.rivals.items()}
    if sum(opened.values()) <= 0:
        return
    colour, fence = key = max(opened, key=lambda key: opened[key])
    was_blocked = _rooms(state)[key] < bad.rivals[key]
    after_worse = "it open" if bad.rivals[key] == _OPEN else "it {worse_holes}"
    yield difference(
        1.5 * sum(opened.values()),
        "block_given_up block_kept" if was_blocked else "fence_left_open block_made",
        f"{{better}} {'keeps' if was_blocked else 'blocks'} {{colour}}'s fence on {{fence}}"
        f"{' blocked' * was_blocked}, with {counted(good.rivals[key], 'free hole')} ahead, "
        f"and {{worse}} leaves {after_worse}.",
        colour=colour.name.lower(),
        fence=fence_name(fence),
        better_holes=good.rivals[key],
        worse_holes=bad.rivals[key],
    )


@lru_cache(maxsize=4)
def _after(state: State, notation: str) -> AfterPlay:
    after = GAME.apply(state, GAME.parse_move(state, notation))
    rooms, colours = _rooms(after), seats(state.players)[state.player]
    own = {key: free for key, free in rooms.items() if key[0] in colours}
    return AfterPlay(standings(after), own, {key: rooms[key] for key in rooms if key not in own})


def _rooms(state: State) -> Rooms:
    """How many holes are free straight ahead of each fence's best leading peg."""
    taken = {hole for own in state.fences for fence in own for hole in holes_between(*fence)}

    def ahead(colour: Colour, peg: Hole) -> int:
        east, north = _FORWARD[colour]
        steps = range(1, min(_OPEN, distance_to_finish(colour, peg)) + 1)
        blocked = (n for n in steps if Hole(peg.x + n * east, peg.y + n * north) in taken)
        return next(blocked, _OPEN + 1) - 1

    rooms = {}
    for colour, own in zip(Colour, state.fences, strict=True):
        for fence in own:
            lead = min(distance_to_finish(colour, peg) for peg in fence)
            leading = [peg for peg in fence if distance_to_finish(colour, peg) == lead]
            rooms[colour, fence] = max(ahead(colour, peg) for peg in leading)
    return rooms


COACH = Coach(differences, position_class)
