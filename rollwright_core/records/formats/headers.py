"""Headers such as `; [Site "Our club"]`: a record's notes, and what its rows have no words for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rollwright_core.bounds import at_most
from rollwright_core.games.errors import RuleError, quoted
from rollwright_core.games.protocol import MoveKind
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.record import (
    DiceProof,
    GameRecord,
    Notes,
    Record,
    Turn,
    invalid_record,
    is_not,
    located,
)
from rollwright_core.records.replay import check_times, resumed_clock
from rollwright_core.table.clock import Clock, TimeControl, new_clock

Header = tuple[str, str]

CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
QUOTES = '"\u201c\u201d'
"""Around a header's value. Editors curl them unasked."""

LONGEST_LINE = 1000
MAX_HEADERS = 2000

_PROOF_KEYS = ("Dice Commitment", "Dice Entropy", "Dice Secret")
_OF_A_GAME = re.compile(r"game ([0-9]{1,9}) (position|(?:turn|times) [0-9]{1,9})", re.I | re.A)
_NEARLY_OF_A_GAME = re.compile(r"game ?[0-9]+ ?(?:position|turn|times)(?![a-z]).*", re.I | re.A)
_RESERVED = re.compile(
    r"player [1-9]|dice (commitment|entropy|secret)|clock ms( left)?|set ?pos(ition|\b.*)", re.I
)
_KEY = re.compile(rf"[^\s{QUOTES}\[\]]+( [^\s{QUOTES}\[\]]+)*")
_SWITCH = {"on": True, "off": False, "yes": True, "no": False, "true": True, "false": False}
_MS = "([0-9]{1,10})"
_CONTROL = re.compile(rf"reserve {_MS}, delay {_MS}, increment {_MS}(?:, P([1-9]) first)?", re.I)
_TIME = re.compile(rf"(?:{_MS}\+)?(?:{_MS}|-)")
_TIMES_A_LINE = 40


class Headers:
    """A file's headers. A format takes out those that it knows, and the rest are kept as notes."""

    def __init__(self) -> None:
        self._others: list[Header] = []
        self._of_games: dict[tuple[int, str, int], str] = {}
        self._count = 0

    def add(self, key: str, value: str) -> None:
        self._count += 1
        check_header_count(self._count)
        if found := _OF_A_GAME.fullmatch(key):
            word, _, turn = found[2].lower().partition(" ")
            if self._of_games.setdefault((int(found[1]), word, int(turn or 0)), value) != value:
                raise _given_twice(key)
        elif _NEARLY_OF_A_GAME.fullmatch(key):
            raise is_not(key, "a header such as Game 2 Position or Game 2 Turn 7", field=key)
        else:
            self._others.append((key, value))

    def take(self, key: str) -> str | None:
        wanted = key.lower()
        values = [value for name, value in self._others if name.lower() == wanted]
        self._others = [header for header in self._others if header[0].lower() != wanted]
        if len(set(values)) > 1:
            raise _given_twice(key)
        return values[0] if values else None

    def take_switch(self, key: str) -> bool | None:
        value = self.take(key)
        if value is not None and value.strip().lower() not in _SWITCH:
            raise invalid_record(
                f"the {key} header is On or Off, not {quoted(value)}", field=key, text=value
            )
        return None if value is None else _SWITCH[value.strip().lower()]

    def take_number(self, key: str) -> int | None:
        value = self.take(key)
        if value is not None and not re.fullmatch("[0-9]{1,10}", value.strip()):
            raise invalid_record(
                f"the {key} header is a number, not {quoted(value)}", field=key, text=value
            )
        return None if value is None else int(value)

    def take_names(self, players: int) -> list[str | None]:
        return [self.take(f"Player {player + 1}") for player in range(players)]

    def position(self, game: int) -> str:
        return self._of_games.get((game, "position", 0), "")

    def turn(self, game: int, turn: int) -> str:
        return self._of_games.get((game, "turn", turn), "")

    def finish(self, builder: RecordBuilder, names: Iterable[str]) -> Record:
        """The record with its times, and with the headers that are left as its notes."""
        for (number, word, turn), text in self._of_games.items():
            with located(f"the header Game {number} {word.title()}{f' {turn}' * bool(turn)}"):
                self._apply(builder.games, number, word, turn, text)
        proof = DiceProof(*(self.take(key) or "" for key in _PROOF_KEYS))
        with located("the Clock Ms headers"):
            clock, first = self._take_clock(builder.state.players)
        others = tuple(header for header in self._others if not _RESERVED.fullmatch(header[0]))
        record = builder.record(
            Notes(tuple(names), others, proof if any(proof) else None, clock, first)
        )
        check_times(record)
        return record

    def _apply(
        self, games: Sequence[GameRecord], number: int, word: str, turn: int, text: str
    ) -> None:
        # A file that stops midway still has the headers of what was cut off.
        if number > len(games):
            return
        if not number or (word != "position" and not turn):
            raise invalid_record("games and turns are counted from 1")
        played = games[number - 1]
        if word == "turn" and turn > len(played.turns) and played.result:
            raise invalid_record(
                f"the game ends after {len(played.turns)} turns", count=len(played.turns)
            )
        if word == "times":
            for index, time in zip(range(turn - 1, len(played.turns)), text.split(), strict=False):
                played.turns[index] = _with_time(played.turns[index], time)

    def _take_clock(self, players: int) -> tuple[Clock | None, int | None]:
        control, left = self.take("Clock Ms"), self.take("Clock Ms Left")
        if control is None and left is None:
            return None, None
        if not (found := _CONTROL.fullmatch(" ".join((control or "").split()))):
            raise invalid_record("write the clock as 'reserve 600000, delay 12000, increment 0'")
        pairs = [re.fullmatch(rf"{_MS}\+{_MS}", pair) for pair in (left or "").split()]
        times = [(int(pair[1]), int(pair[2])) for pair in pairs if pair]
        if len(times) != len(pairs):
            raise invalid_record("write each player's reserve and delay as '58000+12000'")
        first = int(found[4]) - 1 if found[4] else None
        control_read = TimeControl(*map(int, found.groups()[:3]))
        return resumed_clock(control_read, players, times, first), first


