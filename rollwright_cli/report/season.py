"""One player's reviews over many files, summed up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from heapq import nlargest
from typing import NamedTuple

from rollwright import PlayerSummary, Record, Verdict
from rollwright_cli.report.review import Review, game_title, player_names
from rollwright_cli.report.words import is_mistake, main_reason
from rollwright_core.analysis.summary import PR_PER_ERROR_RATE

USUAL_MISTAKES = 10
SUMS = (
    *("decisions", "checker_decisions", "cube_decisions"),
    *("total_loss", "checker_loss", "cube_loss"),
    *("doubtful", "errors", "blunders"),
    *("missed_doubles", "wrong_doubles", "wrong_takes", "wrong_passes"),
    "luck",
)


class Share(NamedTuple):
    """The decisions of one kind."""

    name: str
    decisions: int
    loss: float

    @property
    def pr(self) -> float:
        return PR_PER_ERROR_RATE * self.loss / self.decisions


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
    mistakes: list[Verdict]
    by_class: list[Share]


class Season(NamedTuple):
    """One game's files, since a PR at one game says nothing of another."""

    player: str
    game: str
    level: int
    entries: list[FileSummary]
    listed: int = USUAL_MISTAKES
    """How many of the worst mistakes to list."""

    @property
    def title(self) -> str:
        count = len(self.entries)
        return f"{game_title(self.game)}, {count} file{'s' * (count > 1)}"

    @property
    def has_cube(self) -> bool:
        return any(entry.has_cube for entry in self.entries)

    @property
    def total(self) -> PlayerSummary:
        summaries = (entry.summary for entry in self.entries)
        return reduce(added, summaries, PlayerSummary(name=self.player))

    @property
    def worst(self) -> list[tuple[FileSummary, Verdict]]:
        mistakes = ((entry, verdict) for entry in self.entries for verdict in entry.mistakes)
        return nlargest(self.listed, mistakes, key=lambda mistake: mistake[1].loss)

    @property
    def by_class(self) -> list[Share]:
        return _summed(share for entry in self.entries for share in entry.by_class)

    @property
    def by_reason(self) -> list[Share]:
        """Each mistake counts once, under its main reason."""
        mistakes = (verdict for entry in self.entries for verdict in entry.mistakes)
        return _summed(Share(main_reason(verdict), 1, verdict.loss) for verdict in mistakes)

    @property
    def weaknesses(self) -> dict[str, list[dict[str, str]]]:
        """Both as the rows of a table, under its title."""
        total = self.total.total_loss or 1

        def losses(share: Share) -> dict[str, str]:
            return {"Loss": f"{share.loss:.3f}", "Of all loss": f"{share.loss / total:.0%}"}

        tables = {
            "Loss by kind of position": [
                {
                    "Position": _spaced(each),
                    "Decisions": str(each.decisions),
                    **losses(each),
                    "PR": f"{each.pr:.1f}",
                }
                for each in self.by_class
            ],
            "Mistakes by reason": [
                {"Reason": _spaced(each), "Mistakes": str(each.decisions), **losses(each)}
                for each in self.by_reason
            ],
        }
        return {title: rows for title, rows in tables.items() if rows}

    @property
    def method(self) -> str:
        return f"Judged at level {self.level}."


def _summed(shares: Iterable[Share]) -> list[Share]:
    """One for each name, the costliest first."""
    named: defaultdict[str, list[Share]] = defaultdict(list)
    for share in shares:
        named[share.name or "other"].append(share)
    sums = (
        Share(name, sum(each.decisions for each in own), sum(each.loss for each in own))
        for name, own in named.items()
    )
    return sorted(sums, key=lambda share: -share.loss)


def _spaced(share: Share) -> str:
    return share.name.replace("_", " ")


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
        mistakes=list(filter(is_mistake, own)),
        by_class=_summed(Share(each.position_class, 1, each.loss) for each in own),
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
    total.pr = PR_PER_ERROR_RATE * total.error_rate
    total.checker_pr = PR_PER_ERROR_RATE * total.checker_loss / (total.checker_decisions or 1)
    total.cube_pr = PR_PER_ERROR_RATE * total.cube_loss / (total.cube_decisions or 1)
    return total
