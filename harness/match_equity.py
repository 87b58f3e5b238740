"""Our match equity table beside GNU Backgammon's default, Kazaross XG2."""

import re

import numpy as np

from harness.gnubg import gnubg
from rollwright_core.ai.backgammon.match_equity import match_equities
from rollwright_core.games.backgammon.state import Rules

LENGTH = 25
MAX_GAP = 0.01
MAX_RATIO = 1.06
"""Where chances are small, only their ratios say whether a cube decision will be right."""


def tables():
    """Ours and theirs, for every score at which a player trails."""
    output = gnubg(f"show matchequitytable {LENGTH}")
    rows = re.findall(r"^ *\d+-away((?: +[\d.]+)+) *$", output, re.M)
    theirs = np.array([row.split() for row in rows], float) / 100
    ours = match_equities(Rules(gammons=True, cube=True, match_length=LENGTH, crawford=True))
    trailing = np.tril_indices(LENGTH, -1)
    return {
        "Up to Crawford": (ours[0, 1:, 1:][trailing], theirs[trailing]),
        "After Crawford": (ours[1, 2:, 1], theirs[LENGTH, 1:]),
    }


def differences(ours, theirs):
    """The gap at each score, and the ratio of the larger chance to the smaller."""
    return np.abs(ours - theirs), np.maximum(ours / theirs, theirs / ours)
