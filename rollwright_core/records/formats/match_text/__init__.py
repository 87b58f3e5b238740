"""Backgammon's match text (.mat, .txt), in the dialects of the programs and sites that write it."""

import re

from rollwright_core.records.formats.file import File, Format
from rollwright_core.records.formats.match_text.boards import SET_POS
from rollwright_core.records.formats.match_text.rows import PLAY, read_games, shown_name
from rollwright_core.records.formats.match_text.writing import write
from rollwright_core.records.formats.text import has_title, read_headers_and_lines, split_games
from rollwright_core.records.formats.transcript.headers import OWN_KEYS
from rollwright_core.records.formats.transcript.reading import play_through
from rollwright_core.records.record import Record

_TITLE = re.compile(r"\s*([0-9]{1,5})[\s-]*points?\s+match\s*", re.IGNORECASE)


def sniff(file: File) -> bool:
    return has_title(file, _TITLE)


def read(file: File) -> Record:
    headers, lines = read_headers_and_lines(file, OWN_KEYS, no_header=SET_POS)
    length, sections = split_games(lines, _TITLE, PLAY)
    named = headers.take_names(2)
    games = read_games(lines, sections, named)
    builder = play_through(games, int(length), headers, file.warnings)
    names = []
    for player, (shown, name) in enumerate(zip(games[0].names, named, strict=True)):
        # The columns say who is who. A header may give the same name in full.
        in_full = name is not None and (not shown or shown == shown_name(name, player))
        names.append(name or "" if in_full else shown)
    return headers.finish(builder, names)


FORMAT = Format("backgammon", "text", "7 point match", sniff, read, write)
