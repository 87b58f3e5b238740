"""Says which rule a play breaks. Whether it breaks one is for the kernels to say."""

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.tandem.board import (
    distance_to_finish,
    holes_between,
    on_board,
    seats,
)
from rollwright_core.games.tandem.notation import colour_name, fence_name, hole_name
from rollwright_core.games.tandem.standing import is_frozen
from rollwright_core.games.tandem.state import Fence, Hole, State


def refusal(state: State, start: Hole, end: Hole) -> RuleError:
    """Why moving the peg at `start` to `end` is not among the legal plays."""
    error = _refusal(state, start, end)
    error.facts |= {"from": hole_name(start), "to": hole_name(end)}
    return error


def _refusal(state: State, start: Hole, end: Hole) -> RuleError:
    if not on_board(start):
        return RuleError(
            Reason.NO_PEG, "the peg to lift is off the board, which is a1 to y25", rule="off_board"
        )
    found = _fence_at(state, start)
    if not found:
        return RuleError(Reason.NO_PEG, f"there is no peg at {hole_name(start)}", rule="empty")
    colour, fence = found
    name = f"{colour_name(colour)}'s fence {fence_name(fence)}"
    facts = _fence_facts(state, colour, fence)
    if start not in fence:
        return RuleError(
            Reason.NO_PEG,
            f"there is no peg at {hole_name(start)}, only the band of {name}",
            rule="band",
            **facts,
        )
    if colour not in seats(state.players)[state.player]:
        yours = [colour_name(own) for own in seats(state.players)[state.player]]
        return RuleError(
            Reason.NO_PEG,
            f"the peg at {hole_name(start)} is {colour_name(colour)}'s, "
            f"and you play {' and '.join(yours)}",
            rule="not_yours",
            colours=yours,
            **facts,
        )
    if is_frozen(colour, fence):
        return RuleError(
            Reason.FROZEN_FENCE, f"{name} is frozen: both its pegs are on the finish line", **facts
        )
    if not on_board(end):
        return RuleError(
            Reason.NO_ROOM,
            f"there is no room: the peg at {hole_name(start)} would leave the board, "
            "which is a1 to y25",
            rule="off_board",
        )
    anchor = fence[start == fence[0]]
    return _misplaced(state, colour, start, anchor, end) or _blocked(
        state, colour, start, anchor, end
    )


def _misplaced(state: State, colour: int, start: Hole, anchor: Hole, end: Hole) -> RuleError | None:
    play, die = f"{hole_name(start)}-{hole_name(end)}", state.dice[0]
    if end == start:
        return RuleError(
            Reason.INVALID_MOVE,
            f"{play} is no move: it puts the peg back in the same hole",
            rule="same_hole",
        )
    rule = f"the peg goes {_holes(die)} from its anchor at {hole_name(anchor)}"
    facts = {"anchor": hole_name(anchor), "die": die}
    if end.x != anchor.x and end.y != anchor.y:
        return RuleError(
            Reason.WRONG_DISTANCE,
            f"{play} is diagonal: {rule}, along a row or a column",
            rule="diagonal",
            **facts,
        )
    length = abs(end.x - anchor.x + end.y - anchor.y)
    arrives = distance_to_finish(colour, anchor) and not distance_to_finish(colour, end)
    if length == die or (arrives and length < die):
        return None
    return RuleError(
        Reason.WRONG_DISTANCE,
        f"{play} does not fit a roll of {die}: {rule}, not {length}",
        rule="dice",
        length=length,
        **facts,
    )


def _blocked(state: State, colour: int, start: Hole, anchor: Hole, end: Hole) -> RuleError:
    free, hole, (other_colour, other) = next(
        (index - 1, hole, found)
        for index, hole in enumerate(holes_between(anchor, end))
        if (found := _fence_at(state, hole)) and anchor not in found[1]
    )
    play = f"{hole_name(start)}-{hole_name(end)}"
    crossing = (
        f"crosses {colour_name(other_colour)}'s fence {fence_name(other)} at {hole_name(hole)}"
    )
    facts = {"hole": hole_name(hole), **_fence_facts(state, other_colour, other)}
    if is_frozen(colour, (anchor, end)):
        return RuleError(
            Reason.NO_ROOM,
            f"{play} has no room on the finish line: it needs {_holes(state.dice[0])} free beside "
            f"{hole_name(anchor)} and has {free}, so it {crossing}",
            rule="finish_line",
            anchor=hole_name(anchor),
            die=state.dice[0],
            count=free,
            **facts,
        )
    return RuleError(Reason.CROSSES_FENCE, f"{play} {crossing}", **facts)


def _fence_facts(state: State, colour: int, fence: Fence) -> dict[str, object]:
    owner = next(player for player, own in enumerate(seats(state.players)) if colour in own)
    return {"fence": fence_name(fence), "colour": colour_name(colour), "owner": owner}


def _fence_at(state: State, hole: Hole) -> tuple[int, Fence] | None:
    for colour, own in enumerate(state.fences):
        for low, high in own:
            if low.x <= hole.x <= high.x and low.y <= hole.y <= high.y:
                return colour, (low, high)
    return None


def _holes(count: int) -> str:
    return "1 hole" if count == 1 else f"{count} holes"
