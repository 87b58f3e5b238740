"""Holes, moves and positions as text."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import MoveKind
from rollwright_core.games.tandem.board import FENCES, HOLES, on_board
from rollwright_core.games.tandem.state import Colour, Fence, Fences, Hole, Move, Rules, State

HOLE_NAMES = {hole: f"{ascii_lowercase[hole.x]}{hole.y + 1}" for hole in HOLES.values()}

_FENCES_BY_NAME = {HOLE_NAMES[fence[0]] + HOLE_NAMES[fence[1]]: fence for fence in FENCES.values()}
_PREFIX = "tandem="
_TWO_HOLES = re.compile(r"([a-z])([0-9]{1,2})[-\u2010-\u2015]?([a-z])([0-9]{1,2})")
_HEADING = re.compile(r"([0-9]{1,3}):([0-9]{1,3}):([0-9]{1,3}):")
_FENCES = r"(?:,?[a-z][0-9]++[-\u2010-\u2015]?[a-z][0-9]++)*+"
# Stopping short of a fence that is damaged, or on the next line, would give another position.
_GOES_ON = r",?[a-z0-9/]|\s*+,\s*+[a-z][0-9]"
_PASTED = re.compile(
    rf"tandem=[0-9:]++(?:{_FENCES}/){{3}}{_FENCES}(?::\w++=\w*+)*+(?!{_GOES_ON})", re.ASCII
)
_OPTION = re.compile(r"may_pass=(on|off)|max_turns=([0-9]{1,10})")
_USUAL = Rules()
_WORDS = {kind.name.lower(): kind for kind in MoveKind if kind != MoveKind.PLAY}


class PositionText(NamedTuple):
    """What a `TANDEM=` line says, which may yet be impossible."""

    rules: Rules
    player: int
    die: int
    fences: Fences


def hole_name(hole: Hole) -> str:
    """A hole off the board has no name, and is written as its coordinates."""
    return HOLE_NAMES.get(hole) or f"({hole.x}, {hole.y})"


def fence_name(fence: Fence) -> str:
    return hole_name(fence[0]) + hole_name(fence[1])


def colour_name(colour: int) -> str:
    return Colour(colour).name.lower()


def read_move(text: str, player: int) -> Move:
    """The move that the text names, legal or not."""
    bare = _bare(text)
    if holes := _read_holes(bare):
        return Move(MoveKind.PLAY, player, start=holes[0], end=holes[1])
    if bare in _WORDS:
        return Move(_WORDS[bare], player)
    raise RuleError(
        Reason.INVALID_MOVE,
        f"{quoted(text)} is not a move: write a peg's hole and its new hole, such as c1-g5, "
        "or pass, roll or resign",
        rule="unreadable",
        text=text,
    )


def looks_like_position(text: str) -> bool:
    bare = _bare(text)
    return _PREFIX in bare or bool(_HEADING.match(bare))


def read_position(text: str) -> PositionText:
    bare = _found(text).removeprefix(_PREFIX)
    heading = _HEADING.match(bare)
    if not heading:
        raise RuleError(
            Reason.INVALID_POSITION,
            f"{quoted(text)} is not a Tandem position: it must start with "
            "TANDEM=players:player to move:die:",
            rule="heading",
            text=text,
        )
    board, *options = bare[heading.end() :].split(":")
    colours = board.split("/")
    if len(colours) != len(Colour):
        raise RuleError(
            Reason.INVALID_POSITION,
            f"a Tandem position lists 4 colours as south/west/north/east, not {len(colours)}",
            rule="colours",
            count=len(colours),
        )
    fences = tuple(tuple(map(_read_fence, own.split(","))) if own else () for own in colours)
    players, player, die = map(int, heading.groups())
    return PositionText(_read_rules(players, options), player, die, fences)


def write_position(state: State) -> str:
    colours = "/".join(
        [
            ",".join([HOLE_NAMES[low] + HOLE_NAMES[high] for low, high in own])
            for own in state.fences
        ]
    )
    players, may_pass, max_turns = state.rules
    options = ":may_pass=on" * may_pass + f":max_turns={max_turns}" * (
        max_turns != _USUAL.max_turns
    )
    die = state.dice[0] if state.dice else 0
    return f"TANDEM={players}:{state.player}:{die}:{colours}{options}"


def _read_rules(players: int, options: list[str]) -> Rules:
    rules = Rules(players)
    for option in options:
        found = _OPTION.fullmatch(option)
        if not found:
            raise RuleError(
                Reason.INVALID_POSITION,
                f"{quoted(option)} is not an option of Tandem, such as may_pass=on or max_turns=60",
                rule="option",
                text=option,
            )
        if found[1]:
            rules = rules._replace(may_pass=found[1] == "on")
        else:
            rules = rules._replace(max_turns=int(found[2]))
    return rules


def _found(text: str) -> str:
    """The position in a paste, or else the rest of the text, which may have spaces anywhere."""
    bare = _bare(text)
    bare = bare[max(bare.find(_PREFIX), 0) :]
    found = set(_PASTED.findall(text.lower()))
    if len(found) > 1:
        raise RuleError(
            Reason.INVALID_POSITION,
            "the text holds two different positions: send one",
            rule="two_positions",
        )
    return found.pop() if found and not _PASTED.fullmatch(bare) else bare


def _bare(text: str) -> str:
    return "".join(text.split()).lower().removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")


def _read_holes(bare: str) -> Fence | None:
    match = _TWO_HOLES.fullmatch(bare)
    if not match:
        return None
    return (
        Hole(ascii_lowercase.index(match[1]), int(match[2]) - 1),
        Hole(ascii_lowercase.index(match[3]), int(match[4]) - 1),
    )


def _read_fence(bare: str) -> Fence:
    if fence := _FENCES_BY_NAME.get(bare):
        return fence
    fence = _read_holes(bare)
    if fence and on_board(fence[0]) and on_board(fence[1]):
        return fence
    raise RuleError(
        Reason.INVALID_POSITION,
        f"{quoted(bare)} is not a fence: write its two pegs, each from a1 to y25, such as c1g1",
        rule="fence",
        text=bare,
    )
