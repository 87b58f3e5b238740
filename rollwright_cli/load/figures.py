"""What a stage measured, and whether it passed. These fields are also the JSON report's."""

from collections.abc import Iterator

from msgspec import Struct

from rollwright_cli.load.tally import Calls, Tally

_SATURATED = 0.9
_NEGLIGIBLE_LATENESS_MS = 5.0


class CallFigures(Struct, frozen=True):
    count: int
    answers_per_second: float
    full_answers_per_second: float
    """Less those that were cut short."""
    p50_ms: float | None
    p95_ms: float | None
    p99_ms: float | None
    cut_short: int
    errors: dict[str, int]


class GeneratorFigures(Struct, frozen=True):
    limit: str | None
    """How the generator, and not the server, was the limit, if it was."""
    cpu_share: float
    lateness_p99_ms: float | None
    unsent: int


class StageFigures(Struct, frozen=True):
    rate: float | None
    seconds: float
    calls: dict[str, CallFigures]
    total: CallFigures
    error_rate: float
    """A call that the generator could not send counts as an error."""
    games_finished: dict[str, int]
    generator: GeneratorFigures


def stage_name(rate: float | None) -> str:
    return "flat out" if rate is None else f"{rate:,.10g} calls/s"


def summarise(tally: Tally, rate: float | None, seconds: float) -> StageFigures:
    total = _call_figures(tally.total(), seconds)
    due = total.count + tally.unsent
    return StageFigures(
        rate=rate,
        seconds=round(seconds, 3),
        calls={name: _call_figures(calls, seconds) for name, calls in sorted(tally.calls.items())},
        total=total,
        error_rate=(sum(total.errors.values()) + tally.unsent) / due if due else 0.0,
        games_finished=dict(sorted(tally.games_finished.items())),
        generator=GeneratorFigures(
            limit=_generator_limit(tally, total),
            cpu_share=round(tally.busiest, 3),
            lateness_p99_ms=tally.lateness.milliseconds(99),
            unsent=tally.unsent,
        ),
    )


def _call_figures(calls: Calls, seconds: float) -> CallFigures:
    return CallFigures(
        count=calls.count,
        answers_per_second=round(calls.arrived / seconds, 3),
        full_answers_per_second=round(calls.arrived_whole / seconds, 3),
        p50_ms=calls.latency.milliseconds(50),
        p95_ms=calls.latency.milliseconds(95),
        p99_ms=calls.latency.milliseconds(99),
        cut_short=calls.cut_short,
        errors=dict(calls.errors.most_common()),
    )


def _generator_limit(tally: Tally, total: CallFigures) -> str | None:
    if tally.unsent:
        return f"it could not send {tally.unsent:,} of the calls"
    if tally.busiest >= _SATURATED:
        return f"one of its processes used {tally.busiest:.0%} of a core"
    late = tally.lateness.milliseconds(99) or 0
    if late > max(_NEGLIGIBLE_LATENESS_MS, (total.p99_ms or 0) / 4):
        return f"it sent 1% of the calls {late:,.0f} ms or more late"
    return None


def breaches(stage: StageFigures, max_p99_ms: float | None, max_error_rate: float) -> Iterator[str]:
    """Yield a line for each threshold that the stage is past."""
    name = stage_name(stage.rate)
    if not stage.total.count:
        yield f"{name}: no call was measured"
    if stage.error_rate > max_error_rate:
        yield f"{name}: the error rate is {stage.error_rate:.4g}, over {max_error_rate:g}"
    for call, figures in stage.calls.items():
        if max_p99_ms is not None and (figures.p99_ms or 0) > max_p99_ms:
            yield f"{name}: the p99 of {call} is {figures.p99_ms:g} ms, over {max_p99_ms:g} ms"
