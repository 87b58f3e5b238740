"""Plakoto, Fevga and Long Nardi, written plainly from the rules and sharing no code with ours.

A board is 24 piles in the mover's numbering. A pile is a string from the bottom up, of `x` for the
mover's checkers and `o` for the opponent's. Those that are missing have been borne off.
"""

import random

PLAKOTO, FEVGA, LONG_NARDI = GAMES = ("PLAKOTO", "FEVGA", "LONG_NARDI")


def theirs(game, point):
    """The opponent's number for a point, and the other way round."""
    return 25 - point if game == PLAKOTO else (point + 11) % 24 + 1


def start(game):
    return tuple("x" * 15 if p == 24 else "o" * 15 * (theirs(game, p) == 24) for p in range(1, 25))


def turned(game, piles):
    swap = str.maketrans("xo", "ox")
    return tuple(piles[theirs(game, point) - 1].translate(swap) for point in range(1, 25))


def points_of(piles, mark):
    return [point for point, pile in enumerate(piles, 1) for checker in pile if checker == mark]


def rows(game, piles):
    """The highest point, in the opponent's numbering, of each row of six that the mover holds."""
    held = "".join("x" if "x" in piles[theirs(game, p) - 1] else "-" for p in range(1, 25))
    return [top for top in range(6, 25) if held[top - 6 : top] == "xxxxxx"]


def step(game, piles, point, die, may_leave_head):
    """The board after a step, or None if it is not allowed."""
    if not piles[point - 1].endswith("x"):
        return None
    end, after = point - die, list(piles)
    after[point - 1] = piles[point - 1][:-1]
    if end >= 1:
        pile = piles[end - 1]
        if pile.endswith("o") and not (game == PLAKOTO and pile == "o"):
            return None
        after[end - 1] += "x"
    else:
        rearmost = max(points_of(piles, "x"))
        if rearmost > 6 or (end < 0 and point < rearmost):
            return None
        if any(pile.startswith("xo") for pile in piles):
            return None
    if game == FEVGA and point == 24:
        mine = points_of(piles, "x")
        if len(mine) == 15 and 11 < min(mine) < 24:
            return None
    if game == LONG_NARDI:
        if point == 24 and not may_leave_head:
            return None
        for top in rows(game, after):
            others = [theirs(game, other) for other in points_of(piles, "o")]
            if len(others) == 15 and min(others) > top:
                return None
    return tuple(after)


def sequences(game, piles, dice):
    """Every sequence of (point, die), short and empty ones too, with the board it leaves."""
    double = dice[0] == dice[1]
    leavers = 2 if double and dice[0] in (3, 4, 6) and piles[23] == "x" * 15 else 1
    found, known = {}, {}

    def go_on(board, left, made):
        found[made] = board
        may_leave = sum(point == 24 for point, _ in made) < leavers
        for die in set(left):
            rest = list(left)
            rest.remove(die)
            if (board, die, may_leave) not in known:
                tried = ((p, step(game, board, p, die, may_leave)) for p in range(1, 25))
                known[board, die, may_leave] = [(p, after) for p, after in tried if after]
            for point, after in known[board, die, may_leave]:
                go_on(after, rest, (*made, (point, die)))

    go_on(piles, list(dice) * (1 + double), ())
    return found


def legal(game, piles, dice):
    """The legal sequences, with the boards that they leave."""
    found = sequences(game, piles, dice)
    if game == FEVGA:
        others = [theirs(game, point) for point in points_of(piles, "o")]
        all_on = others[0] if others.count(others[0]) == 15 else None
        for against in (
            lambda board: all("x" in pile for pile in board[18:]),
            lambda board: all_on and all_on - 1 in rows(game, board),
        ):
            found = {made: board for made, board in found.items() if not against(board)} or found

    def dice_used(made):
        if not any("x" in pile for pile in found[made]):
            return 4 if dice[0] == dice[1] else 2, sum(dice) * (1 + (dice[0] == dice[1]))
        return len(made), sum(die for _, die in made)

    used = {made: dice_used(made) for made in found}
    most = max(used.values())
    return {made: board for made, board in found.items() if used[made] == most}


def result(game, piles):
    """After the mover's turn: the points that they have won, 0 for a draw, or None."""
    if game == PLAKOTO and piles[0].startswith("ox"):
        if piles[23].startswith("xo"):
            return 0
        if "x" not in piles[23]:
            return 2
    if points_of(piles, "x"):
        return None
    return 2 if len(points_of(piles, "o")) == 15 else 1


def side(piles, pin):
    """The mover's 26 counts, with `pin` for a pinned checker."""
    counts = [pin if pile.startswith("xo") else pile.count("x") for pile in piles]
    return bytes([15 - len(points_of(piles, "x")), *counts, 0])


def _appeal(game, piles):
    """Higher for pins and long rows, which random play seldom makes."""
    held = "".join("x" if pile.endswith("x") else " " for pile in piles)
    longest = max(map(len, (held + held).split()), default=0)
    return min(longest, 6) + 2 * sum(pile.startswith("ox") for pile in piles)


def steered_game(game, seed):
    """Each (board, dice, legal sequences) of a whole game. The mover changes every turn."""
    luck, piles = random.Random(seed), start(game)
    while True:
        die = luck.randint(1, 6)
        dice = (die, die if luck.random() < 0.1 else luck.randint(1, 6))
        found = legal(game, piles, dice)
        yield piles, dice, found
        boards = sorted(set(found.values()))
        piles = max(boards, key=lambda board: _appeal(game, board) + 2 * luck.random())
        if result(game, piles) is not None:
            return
        piles = turned(game, piles)


def crowded_board(game, luck):
    """A set-up board on which the mover nearly holds a row, often against a single stack."""
    piles = [""] * 24
    low = luck.choice([19, 19, 6, 1, luck.randint(1, 24), luck.randint(1, 24)])
    near = [(low + offset - 1) % 24 + 1 for offset in range(6)]
    behind = (low + 5) % 24 + 1
    mine = [point for point in near if luck.random() < 0.85]
    spare = luck.choice([near, [*near, 24, 24], [(low + n) % 24 + 1 for n in range(12)], [24]])
    mine += [luck.choice(spare) for _ in range(luck.choice([15, 15, 15, 7]) - len(mine))]
    for point in mine:
        piles[point - 1] += "x"
    empty = [point for point in range(1, 25) if not piles[point - 1]]
    spots = luck.choice([[behind], [12], luck.sample(empty, 2), luck.sample(empty, 7)])
    spots = [point for point in spots if point in empty] or empty[:1]
    if game == PLAKOTO:
        spots += [point for point in range(2, 24) if piles[point - 1] == "x"][: luck.randint(0, 2)]
    for _ in range(luck.choice([15, 15, 15, 14])):
        piles[luck.choice(spots) - 1] += "o"
    return tuple(piles)