def _with_time(turn: Turn, text: str) -> Turn:
    found = _TIME.fullmatch(text)
    if not found or max(int(found[1] or 0), int(found[2] or 0)) >= 2**31:
        raise is_not(text, "a time in milliseconds, such as 4500 or 300+4500")
    moved = turn.move and turn.move.kind != MoveKind.ROLL
    elapsed_ms = int(found[2]) if found[2] and moved else None
    return turn._replace(elapsed_ms=elapsed_ms, roll_ms=int(found[1] or 0) * bool(turn.dice))


def _given_twice(key: str) -> RuleError:
    return invalid_record(f"the {key} header is given twice, with different values", field=key)


def check_header_count(count: int) -> None:
    at_most(count, MAX_HEADERS, "a record has {} headers at most")


def switch(value: bool) -> str:
    return "On" if value else "Off"


def header_line(header: Header) -> str:
    return '; [{} "{}"]'.format(*header)


def write_headers(record: Record, own: Iterable[Header], own_keys: Iterable[str]) -> list[Header]:
    """The notes, the format's `own` headers, and the times. No note may take one of `own_keys`."""
    notes, reserved = record.notes, {key.lower() for key in own_keys}
    for key, _ in notes.headers:
        if not _KEY.fullmatch(key):
            raise invalid_record(
                f"a header's key is words without quotes or brackets, not {quoted(key)}", field=key
            )
        if key.lower() in reserved or _RESERVED.fullmatch(key) or _NEARLY_OF_A_GAME.fullmatch(key):
            raise invalid_record(
                f"the {key} header is written from the record itself: leave it out", field=key
            )
    headers = []
    for header in chain(
        notes.headers,
        ((f"Player {player + 1}", name) for player, name in enumerate(notes.player_names)),
        (pair for pair in zip(_PROOF_KEYS, notes.dice_proof or (), strict=False) if pair[1]),
        own,
        _of_clock(notes),
        _of_times(record.games),
    ):
        line = header_line(header)
        if CONTROLS.search(line) or len(line) > LONGEST_LINE:
            raise invalid_record(
                f"the {quoted(header[0])} header must be one line of text, "
                f"under {LONGEST_LINE} characters",
                field=header[0],
                limit=LONGEST_LINE,
            )
        headers.append(header)
        check_header_count(len(headers))
    return headers


def _of_clock(notes: Notes) -> Iterator[Header]:
    if clock := notes.clock:
        first = "" if notes.first_clock is None else f", P{notes.first_clock + 1} first"
        yield "Clock Ms", "reserve {}, delay {}, increment {}".format(*clock.control) + first
        if clock != new_clock(clock.control, len(clock.remaining_ms)):
            yield (
                "Clock Ms Left",
                " ".join(map("{}+{}".format, clock.remaining_ms, clock.delays_ms)),
            )


def _of_times(games: Sequence[GameRecord]) -> Iterator[Header]:
    for number, played in enumerate(games, 1):
        for at in range(0, len(played.turns), _TIMES_A_LINE):
            times = [
                f"{turn.roll_ms}+" * bool(turn.roll_ms)
                + ("-" if turn.elapsed_ms is None else str(turn.elapsed_ms))
                for turn in played.turns[at : at + _TIMES_A_LINE]
            ]
            if set(times) != {"-"}:
                yield f"Game {number} Times {at + 1}", " ".join(times)
