"""A record in a program's hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Move, Result
from rollwright_core.library.game import Game, history_of
from rollwright_core.records import record
from rollwright_core.records.files import read_file, write_file
from rollwright_core.records.formats.file import MoveWarning
from rollwright_core.records.history import record_of_history
from rollwright_core.records.replay import frames
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.dice import CALLER_DICE
from rollwright_core.table.table import Table


@dataclass(frozen=True)
class Record:
    """A game, match or session, checked move by move. From `read_record` or `record_game`."""

    _record: record.Record = field(repr=False)
    warnings: Sequence[MoveWarning] = ()
    """The illegal plays that were allowed to stand."""

    @property
    def player_names(self) -> Sequence[str]:
        return self._record.notes.player_names

    @property
    def headers(self) -> Sequence[tuple[str, str]]:
        """Such as the event and the date."""
        return self._record.notes.headers

    @property
    def results(self) -> list[Result | None]:
        """One for each game. None if it did not end."""
        return [played.result for played in self._record.games]

    def replay(self) -> Iterator[tuple[Game, Move | None]]:
        """Each position with the move or roll made in it, and None after a game's last."""
        for frame in frames(self._record):
            yield Game(Table(self._record.game, frame.state, CALLER_DICE, frame.clock)), frame.move

    def write(self, format: Literal["text", "sgf"] = "text") -> bytes:
        """The content of a file. Backgammon's `text` is match text (.mat)."""
        return write_file(self._record, format)


def read_record(content: bytes, *, allow_illegal_plays: bool = False, encoding: str = "") -> Record:
    """From the content of a file. `encoding` is for one that is not Unicode and declares none."""
    if not isinstance(content, bytes):
        raise TypeError("a record is read from bytes, such as those of Path.read_bytes()")
    warnings: list[MoveWarning] = []
    return Record(read_file(content, warnings if allow_illegal_plays else None, encoding), warnings)


def record_game(game: Game, player_names: Sequence[str] = ()) -> Record:
    """The record of the moves that were played since `new_game` or `open_game`."""
    if game.name not in SEQUENCERS:
        raise RuleError(Reason.UNSUPPORTED_FORMAT, f"{game.name} has no records", game=game.name)
    return Record(record_of_history(*history_of(game), player_names))
