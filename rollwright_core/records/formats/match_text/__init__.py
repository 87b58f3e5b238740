"""Backgammon's match text (.mat, .txt, .gam), in the dialects of the programs that write it."""

import re

from rollwright_core.records.formats.file import File, Format
from rollwright_core.records.formats.headers import Headers
from rollwright_core.records.formats.match_text import lone_game
from rollwright_core.records.formats.match_text.boards import SET_POS
from rollwright_core.records.formats.match_text.rows import PLAY, TURN, read_games, shown_name
from rollwright_core.records.formats.match_text.writing import write
from rollwright_core.records.formats.text import (
    check_turns,
    first_lines,
    has_title,
    read_headers_and_lines,
    split_games,
)
from rollwright_core.records.formats.transcript.headers import OWN_KEYS
from rollwright_core.records.formats.transcript.reading import play_through
from rollwright_core.records.record import Record

_TITLE = re.compile(r"\s*([0-9]{1,5})[\s-]*points?\s+match\s*", re.IGNORECASE)
# In a line of names and scores, a name may look like anything.
_NO_HEADER = re.compile(rf"{SET_POS.pattern}|[^:]*+:\s[0-9]++\s[^:]*+:\s[0-9]++$", re.IGNORECASE)
_RATED = re.compile(r"(.*\S)\s*,\s*([0-9]{3,4}(?:\.[0-9]+)?)")


def sniff(file: File) -> bool:
    return has_title(file, _TITLE) or bool(lone_game.heading(first_lines(file)))


def read(file: File) -> Record:
    check_turns(file, TURN)
    headers, lines = read_headers_and_lines(file, OWN_KEYS, _NO_HEADER)
    if not has_title(file, _TITLE):
        lines = lone_game.as_a_session(lines)
    length, sections = split_games(lines, _TITLE, PLAY)
    named = headers.take_names(2)
    games = read_games(lines, sections, named)
    builder = play_through(games, int(length), headers, file.warnings)
    names = [_name(player, games[0].names[player], named[player], headers) for player in (0, 1)]
    return headers.finish(builder, names)


def _name(player: int, shown: str, in_header: str | None, headers: Headers) -> str:
    """The columns say who is who. A header may give the same name in full."""
    if in_header is not None and (not shown or shown == shown_name(in_header, player)):
        return in_header
    if not (rated := _RATED.fullmatch(shown)):
        return shown
    key = f"Player {player + 1} Elo"
    headers.add(key, headers.take(key) or rated[2])
    return rated[1]


FORMAT = Format("backgammon", "text", "7 point match", sniff, read, write)
