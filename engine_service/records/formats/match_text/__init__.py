"""Backgammon's match text (.mat, .txt)."""

from engine_service.records.formats.file import Format
from engine_service.records.formats.match_text import reading, writing

FORMAT = Format("backgammon", "7 point match", reading.sniff, reading.read, writing.write)
