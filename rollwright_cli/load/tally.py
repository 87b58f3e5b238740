"""Counts that processes keep apart and add up afterwards, in memory that does not grow."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Self

_BUCKETS_PER_E = 100


class Histogram(Counter[int]):
    """Times, each kept to within half a per cent."""

    def record(self, seconds: float) -> None:
        self[round(math.log(max(seconds, 1e-6)) * _BUCKETS_PER_E)] += 1

    def milliseconds(self, percent: int) -> float | None:
        """The least time that this share of all does not exceed. None if there are no times."""
        left = self.total() * percent / 100
        for bucket in sorted(self):
            left -= self[bucket]
            if left <= 0:
                return float(f"{math.exp(bucket / _BUCKETS_PER_E) * 1000:.4g}")
        return None


@dataclass
class Calls:
    """The calls of one name that were due in the measured time."""

    count: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    cut_short: int = 0
    latency: Histogram = field(default_factory=Histogram)
    """Of answers and time-outs. Quick refusals would make an overloaded server look fast."""
    arrived: int = 0
    """Answers that came in the measured time, whenever due: a backlog is not throughput."""
    arrived_whole: int = 0
    """Those of them that were not cut short."""

    def add(self, other: Self) -> None:
        self.count += other.count
        self.errors.update(other.errors)
        self.cut_short += other.cut_short
        self.latency.update(other.latency)
        self.arrived += other.arrived
        self.arrived_whole += other.arrived_whole


@dataclass
class Tally:
    calls: defaultdict[str, Calls] = field(default_factory=lambda: defaultdict(Calls))
    games_finished: Counter[str] = field(default_factory=Counter)
    unsent: int = 0
    lateness: Histogram = field(default_factory=Histogram)
    """How long after they were due calls were sent."""
    busiest: float = 0.0
    """The largest share of a core that one of the generator's processes used."""

    def add(self, other: Self) -> None:
        for name, calls in other.calls.items():
            self.calls[name].add(calls)
        self.games_finished.update(other.games_finished)
        self.unsent += other.unsent
        self.lateness.update(other.lateness)
        self.busiest = max(self.busiest, other.busiest)

    def total(self) -> Calls:
        total = Calls()
        for calls in self.calls.values():
            total.add(calls)
        return total
