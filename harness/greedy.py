"""A player of any backgammon variant by rules of thumb, with no net and no lookahead."""

from itertools import groupby

from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.questions import Candidate, Choice

_POINTS = range(1, BAR)


class Greedy:
    """It answers as a `Player` does, but only for plays."""

    def choose(self, question, deadline):
        play = greedy_play(GAME.unpack(question.position))
        return Choice((Candidate(play.notation, (0.5, 0.5), 0.0),), 0)


def greedy_play(state):
    return max(GAME.legal_moves(state), key=lambda play: _score(GAME.apply(state, play), state))


def _score(after, before):
    """In pips, for the player who has just moved."""
    if after.result:
        return 1000 * (after.result.winner == before.on_roll)
    variant, mine, theirs = after.playing, *after.sides[:: 1 - 2 * before.on_roll]
    outside = sum(board.counts(mine)[point] * (point - 4) for point in range(7, BAR + 1))
    progress = 3 * mine[OFF] - outside / 4 - sum(max(count - 4, 0) for count in board.counts(mine))
    their_back = max(point for point in range(BAR + 1) if theirs[point])
    # What the mover has on each point that the other side has still to pass, in their numbering.
    in_their_way = {
        point: mine[board.opposite(variant, point)] for point in _POINTS if point < their_back
    }
    if variant.same_direction:
        return progress + _rows(count > 0 for count in in_their_way.values())
    score = progress + _rows(1 < count < PINNED for count in in_their_way.values())
    score += board.pip_count(theirs) + sum(2 * point for point in board.pinned(theirs))
    for point, count in in_their_way.items():
        if count == 1 and theirs[point] != PINNED:
            shooters = sum(0 < each < PINNED for each in theirs[point + 1 : point + 7])
            loss = point + 4 if variant.hits else 2 * (BAR - point)
            score -= loss * min(0.1 + 0.2 * shooters, 0.7)
    return score


def _rows(held):
    """Each point counts, and more in a row."""
    lengths = (len(list(run)) for is_held, run in groupby(held) if is_held)
    return sum(3 * length + min(length, 6) ** 2 / 2 for length in lengths)
