"""A finished review, and the words in which the tables and the report both put it."""

from collections.abc import Sequence
from typing import NamedTuple

from rollwright import Ending, Record
from rollwright.v1.ai_pb2 import Candidate, Grade, PlayerSummary, ReviewSummary, Verdict
from rollwright.v1.backgammon_pb2 import CubeAnalysis

_OCCASION_HEADERS = ("Event", "Round", "Site", "EventDate")
_ENDINGS = {
    Ending.ENDING_RESIGNED: " by resignation",
    Ending.ENDING_DROPPED: " on a dropped double",
}


class Findings(NamedTuple):
    record: Record
    level: int
    verdicts: Sequence[Verdict]
    summary: ReviewSummary

    @property
    def game(self) -> str:
        return self.record.WhichOneof("options") or ""

    @property
    def names(self) -> list[str]:
        names = self.record.player_names
        return [name.strip() or f"Player {number}" for number, name in enumerate(names, 1)]

    @property
    def unit(self) -> str:
        """What losses and luck are measured in."""
        if not any(verdict.best.HasField("equity") for verdict in self.verdicts):
            return "win chance"
        return "normalised equity" if self.record.backgammon.match_length else "equity"

    @property
    def method(self) -> str:
        hurried = sum(verdict.cut_short for verdict in self.verdicts)
        caveat = f" A time limit cut {hurried} of the searches short." if hurried else ""
        return f"Judged at level {self.level}. Losses and luck are in {self.unit}.{caveat}"

    @property
    def title(self) -> str:
        length, games = self.record.backgammon.match_length, len(self.record.games)
        what = f", match to {length}" if length else f", {games} games" if games > 1 else ""
        return self.game.capitalize() + what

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
        points = f" {result.points} point{'s' * (result.points > 1)}" if result.win_type else ""
        match = ", and the match" if result.HasField("match_winner") else ""
        return f"{self.names[result.winner]} wins{points}{_ENDINGS.get(result.ending, '')}{match}"


def is_mistake(verdict: Verdict) -> bool:
    return verdict.grade > Grade.GRADE_GOOD


def grade(verdict: Verdict) -> str:
    return "forced" if verdict.forced else Grade.Name(verdict.grade).removeprefix("GRADE_").lower()


def roll(verdict: Verdict) -> str:
    return "-".join(map(str, verdict.game.dice))


def action(verdict: Verdict, candidate: Candidate) -> str:
    """With the cube, a roll is the choice not to double."""
    notation = candidate.move.notation
    return "no double" if notation == "roll" and verdict.HasField("cube") else notation


def anchor(verdict: Verdict) -> str:
    return f"g{verdict.game_index + 1}-t{verdict.turn_index + 1}-{verdict.game.phase}"


def prospects(candidate: Candidate, player: int) -> list[str]:
    about = [f"wins {candidate.win_probabilities[player]:.1%}"]
    if candidate.gammon_probabilities:
        about.append(f"gammons {candidate.gammon_probabilities[player]:.1%}")
    if candidate.HasField("equity"):
        about.append(f"equity {candidate.equity:+.3f}")
    return about


def cube_equities(cube: CubeAnalysis) -> dict[str, float]:
    return {
        "No double": cube.no_double,
        "Double, take": cube.double_take,
        "Double, pass": cube.double_pass,
    }


def luck(verdict: Verdict) -> str:
    return f"{verdict.luck:+.3f}" if verdict.HasField("luck") else ""


def figures(player: PlayerSummary) -> dict[str, str]:
    return {
        "Error rate": f"{player.error_rate:.4f}",
        "Decisions": str(player.decisions),
        "Total loss": f"{player.total_loss:.3f}",
        "Doubtful": str(player.doubtful),
        "Errors": str(player.errors),
        "Blunders": str(player.blunders),
        "Luck": f"{player.luck:+.3f}",
    }
