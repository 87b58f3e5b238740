"""Tandem's text: rounds of turns such as `P1 4: c1-g5`."""

import re

from rollwright_core.games.errors import quoted
from rollwright_core.games.protocol import Ending, Result
from rollwright_core.games.tandem.game import GAME as TANDEM
from rollwright_core.games.tandem.state import Options
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.formats.file import File, Format
from rollwright_core.records.formats.headers import switch, write_headers
from rollwright_core.records.formats.text import (
    Section,
    WrittenTurn,
    at_line,
    check_turns,
    encode,
    has_title,
    is_comment,
    read_headers_and_lines,
    split_games,
)
from rollwright_core.records.record import (
    GameRecord,
    Record,
    Scores,
    first_roll,
    invalid_record,
)
from rollwright_core.records.sequencing import TandemSequencer

_TITLE = re.compile(r"\s*([0-9]{1,3})[\s-]+players?\s+tandem", re.IGNORECASE)
_NUMBERED = re.compile(r"^\s*[0-9]{1,6}\s*\)")
# A turn starts at a seat, which a hole in column p never looks like: a die or a word follows it.
_TURN_START = re.compile(
    r"(?<!\S)(?=p[1-9]\s+(?:[0-9]+\s*:|resign|pass|forfeit|timeout))", re.IGNORECASE
)
# Tells a row from a note above or below the games.
_PLAY = re.compile(r"\bp[1-9]\s+[1-6]\s*:", re.IGNORECASE)
_RESULT = re.compile(r"\s*(?:p([1-9])\s+wins|draw)", re.IGNORECASE)
_OWN_KEYS = ("MayPass", "MaxTurns", "Scores")
_COLUMN = 18


def sniff(file: File) -> bool:
    return has_title(file, _TITLE)


def read(file: File) -> Record:
    check_turns(file, _TURN_START)
    headers, lines = read_headers_and_lines(file, _OWN_KEYS)
    players, sections = split_games(lines, _TITLE, _PLAY)
    options = Options(int(players), headers.take_switch("MayPass"), headers.take_number("MaxTurns"))
    scores = _read_scores(headers.take("Scores"))
    builder = RecordBuilder(TANDEM, options)
    for number, section in enumerate(sections, 1):
        position = headers.position(number)
        _read_game(builder, number, section, position, scores if number == 1 else ())
    names = [name or "" for name in headers.take_names(int(players))]
    return headers.finish(builder, names)


def write(record: Record) -> bytes:
    first = record.games[0]
    rules = first.start.rules
    own = [("MayPass", switch(rules.may_pass)), ("MaxTurns", str(rules.max_turns))]
    if any(first.scores):
        own.append(("Scores", "-".join(map(str, first.scores))))
    body = ["", f"{rules.players} player Tandem"]
    for number, played in enumerate(record.games, 1):
        if played.start != TandemSequencer().begin(
            Options(), "", (), played.first_roll, played.start
        ):
            own.append((f"Game {number} Position", TANDEM.format_position(played.start)))
        body += ["", f" Game {number}", *_write_game(played)]
    return encode(write_headers(record, own, _OWN_KEYS), body)


def _read_scores(text: str | None) -> Scores:
    if text and not re.fullmatch(r"[0-9]{1,6}(-[0-9]{1,6})+", text):
        raise invalid_record(
            f"the Scores header is numbers such as 2-1, not {quoted(text)}",
            field="Scores",
            text=text,
        )
    return tuple(map(int, text.split("-"))) if text else ()


def _read_game(
    builder: RecordBuilder, number: int, section: Section, position: str, scores: Scores
) -> None:
    turns: list[tuple[int, WrittenTurn]] = []
    claimed, last_line = None, section.line_number
    for line in section.lines:
        with at_line(number, line.number):
            is_note = claimed and not (_NUMBERED.match(line.text) or _PLAY.search(line.text))
            if is_note or is_comment(line):
                continue
            if claimed:
                raise invalid_record(
                    f"{quoted(line.text.strip())} comes after the game's result",
                    text=line.text.strip(),
                )
            last_line = line.number
            if found := _RESULT.fullmatch(line.text):
                claimed = Result(int(found[1]) - 1 if found[1] else None, 0, Ending.RESIGNED)
            else:
                row = _NUMBERED.sub("", line.text).strip()
                turns += [(line.number, WrittenTurn.read(t)) for t in _TURN_START.split(row) if t]

    with at_line(number, section.line_number):
        builder.begin(position, scores, first_roll(turn for _, turn in turns))
    for line_number, turn in turns:
        with at_line(number, line_number):
            turn.add_to(builder)
    with at_line(number, last_line):
        builder.end(claimed)


def _write_game(played: GameRecord) -> list[str]:
    """A row for each round, and a column for each seat."""
    rows: list[str] = []
    seat = played.start.players
    for turn in played.turns:
        if turn.player <= seat:
            rows.append("")
        seat = turn.player
        rows[-1] = f"{rows[-1]:<{seat * _COLUMN}}{WrittenTurn.of(turn)}"
    lines = [f"{number:4}) {row}" for number, row in enumerate(rows, 1)]
    if result := played.result:
        lines.append("      Draw" if result.winner is None else f"      P{result.winner + 1} wins")
    return lines


FORMAT = Format(TANDEM.name, "text", "2 player Tandem", sniff, read, write)
