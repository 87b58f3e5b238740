"""The compiled rules against slow, obvious ones that share no code with them."""

import random
from itertools import product
from string import ascii_lowercase

from hypothesis import given, settings
from hypothesis import strategies as st

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind
from rollwright_core.games.tandem.standing import is_frozen, standings
from rollwright_core.games.tandem.state import Hole, Move
from tests.support.tandem import NORTH_AWAY, TANDEM, holes_of, position, random_position

BOARD = set(product(range(25), repeat=2))
FORWARD = [(0, 1), (1, 0), (0, -1), (-1, 0)]
FINISH = [
    [(x, 24) for x in range(25)],
    [(24, y) for y in range(25)],
    [(x, 0) for x in range(25)],
    [(0, y) for y in range(25)],
]
SEEDS = st.integers(0, 2**32)


def colours_of(state, player):
    return [player, player + 2] if state.players == 2 else [player]


def frozen(colour, fence):
    return all(peg in FINISH[colour] for peg in fence)


def slow_plays(state):
    """Each legal (lifted peg, new hole, anchor)."""
    taken = {hole for own in state.fences for fence in own for hole in holes_of(fence)}
    plays = set()
    for colour in colours_of(state, state.player):
        for fence in state.fences[colour]:
            if frozen(colour, fence):
                continue
            for (lifted, anchor), (dx, dy) in product([fence, fence[::-1]], FORWARD):
                path = []
                for count in range(1, state.dice[0] + 1):
                    path.append((anchor.x + count * dx, anchor.y + count * dy))
                    if (dx, dy) == FORWARD[colour] and path[-1] in FINISH[colour]:
                        break
                free = (BOARD - taken) | holes_of(fence)
                if set(path) <= free and path[-1] != lifted:
                    plays.add((lifted, path[-1], anchor))
    return plays


def slow_stranded(state, colour):
    lasting = {
        hole
        for other, own in enumerate(state.fences)
        for fence in own
        if frozen(other, fence)
        for hole in holes_of(fence)
    }
    line = "".join("#" if hole in lasting else "." for hole in FINISH[colour])
    return line.count("..") < sum(not frozen(colour, fence) for fence in state.fences[colour])


def slow_result(state):
    seated = [player for player in range(state.players) if state.fences[player]]
    for player in seated:
        colours = colours_of(state, player)
        if all(frozen(colour, fence) for colour in colours for fence in state.fences[colour]):
            return player, Ending.FINISHED
    if all(any(slow_stranded(state, c) for c in colours_of(state, player)) for player in seated):
        return None, Ending.STRANDED
    return None


def fast_plays(state):
    moves = [move for move in TANDEM.legal_moves(state) if move.kind == MoveKind.PLAY]
    plays = {(move.start, move.end, move.anchor) for move in moves}
    assert len(plays) == len(moves)
    return plays


@settings(max_examples=40)
@given(SEEDS)
def test_both_rules_agree_all_through_games_from_crowded_positions(seed):
    state, rng = random_position(seed), random.Random(seed)
    for _ in range(30):
        assert fast_plays(state) == slow_plays(state)
        moves = TANDEM.legal_moves(state)
        freezing = [move for move in moves if move.end and {move.end.x, move.end.y} & {0, 24}]
        move = rng.choice(freezing or moves)
        before, state = state, TANDEM.apply(state, move)

        changed = {frozenset(fence) for own in state.fences for fence in own} ^ {
            frozenset(fence) for own in before.fences for fence in own
        }
        moved = {frozenset((peg, move.anchor)) for peg in (move.start, move.end) if peg}
        assert changed == moved
        assert (state.result and (state.result.winner, state.result.ending)) == slow_result(state)
        assert [seat.stranded for seat in standings(state)] == [
            any(slow_stranded(state, colour) for colour in colours_of(state, player))
            for player in range(state.players)
        ]
        if state.result:
            break
        state = TANDEM.roll(state, (rng.randint(1, 6),))


@settings(max_examples=40)
@given(SEEDS)
def test_every_play_that_is_not_legal_is_refused_with_a_rule(seed):
    state = random_position(seed)
    legal = {play[:2] for play in slow_plays(state)}
    for colour in colours_of(state, state.player):
        for fence in state.fences[colour]:
            assert is_frozen(colour, fence) == frozen(colour, fence)
            for (start, anchor), (dx, dy), count in product(
                [fence, fence[::-1]], [*FORWARD, (1, 1)], range(8)
            ):
                end = Hole(anchor.x + count * dx, anchor.y + count * dy)
                try:
                    TANDEM.check_move(
                        state, Move(MoveKind.PLAY, state.player, start=start, end=end)
                    )
                    reason = None
                except RuleError as error:
                    reason = error.reason
                assert (reason is None) == ((start, end) in legal)
                assert (reason == Reason.FROZEN_FENCE) == frozen(colour, fence)


@settings(max_examples=200)
@given(SEEDS, st.sampled_from(["", "a24a25", "a24b24"]), st.sampled_from(["", "y24y25"]))
def test_both_rules_agree_on_when_a_crowded_finish_line_strands(seed, east, west):
    rng, fences, end = random.Random(seed), [], 0
    for _ in range(3):
        start = end + rng.randint(1, 2)
        end = start + rng.randint(5, 6)
        if end < 24:
            fences.append(f"{ascii_lowercase[start]}25{ascii_lowercase[end]}25")
    south = ",".join([*fences, "m10m11"])
    state = position(south=south, north=NORTH_AWAY, east=east, west=west)
    assert standings(state)[0].stranded == slow_stranded(state, 0)
