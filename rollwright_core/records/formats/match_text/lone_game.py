"""Jellyfish's single game (.gam): two names, and then rows, with no title and no score."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rollwright_core.records.formats.text import GAME, Line, is_comment

_FIRST_ROW = re.compile(r"\s*1\s*\)\s*[1-6]{2} ?:")
_NAMES = re.compile(r"\s*+(\S.*?)(?:\s{2,}+|\t)(\S.*)|\s*+(\S++)\s(\S++)| (.{31})(.+)")
_SCORE = re.compile(r":\s*[0-9]+$")


def heading(lines: Iterable[Line]) -> Line | None:
    """The line of names, with scores added as a session would have them."""
    for line, following in pairwise(line for line in lines if not is_comment(line)):
        if GAME.fullmatch(line.text):
            break
        if _FIRST_ROW.match(following.text):
            names = _NAMES.fullmatch(line.text)
            # With a score it is part of a match, whose length is lost.
            if not names or _SCORE.search(line.text):
                break
            return Line(line.number, " {} : 0   {} : 0".format(*filter(None, names.groups())))
    return None


def as_a_session(lines: Sequence[Line]) -> list[Line]:
    names = heading(lines)
    assert names, "the file was not sniffed"
    above = [Line(names.number, "0 point match"), Line(names.number, "Game 1"), names]
    return above + [line for line in lines if line.number > names.number]
