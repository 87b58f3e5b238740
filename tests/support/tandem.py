"""Tandem positions for tests, written out as text or drawn at random."""

import random

import pytest

from rollwright_core.games.errors import RuleError
from rollwright_core.games.tandem.game import Tandem
from rollwright_core.games.tandem.state import Hole, Options

TANDEM = Tandem()

HOME = {
    "south": ["c1g1", "h1l1", "n1r1", "s1w1"],
    "west": ["a3a7", "a8a12", "a14a18", "a19a23"],
    "north": ["c25g25", "h25l25", "n25r25", "s25w25"],
    "east": ["y3y7", "y8y12", "y14y18", "y19y23"],
}
# North out of south's way, for positions on south's finish line.
NORTH_AWAY = "c3d3,f3g3,i3j3,l3m3"


def position(*, players=4, player=0, die=0, may_pass=None, max_turns=None, **colours):
    """The start, but for the fences given, which stand in for a colour's first ones.

    None takes a colour off the board.
    """
    texts = []
    for name, home in HOME.items():
        given = colours.get(name, None if (name, players) == ("east", 3) else "")
        fences = given.split(",") if given else []
        texts.append("" if given is None else ",".join(fences + home[len(fences) :]))
    text = f"TANDEM={players}:{player}:{die}:{'/'.join(texts)}"
    return TANDEM.new(Options(may_pass=may_pass, max_turns=max_turns), text)


def notations(state, *pegs):
    """The legal moves, or those that lift one of `pegs`."""
    listed = [move.notation for move in TANDEM.legal_moves(state)]
    return sorted(text for text in listed if not pegs or text.partition("-")[0] in pegs)


def play(state, text, player=None):
    return TANDEM.apply(state, TANDEM.parse_move(state, text, player))


def refusal(call, *arguments, **named):
    """The reason and the sentence with which a call is refused."""
    with pytest.raises(RuleError) as caught:
        call(*arguments, **named)
    return caught.value.reason, str(caught.value)


def holes_of(fence):
    (x0, y0), (x1, y1) = sorted(fence)
    return {(x, y) for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)}


def random_position(seed, **options):
    """A game in play whose fences crowd the edges, corners and finish lines, where rules bite."""
    rng = random.Random(seed)
    while True:
        players, taken = rng.choice((2, 3, 4)), set()
        leaver = rng.choice((None, None, 1, 2)) if players > 2 else None
        board = tuple(
            tuple(_random_fence(rng, colour, taken) for _ in range(4))
            if colour != leaver and (colour, players) != (3, 3)
            else ()
            for colour in range(4)
        )
        player = rng.choice([seat for seat in range(players) if seat != leaver])
        try:
            state = TANDEM.new(Options(players, board=board, **options), first_player=player)
        except RuleError:
            continue
        if not state.result:
            return TANDEM.roll(state, (rng.randint(1, 6),))


def _random_fence(rng, colour, taken):
    while True:
        side, left = rng.randint(0, 24), rng.choice((0, 0, rng.randint(0, 7), rng.randint(0, 24)))
        x, y = [(side, 24 - left), (24 - left, side), (side, left), (left, side)][colour]
        length, (dx, dy) = rng.randint(1, 6), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        fence = (Hole(x, y), Hole(x + length * dx, y + length * dy))
        if all(0 <= part <= 24 for part in fence[1]) and not holes_of(fence) & taken:
            taken |= holes_of(fence)
            return fence
