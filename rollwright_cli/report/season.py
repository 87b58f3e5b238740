"""One player's reviews over many files, summed up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from heapq import nlargest
from typing import NamedTuple

from rollwright import PlayerSummary, Record, Verdict
from rollwright_cli.report.review import Review, player_names
from rollwright_cli.report.words import is_mistake

_WORST = 10
_PR_PER_ERROR_RATE = 500
SUMS = (
    *("decisions", "checker_decisions", "cube_decisions"),
    *("total_loss", "checker_loss", "cube_loss"),
    *("doubtful", "errors", "blunders"),
    *("missed_doubles", "wrong_doubles", "wrong_takes", "wrong_passes"),
    "luck",
)


class FileSummary(NamedTuple):
    """The player's part in one file."""

    file: str
    game: str
    day: str
    time: str
    opponents: str
    score: int
    opponent_score: int
    has_cube: bool
    summary: PlayerSummary
    worst: list[Verdict]


class Season(NamedTuple):
    """One game's files, since a PR at one game says nothing of another."""

    player: str
    game: str
    level: int
    entries: list[FileSummary]

    @property
    def title(self) -> str:
        count = len(self.entries)
        return f"{self.game.capitalize()}, {count} file{'s' * (count > 1)}"

    @property
    def has_cube(self) -> bool:
        return any(entry.has_cube for entry in self.entries)

    @property
    def total(self) -> PlayerSummary:
        summaries = (entry.summary for entry in self.entries)
        return reduce(added, summaries, PlayerSummary(name=self.player))

    @property
    def worst(self) -> list[tuple[FileSummary, Verdict]]:
        mistakes = ((entry, verdict) for entry in self.entries for verdict in entry.worst)
        return nlargest(_WORST, mistakes, key=lambda mistake: mistake[1].loss)

    @property
    def method(self) -> str:
        return f"Judged at level {self.level}."


def commonest_player(records: Iterable[Record]) -> str:
    """Whoever is in most of them, as first spelt. Of several, the first."""
    names = [name for record in records for name in player_names(record)]
    counts = Counter(name.casefold() for name in names)
    return max(names, key=lambda name: counts[name.casefold()])


def seat_of(player: str, record: Record) -> int | None:
    names = [name.casefold() for name in player_names(record)]
    wanted = player.strip().casefold()
    return names.index(wanted) if wanted in names else None


def summarise_file(file: str, review: Review, seat: int) -> FileSummary:
    others = [other for other in range(len(review.names)) if other != seat]
    scores = review.final_scores
    own = [verdict for verdict in review.verdicts if verdict.player == seat and verdict.counted]
    return FileSummary(
        file,
        review.game,
        *review.played_at,
        opponents=", ".join(review.names[other] for other in others),
        score=scores[seat],
        opponent_score=max(scores[other] for other in others),
        has_cube=review.has_cube,
        summary=review.summary.players[seat],
        worst=nlargest(_WORST, filter(is_mistake, own), key=lambda verdict: verdict.loss),
    )


def seasons(player: str, level: int, entries: Sequence[FileSummary]) -> list[Season]:
    """In order of date. Files with none come last, as they were given."""
    dated = sorted(entries, key=lambda entry: (not entry.day, entry.day, entry.day and entry.time))
    return [
        Season(player, game, level, [entry for entry in dated if entry.game == game])
        for game in sorted({entry.game for entry in entries})
    ]


def added(first: PlayerSummary, second: PlayerSummary) -> PlayerSummary:
    """Rates come from the sums, so that every decision weighs the same."""
    sums = {name: getattr(first, name) + getattr(second, name) for name in SUMS}
    total = PlayerSummary(name=first.name, **sums)
    total.error_rate = total.total_loss / (total.decisions or 1)
    total.pr = _PR_PER_ERROR_RATE * total.error_rate
    total.checker_pr = _PR_PER_ERROR_RATE * total.checker_loss / (total.checker_decisions or 1)
    total.cube_pr = _PR_PER_ERROR_RATE * total.cube_loss / (total.cube_decisions or 1)
    return total
