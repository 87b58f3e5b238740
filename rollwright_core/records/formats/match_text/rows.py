"""The lines of a game in match text, taken apart but not yet checked against the rules."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.protocol import WinType
from rollwright_core.records.formats.match_text.boards import (
    ILLEGAL_PLAY,
    SET_POS,
    read_illegal_play,
    read_set_pos,
)
from rollwright_core.records.formats.text import Line, Section, at_line, is_comment
from rollwright_core.records.formats.transcript.entries import (
    RESULTS,
    Action,
    Entry,
    Setup,
    Transcript,
)
from rollwright_core.records.record import invalid_line, invalid_record, is_not

_WORDS = {
    **dict.fromkeys(("doubles", "redoubles"), Action.DOUBLE),
    **dict.fromkeys(("takes", "accepts"), Action.TAKE),
    **dict.fromkeys(("drops", "passes", "rejects"), Action.DROP),
    **dict.fromkeys(("losses", "loses", "resigns", "resign", "resigned"), Action.LOSE),
    "beavers": Action.BEAVER,
    "raccoons": Action.RACCOON,
    "wins": Action.WIN,
}
_SIZES = {"normal": WinType.SINGLE, **{size.name.lower(): size for size in WinType}}
PLAY = re.compile(r"\b[1-6]{2} ?:\s*(?:[0-9]{1,2}|bar|b)(?:/\w{1,3}\*?)+(?![\w/])", re.I)
"""Tells a row from a note above or below the games."""
TURN = re.compile(r"[\s)](?:[1-6]{2} ?:|(?i:doubles|takes|drops))")
"""Beavers are left out, since one and its take are a single turn."""

_NUMBERING = re.compile(r"\s*[0-9]{1,5}\s*\)")
_NEXT_ROW = re.compile(r"(?<=[^\s(])\s++(?=[0-9]{1,5}\))")
_ENTRY_START = re.compile(
    rf"(?<![^\s)])(?:[0-9]{{2}} ?:|(?:{'|'.join(_WORDS)})\b)"
    # Question marks are a column of their own only where they cannot be a roll's play.
    r"|(?:(?<=\) )|(?<=\)  )|(?<= {8}))\?{3,}",
    re.I | re.A,
)
_MARKS = re.compile(r"(?<=[0-9a-z*)]) ?[!?]{1,2}(?![!?])", re.IGNORECASE)
_FIGURE = re.compile(
    r"(?:[=-]*> ?|to )?(-?[0-9]{1,10})?(?: points?)?"
    rf"(?: ?(?:(and (?:the )?match)|game|(?:a )?({'|'.join(_SIZES)})(?: game)?))?"
)
_FIRST_SCORE = re.compile(r"(\s*):(\s*)([0-9]{1,6})(\s+)")
_LAST_SCORE = re.compile(r"(.*):\s*([0-9]{1,6})")
_WIDE_GAP = re.compile(r"\S\s*( {3}|\t\s|\s\t)\s*\S|^\t\t")

# Before an entry of the left column there is a tab and a space at most.
_RIGHT_COLUMN = 11


def shown_name(name: str, player: int) -> str:
    """A name as it stands above its column, where other programs stumble on a colon."""
    return " ".join(name.replace(":", " ").split())[:30].strip() or f"Player {player + 1}"


def read_games(
    lines: Iterable[Line], sections: Sequence[Section], names: Sequence[str | None]
) -> list[Transcript]:
    """`names` are the headers', which help to split a line of names and scores."""
    has_columns = False
    for line in lines:
        if line.number > sections[0].line_number:
            has_columns = has_columns or bool(_WIDE_GAP.search(line.text))
        elif SET_POS.match(line.text):
            raise invalid_line(line.number, "Set Pos comes before a line such as 'Game 1'")
    return [_read_game(at, section, names, has_columns) for at, section in enumerate(sections, 1)]


def _read_game(
    number: int, section: Section, names: Sequence[str | None], has_columns: bool
) -> Transcript:
    game = Transcript(section.line_number, ("", ""), (), [])
    margin, ended, headed, setup = 0, False, False, None
    for line in section.lines:
        with at_line(number, line.number):
            if not (headed or game.entries) and (heading := _read_heading(line, names)):
                # A name may start as a comment does, so such a line stands until a better one.
                game, headed = heading, not is_comment(line)
                margin = _indent(line.text) if heading.names[0] else 0
            elif SET_POS.match(line.text):
                if game.entries:
                    raise invalid_record("Set Pos moves the checkers after the game has begun")
                setup = read_set_pos(line.text)
            elif is_comment(line):
                pass
            elif not game.scores:
                raise is_not(line.text, "a line of names and scores, such as 'Ann : 0   Bob : 2'")
            elif not ended or _NUMBERING.match(line.text) or PLAY.search(line.text):
                for entry in _read_line(line, margin, has_columns):
                    if ended and entry.action not in RESULTS:
                        raise invalid_record("the game goes on after the row that says who wins")
                    game.entries.append(entry)
                ended = ended or any(entry.action is Action.WIN for entry in game.entries[-2:])
    # A site that has no word for a variant sets it up with a first play that nobody made.
    sides = game.entries[0].sides if game.entries and not setup else None
    if sides and board.variant_shown(sides) is not Variant.STANDARD:
        return game._replace(entries=game.entries[1:], setup=Setup(sides))
    return game._replace(setup=setup)


