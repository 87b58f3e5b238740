"""A review summed up: each player's ratings, mistakes and luck."""

from collections import Counter
from dataclasses import dataclass, field

from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Grade
from rollwright_core.analysis.review import CubeMistake, Finding
from rollwright_core.games.protocol import Ending
from rollwright_core.records.record import Record

PR_PER_ERROR_RATE = 500

_PLAYED_OUT = (Ending.FINISHED, Ending.RESIGNED, Ending.DROPPED, Ending.STRANDED, Ending.TURN_LIMIT)


@dataclass
class Losses:
    """Of one player's decisions of some kind."""

    decisions: int = 0
    total: float = 0.0

    def add(self, loss: float) -> None:
        self.decisions += 1
        self.total += loss

    @property
    def error_rate(self) -> float:
        return self.total / self.decisions if self.decisions else 0.0

    @property
    def pr(self) -> float:
        return PR_PER_ERROR_RATE * self.error_rate


@dataclass
class Performance:
    """As `PlayerSummary` in the API."""

    name: str
    result: float | None
    luck_adjusted_result: float | None
    match_chances_lost: float | None
    overall: Losses = field(default_factory=Losses)
    checkers: Losses = field(default_factory=Losses)
    cube: Losses = field(default_factory=Losses)
    grades: Counter[Grade] = field(default_factory=Counter)
    cube_mistakes: Counter[CubeMistake] = field(default_factory=Counter)
    luck: float = 0.0


class Summary:
    def __init__(self, record: Record) -> None:
        self._is_match = MEASURES[record.game.name].is_match(record.games[0].start)
        self._results = {
            index: played.result
            for index, played in enumerate(record.games)
            if played.result and played.result.ending in _PLAYED_OUT
        }
        self.players = []
        for player, name in enumerate(record.notes.player_names):
            result = self._result(record, player)
            self.players.append(Performance(name, result, result, 0.0 if self._is_match else None))

    def match_chances_lost(self, finding: Finding) -> float | None:
        if not (self._is_match and finding.verdict):
            return None
        return finding.verdict.played.loss * finding.analysis.stake

    def add(self, finding: Finding) -> None:
        decision, analysis, verdict = finding
        if decision.game_index in self._results:
            for player, luck in zip(self.players, analysis.luck, strict=False):
                if player.luck_adjusted_result is not None:
                    player.luck_adjusted_result -= luck * analysis.stake
        if verdict is None:
            return
        player = self.players[verdict.player]
        if analysis.luck:
            player.luck += analysis.luck[verdict.player]
        if not verdict.counted:
            return
        loss = verdict.played.loss
        player.overall.add(loss)
        (player.cube if analysis.cube else player.checkers).add(loss)
        player.grades[verdict.played.grade] += 1
        if verdict.cube_mistake:
            player.cube_mistakes[verdict.cube_mistake] += 1
        if player.match_chances_lost is not None:
            player.match_chances_lost += loss * analysis.stake

    def _result(self, record: Record, player: int) -> float | None:
        results = list(self._results.values())
        if not self._is_match:
            winnings = MEASURES[record.game.name].winnings
            return sum(winnings(result, player) for result in results) if results else None
        if len(results) < len(record.games) or results[-1].match_winner is None:
            return None
        return float(results[-1].match_winner == player)
