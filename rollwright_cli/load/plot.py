"""Draws latency against load. Only this module needs matplotlib."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from rollwright_cli.load.figures import StageFigures

_MARKERS = "os^Dv<>PX*h"


def draw(stages: Sequence[StageFigures]) -> Figure:
    stages = sorted(stages, key=_offered)
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    latency, throughput = figure.subplots(1, 2, sharex=True)
    _draw_latency(latency, stages)
    _draw_throughput(throughput, stages)
    for axes in latency, throughput:
        for number, stage in enumerate(stage for stage in stages if stage.generator.limit):
            label = "" if number or axes is latency else "the generator was the limit"
            axes.axvline(_offered(stage), color="0.88", linewidth=8, zorder=0, label=label)
        axes.set_xlabel("Calls offered per second")
        axes.set_xlim(left=0)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    return figure


def _offered(stage: StageFigures) -> float:
    return stage.rate or stage.total.count / stage.seconds


def _draw_latency(axes: Axes, stages: Sequence[StageFigures]) -> None:
    names = sorted({name for stage in stages for name in stage.calls})
    for name, marker in zip(names, _MARKERS, strict=False):
        having = [stage for stage in stages if name in stage.calls]
        loads = [_offered(stage) for stage in having]
        medians = [stage.calls[name].p50_ms or math.nan for stage in having]
        tails = [stage.calls[name].p99_ms or math.nan for stage in having]
        (line,) = axes.plot(loads, medians, marker=marker, label=name)
        axes.plot(loads, tails, "--", marker=marker, fillstyle="none", color=line.get_color())
    if any(stage.total.p50_ms for stage in stages):
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set(title="Latency: p50 solid, p99 dashed", ylabel="Milliseconds")


def _draw_throughput(axes: Axes, stages: Sequence[StageFigures]) -> None:
    loads = [_offered(stage) for stage in stages]
    answers = [stage.total.full_answers_per_second for stage in stages]
    errors = [sum(stage.total.errors.values()) / stage.seconds for stage in stages]
    cut_short = [stage.total.cut_short / stage.seconds for stage in stages]
    axes.plot(loads, answers, marker="o", color="black", label="full answers")
    axes.plot(loads, cut_short, marker="^", color="tab:gray", label="cut short")
    axes.plot(loads, errors, marker="x", color="tab:red", label="errors")
    axes.set(title="Throughput", ylabel="Per second")
