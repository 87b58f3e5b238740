"""Matches between strangers. Rollwright knows the rules, and SQLite remembers.

Tokens never leave this file: whoever holds one can move for every seat.
"""

import re
import secrets
import sqlite3
from contextlib import suppress
from typing import Any

from clock import now_ms
from google.protobuf.json_format import MessageToDict

from rollwright import (
    BackgammonOptions,
    Client,
    DiceSource,
    Game,
    Grade,
    InvalidInputError,
    Move,
    Phase,
    Record,
    TandemOptions,
    TimeControl,
)

SCHEMA = """
-- Whoever has a link is that player. The spectators' link has no player.
CREATE TABLE IF NOT EXISTS links (link TEXT PRIMARY KEY, match TEXT, player INTEGER, words TEXT);
CREATE INDEX IF NOT EXISTS links_by_match ON links (match);
CREATE TABLE IF NOT EXISTS names (link TEXT PRIMARY KEY, name TEXT);
-- Step 0 is the first token. Each later one is a move, and the token after it.
CREATE TABLE IF NOT EXISTS steps (
    match TEXT, number INTEGER, move BLOB, token TEXT, at_ms INTEGER, PRIMARY KEY (match, number)
);
"""
MAX_WORDS_BYTES = 30  # Four players' words fit in Rollwright's 128 bytes of entropy.
MAX_NAME_LENGTH = 30
MAX_ELAPSED_MS = 2**31 - 1


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def create(
    db: sqlite3.Connection, engine: Client, game: str, size: int, clock: TimeControl
) -> list[str]:
    """A link for each seat, and last the spectators'. `size` is points, or Tandem's players."""
    if game not in ("backgammon", "tandem"):
        raise Refused(400, "the game is backgammon or tandem")
    first = engine.new_game(
        backgammon=BackgammonOptions(match_length=size) if game == "backgammon" else None,
        tandem=TandemOptions(players=size) if game == "tandem" else None,
        dice_source=DiceSource.DICE_SOURCE_CHECKABLE,
        clock=clock,
    ).game
    match, seats = secrets.token_hex(8), range(len(first.clock.remaining_ms))
    links = [(secrets.token_urlsafe(16), match, player) for player in (*seats, None)]
    now = now_ms(db)
    with db:
        db.executemany("INSERT INTO links VALUES (?, ?, ?, NULL)", links)
        db.execute("INSERT INTO steps VALUES (?, 0, NULL, ?, ?)", (match, first.state, now))
    return [link for link, _, _ in links]