def _read_heading(line: Line, names: Sequence[str | None]) -> Transcript | None:
    """A name may hold colons and digits, so weigh every place where the first could end."""
    if not (last := _LAST_SCORE.fullmatch(line.text)):
        return None
    choices = []
    for first in _FIRST_SCORE.finditer(last[1]):
        found = last[1][: first.start()].strip(), last[1][first.end() :].strip()
        as_in_headers = sum(name in names for name in found)
        weight = as_in_headers, len(first[4].expandtabs()) > 1, bool(first[1]) + bool(first[2])
        choices.append((weight, Transcript(line.number, found, (int(first[3]), int(last[2])), [])))
    return max(choices, key=lambda choice: choice[0])[1] if choices else None


def _read_line(line: Line, margin: int, has_columns: bool) -> Iterator[Entry]:
    """A line is a row, unless a site has lost the line end between two."""
    for text in [line.text] if ";" in line.text else _NEXT_ROW.split(line.text):
        yield from _read_row(Line(line.number, text), margin, has_columns)


def _read_row(line: Line, margin: int, has_columns: bool) -> list[Entry]:
    text = re.sub(r"\s", " ", line.text.expandtabs())
    numbering = _NUMBERING.match(text)
    begins = numbering.end() if numbering else 0
    # The names in a board may look like anything.
    masked = ILLEGAL_PLAY.sub(lambda found: "x" * len(found[0]), text) if ";" in text else text
    starts = [found.start() for found in _ENTRY_START.finditer(masked, begins)]
    if stray := text[begins : starts[0] if starts else None].strip():
        raise is_not(stray, "a roll and its play, a cube action or a result")
    if len(starts) > 2:
        raise invalid_record("the row has more than two columns")

    parts = [text[at:to] for at, to in zip(starts, [*starts[1:], None], strict=False)]
    columns: list[int | None] = [0, 1]
    if len(starts) == 1:
        columns = [_lone_column(line.text, margin, has_columns)]
    elif parts and re.fullmatch(r"[0-9]{2}: {7}", parts[0]) and parts[1].startswith("Wins"):
        # So GNU Backgammon writes a resignation that comes after the winner's roll.
        columns = [0, 1 if "\t" in line.text else 0]
    pairs = zip(columns, parts, strict=False)
    entries = [_read_entry(line.number, *pair) for pair in pairs if not pair[1].startswith("?")]
    if len(parts) == len(entries) == 1 and entries[0].action is Action.LOSE and not numbering:
        return [entries[0]._replace(unsure=True)]
    return entries


def _lone_column(text: str, margin: int, has_columns: bool) -> int | None:
    """The column of a row's only entry, if the space before it tells."""
    if numbering := _NUMBERING.match(text):
        # A tab may stand for any run of spaces, so the one before the number does not count.
        text, margin = text[numbering.end() :], 0
    indent = _indent(text)
    if indent - margin >= _RIGHT_COLUMN:
        return 1
    return 0 if has_columns and (numbering or indent) else None


def _indent(text: str) -> int:
    return len(text.expandtabs()) - len(text.expandtabs().lstrip())


def _read_entry(line_number: int, player: int | None, text: str) -> Entry:
    if text[0].isdigit():
        digits, _, play = map(str.strip, text.partition(":"))
        dice = int(digits[0]), int(digits[1])
        if dice == (0, 0) and not play.strip("?"):
            return Entry(line_number, player, Action.LOSE, unsure=True)
        if found := ILLEGAL_PLAY.fullmatch(play):
            return Entry(line_number, player, Action.ROLL, dice, sides=read_illegal_play(found[1]))
        return Entry(line_number, player, Action.ROLL, dice, _MARKS.sub("", play))
    words = " ".join(_MARKS.sub("", text).lower().split())
    word, rest = re.split(r"(?<=[a-z])\b", words, maxsplit=1)
    found = _FIGURE.fullmatch(rest.strip())
    if word not in _WORDS or not found:
        raise is_not(text, "a cube action or a result")
    figure, size = int(found[1]) if found[1] else None, _SIZES.get(found[3])
    return Entry(
        line_number, player, _WORDS[word], figure=figure, size=size, wins_match=bool(found[2])
    )
