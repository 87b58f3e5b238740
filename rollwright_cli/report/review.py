"""The finished review of one record."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rollwright import Record, RecordWarning, ReviewSummary, Verdict
from rollwright_cli.report.words import HOW_WON, points
from rollwright_core.games.backgammon.state import Variant

_OCCASION_HEADERS = ("Event", "Round", "Site", "EventDate")


class Review(NamedTuple):
    record: Record
    level: int
    verdicts: Sequence[Verdict]
    summary: ReviewSummary
    warnings: Sequence[RecordWarning] = ()

    @property
    def game(self) -> str:
        """A variant goes by its own name, such as `long_nardi`."""
        if (variant := self.record.backgammon.variant) > Variant.STANDARD:
            return Variant(variant).name.lower()
        return self.record.WhichOneof("options") or ""

    @property
    def names(self) -> list[str]:
        return player_names(self.record)

    @property
    def played_at(self) -> tuple[str, str]:
        """The day as YYYY-MM-DD and the time as HH:MM. Each is empty if the file does not say."""
        headers = {header.key: header.value for header in self.record.headers}
        day = re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", headers.get("EventDate", ""))
        time = re.match(r"(\d\d?)\D(\d\d)", headers.get("EventTime", ""))
        return (
            "{}-{:0>2}-{:0>2}".format(*day.groups()) if day else "",
            "{:0>2}:{}".format(*time.groups()) if time else "",
        )

    @property
    def has_cube(self) -> bool:
        return self.record.backgammon.cube

    @property
    def unit(self) -> str:
        """What losses and luck are measured in."""
        if not any(verdict.best.HasField("equity") for verdict in self.verdicts):
            return "win chance"
        return "normalised equity" if self.record.backgammon.match_length else "equity"

    @property
    def method(self) -> str:
        return f"Judged at level {self.level}. Losses and luck are in {self.unit}."

    @property
    def title(self) -> str:
        length, games = self.record.backgammon.match_length, len(self.record.games)
        what = f", match to {length}" if length else f", {games} games" if games > 1 else ""
        return game_title(self.game) + what

    @property
    def occasion(self) -> list[str]:
        return [h.value for h in self.record.headers if h.key in _OCCASION_HEADERS and h.value]

    @property
    def by_game(self) -> list[list[Verdict]]:
        games: list[list[Verdict]] = [[] for _ in self.record.games]
        for verdict in self.verdicts:
            games[verdict.game_index].append(verdict)
        return games

    @property
    def final_scores(self) -> list[int]:
        last = self.record.games[-1]
        scores = list(last.scores)
        if last.result.HasField("winner"):
            total = scores[last.result.winner] + last.result.points
            scores[last.result.winner] = min(total, self.record.backgammon.match_length or total)
        return scores

    def outcome(self, game_index: int) -> str:
        played = self.record.games[game_index]
        if not played.HasField("result"):
            return "Unfinished"
        result = played.result
        if not result.HasField("winner"):
            return "A draw"
        won = f" {points(result.points)}" if result.win_type else ""
        match = ", and the match" if result.HasField("match_winner") else ""
        return f"{self.names[result.winner]} wins{won}{HOW_WON.get(result.ending, '')}{match}"


def game_title(game: str) -> str:
    return game.replace("_", " ").title()


def player_names(record: Record) -> list[str]:
    names = record.player_names
    return [name.strip() or f"Player {number}" for number, name in enumerate(names, 1)]