class Visit:
    """One request by a player or a spectator. Nothing outlives it, so a restart loses nothing."""

    def __init__(self, db: sqlite3.Connection, engine: Client, link: str) -> None:
        self.db, self.engine, self.link = db, engine, link
        row = db.execute("SELECT match, player FROM links WHERE link = ?", (link,)).fetchone()
        if not row:
            raise Refused(404, "there is no match at this link")
        self.match, self.player = row
        self._load()

    def view(self) -> dict[str, Any]:
        """All that the page shows."""
        self._catch_up()
        game = self._game_to_play()
        return {
            "you": self.player,
            "names": self.names,
            "step": self.step,
            "waitingForWords": [seat for seat, words in enumerate(self.words) if words is None],
            "game": public(game),
            "offered": game is not self.game,
            "elapsedMs": self._elapsed_ms(),
            "legal": self._legal(game),
            "played": [MessageToDict(move) for move in self._moves()],
        }

    def give_words(self, words: str, name: str) -> None:
        """A player's share of the dice's entropy. The others see it only once all have given."""
        self._require_seat()
        words, name = words.strip(), name.strip()
        if not (words.isprintable() and 0 < len(words.encode()) <= MAX_WORDS_BYTES):
            raise Refused(400, f"give one line of 1 to {MAX_WORDS_BYTES} bytes")
        if not (name.isprintable() and len(name) <= MAX_NAME_LENGTH):
            raise Refused(400, f"a name is one line of up to {MAX_NAME_LENGTH} characters")
        with self.db:
            query = "UPDATE links SET words = ? WHERE link = ? AND words IS NULL"
            if not self.db.execute(query, (words, self.link)).rowcount:
                raise Refused(409, "you have given your words already")
            self.db.execute("INSERT INTO names VALUES (?, ?)", (self.link, name))
        self._load()

    def move(self, step: int, notation: str) -> None:
        """`step` is the one that the player saw, so a stale page or a second click is refused."""
        self._require_seat()
        if self.step == 0:
            raise Refused(409, "the match starts once every player has given their words")
        try:
            if notation == "forfeit":  # It means the same whatever has happened meanwhile.
                while not self._play(notation, self.player):
                    pass
            elif step != self.step or not self._play(notation, self.player):
                raise Refused(409, "the game has moved on: look again")
        except InvalidInputError as error:
            seats = {f"player {seat}": name for seat, name in enumerate(self.names)}
            named = re.sub(r"player \d", lambda found: seats.get(found[0], found[0]), str(error))
            raise Refused(400, named) from None

    def file(self) -> bytes:
        return self.engine.write_record(self._record()).content

    def review(self) -> dict[str, Any]:
        """Each player's rating, if they made a decision, and the blunders with their positions."""
        *parts, last = self.engine.review_record(self._record(), level=6, explain=True)
        return {
            "pr": [player.pr if player.decisions else None for player in last.summary.players],
            "blunders": [
                {
                    "game": public(verdict.game),
                    "played": MessageToDict(verdict.played.move),
                    "best": MessageToDict(verdict.best.move),
                    "reasons": [reason.text for reason in verdict.played.reasons],
                }
                for verdict in (part.verdict for part in parts)
                if verdict.counted and verdict.grade == Grade.GRADE_BLUNDER
            ],
        }

    def _game_to_play(self) -> Game:
        """A player who offers to resign in their own turn may play on, and their clock runs.

        So they are shown the game as it was before the offer.
        """
        game, clock = self.game, self.game.clock
        if not (clock.HasField("running") and clock.running == self.player != game.player):
            return game
        query = "SELECT token FROM steps WHERE match = ? AND number < ? ORDER BY number DESC"
        for (token,) in self.db.execute(query, (self.match, self.step)).fetchall():
            game = self.engine.get_game(token).game
            if not game.backgammon.HasField("resignation"):
                break
        game.clock.CopyFrom(clock)
        return game

    def _legal(self, game: Game) -> dict[str, Any]:
        anyones = game.phase == Phase.PHASE_GAME_OVER and self.player is not None
        if self.step == 0 or not (anyones or game.player == self.player):
            return {}
        return MessageToDict(self.engine.legal_moves(game.state, step_by_step=True))

    def _catch_up(self) -> None:
        """The moves that are the site's to make. It makes them when someone looks."""
        clock = self.game.clock
        if self.step == 0 and None not in self.words:
            self._play("roll", entropy=self._entropy())
        elif clock.HasField("running") and self._elapsed_ms() > clock.timeout_after_ms:
            self._play("timeout")

    def _play(self, notation: str, player: int | None = None, entropy: str = "") -> bool:
        """Says whether the move counted: of two made at once, the primary key lets one in."""
        reply = self.engine.apply_move(
            self.game.state, notation, player=player, entropy=entropy, elapsed_ms=self._elapsed_ms()
        )
        step = self.match, self.step + 1, reply.move.SerializeToString(), reply.game.state, self.now
        counted = False
        with suppress(sqlite3.IntegrityError), self.db:
            self.db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", step)
            counted = True
        self._load()
        return counted

    def _record(self) -> Record:
        if self.game.phase != Phase.PHASE_OVER:
            raise Refused(409, "the match is still being played")
        query = "SELECT token FROM steps WHERE match = ? AND number = 0"
        (first,) = self.db.execute(query, (self.match,)).fetchone()
        record = self.engine.apply_moves(first, self._moves(), entropy=self._entropy()).record
        record.player_names[:] = self.names
        return record

    def _load(self) -> None:
        query = "SELECT number, token, at_ms FROM steps WHERE match = ? ORDER BY number DESC"
        self.step, token, self.moved_at_ms = self.db.execute(query, (self.match,)).fetchone()
        self.game = self.engine.get_game(token).game
        self.now = now_ms(self.db)
        query = """
            SELECT words, name FROM links LEFT JOIN names USING (link)
            WHERE match = ? AND player NOT NULL ORDER BY player
        """
        seats = self.db.execute(query, (self.match,)).fetchall()
        self.words = [words for words, _ in seats]
        self.names = [name or f"Player {seat + 1}" for seat, (_, name) in enumerate(seats)]

    def _moves(self) -> list[Move]:
        query = "SELECT move FROM steps WHERE match = ? AND number BETWEEN 1 AND ? ORDER BY number"
        return [Move.FromString(row[0]) for row in self.db.execute(query, (self.match, self.step))]

    def _entropy(self) -> str:
        return "|".join(self.words)

    def _elapsed_ms(self) -> int:
        """The clocks start with the first roll."""
        return min(max(self.now - self.moved_at_ms, 0), MAX_ELAPSED_MS) if self.step else 0

    def _require_seat(self) -> None:
        if self.player is None:
            raise Refused(403, "this link is for watching")


def public(game: Game) -> dict[str, Any]:
    """A game as the board takes it, less its token."""
    fields = MessageToDict(game, always_print_fields_with_no_presence=True)
    del fields["state"]
    return fields
