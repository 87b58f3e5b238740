"""Backgammon in Smart Game Format (.sgf), as GNU Backgammon saves it. White is player 0."""

from rollwright_core.records.formats.file import Format
from rollwright_core.records.formats.sgf import reading, writing

FORMAT = Format("backgammon", "sgf", "(;FF[4]GM[6]", reading.sniff, reading.read, writing.write)
