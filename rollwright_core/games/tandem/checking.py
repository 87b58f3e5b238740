"""Turns outside input into states that the kernels can trust."""

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, Result
from rollwright_core.games.tandem import kernels
from rollwright_core.games.tandem.board import (
    FENCE_NUMBERS,
    FENCES_PER_COLOUR,
    fence_numbers,
    holes_between,
    on_board,
    seats,
    unmarked_board,
)
from rollwright_core.games.tandem.kernels import Board
from rollwright_core.games.tandem.notation import colour_name, fence_name, hole_name
from rollwright_core.games.tandem.state import Colour, Fence, Fences, Rules, State

MOST_TURNS = 2**31 - 1


def checked_rules(rules: Rules, reason: Reason) -> Rules:
    if not 2 <= rules.players <= 4:
        raise RuleError(
            reason,
            f"Tandem is for 2, 3 or 4 players, not {rules.players}",
            field="players",
            value=rules.players,
            min=2,
            max=4,
        )
    if not 1 <= rules.max_turns <= MOST_TURNS:
        raise RuleError(
            reason,
            f"max_turns is from 1 to {MOST_TURNS:,}, not {rules.max_turns}",
            field="max_turns",
            value=rules.max_turns,
            min=1,
            max=MOST_TURNS,
        )
    return rules


def checked_fences(fences: Fences) -> Fences:
    """Prove each fence sound in itself, and put its south or west peg first."""
    if len(fences) != len(Colour):
        raise _impossible(
            f"a board lists 4 colours, not {len(fences)}", "colours", count=len(fences)
        )
    for colour, own in enumerate(fences):
        if len(own) not in (0, FENCES_PER_COLOUR):
            raise _impossible(
                f"a colour has 4 fences, but {colour_name(colour)} has {len(own)}",
                "fences",
                colour=colour_name(colour),
                count=len(own),
            )
    return tuple(
        tuple(_checked_fence(colour, fence) for fence in own) for colour, own in enumerate(fences)
    )


def checked_state(state: State) -> State:
    """Prove that sound rules and sound fences make a game, and give it its result if it has one."""
    players = state.players
    if not 0 <= state.player < players:
        raise _impossible(
            f"there is no player {state.player} in a game of {players}",
            "no_player",
            player=state.player,
            players=players,
        )
    _check_colours(state.fences, players)
    board = unmarked_board(fence_numbers(state.fences))
    if (slot := kernels.lay_out(board)) >= 0:
        raise _crossing(state.fences, slot)
    result = result_of(board, state.rules, state.turn)
    if result:
        if sum(kernels.finished(board, players, player) for player in range(players)) > 1:
            raise _impossible(
                "two players have finished, but the game ends with the first", "both_finished"
            )
        return state._replace(dice=(), opening=False, result=result)
    if not state.fences[state.player]:
        raise _impossible(
            f"player {state.player} is to move, but has no fences", "resigned", player=state.player
        )
    return state


def result_of(board: Board, rules: Rules, turn: int) -> Result | None:
    """A win on the last turn is a win."""
    winner = kernels.outcome(board, rules.players)
    if winner >= 0:
        finished = kernels.finished(board, rules.players, winner)
        return Result(winner, 1, Ending.FINISHED if finished else Ending.RESIGNED)
    if winner == kernels.ALL_STRANDED:
        return Result(None, 0, Ending.STRANDED)
    return Result(None, 0, Ending.TURN_LIMIT) if turn >= rules.max_turns else None


def with_forfeit(state: State, ending: Ending) -> State:
    """If the game ended because its last loser left, say how they left."""
    if state.result and state.result.ending is Ending.RESIGNED:
        return state._replace(result=state.result._replace(ending=ending))
    return state


def _checked_fence(colour: int, pegs: Fence) -> Fence:
    if pegs in FENCE_NUMBERS:
        return pegs
    if len(pegs) != 2:
        raise _impossible(
            f"a fence has 2 pegs, but one of {colour_name(colour)}'s has {len(pegs)}",
            "pegs",
            colour=colour_name(colour),
            count=len(pegs),
        )
    low, high = fence = (min(pegs), max(pegs))
    if fence in FENCE_NUMBERS:
        return fence
    length = abs(high.x - low.x) + abs(high.y - low.y)
    if not (on_board(low) and on_board(high)):
        rule, fault = "off_board", "is off the board"
    elif low.x != high.x and low.y != high.y:
        rule, fault = "diagonal", "is diagonal: a fence lies along a row or a column"
    else:
        rule, fault = "length", f"is {length} long: a fence is 1 to 6 squares long"
    whose, name = colour_name(colour), fence_name(pegs)
    raise _impossible(
        f"{whose}'s fence {name} {fault}", rule, colour=whose, fence=name, length=length
    )


def _check_colours(fences: Fences, players: int) -> None:
    if not any(fences):
        raise _impossible("the board has no fences", "empty")
    if players == 3 and fences[Colour.EAST]:
        raise _impossible(
            "east has fences, but three players take south, west and north",
            "unseated",
            colour="east",
        )
    if players == 2:
        for player, (first, second) in enumerate(seats(players)):
            if bool(fences[first]) != bool(fences[second]):
                raise _impossible(
                    f"with two players, player {player} has both {colour_name(first)} and "
                    f"{colour_name(second)}, but one of them has no fences",
                    "one_colour",
                    player=player,
                    colours=(colour_name(first), colour_name(second)),
                )


def _crossing(fences: Fences, slot: int) -> RuleError:
    colour, index = divmod(slot, FENCES_PER_COLOUR)
    fence = fences[colour][index]
    holes = set(holes_between(*fence))
    other_colour, other, hole = next(
        (other_colour, other, hole)
        for other_colour, own in enumerate(fences)
        for other in own
        for hole in holes_between(*other)
        if hole in holes
    )
    return _impossible(
        f"{colour_name(colour)}'s fence {fence_name(fence)} crosses "
        f"{colour_name(other_colour)}'s fence {fence_name(other)} at {hole_name(hole)}",
        "crossing",
        colour=colour_name(colour),
        fence=fence_name(fence),
        other_colour=colour_name(other_colour),
        other_fence=fence_name(other),
        hole=hole_name(hole),
    )


def _impossible(message: str, rule: str, **facts: object) -> RuleError:
    return RuleError(Reason.IMPOSSIBLE_POSITION, message, rule=rule, **facts)
