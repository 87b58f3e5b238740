"""Starts the generator's processes, takes them through the stages, and adds up their counts."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import cast

from rollwright_cli.load.figures import StageFigures, summarise
from rollwright_cli.load.generator import StageTimes, generate
from rollwright_cli.load.plan import LoadError, Plan
from rollwright_cli.load.tally import Tally

_LEAD_SECONDS = 0.05

Watcher = Callable[[StageTimes, Tally], None]


def run(plan: Plan, watch: Watcher = lambda stage, tally: None) -> Iterator[StageFigures]:
    """Yield each stage's figures as it ends, and show `watch` its counts as they grow.

    On Ctrl-C it yields what the stage has measured so far, and then raises.
    """
    # gRPC does not survive a fork.
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pipes = []
        for index in range(plan.processes):
            ours, theirs = context.Pipe()
            process = context.Process(target=generate, args=(plan, index, theirs), daemon=True)
            stack.enter_context(ours)
            with theirs, _ctrl_c_held_back():
                process.start()
                stack.callback(process.join)
                stack.callback(process.kill)
            pipes.append(ours)
        list(_updates(pipes))

        for rate in plan.rates:
            start = time.monotonic() + _LEAD_SECONDS
            stage = StageTimes(
                rate, start, start + plan.warm_up, start + plan.warm_up + plan.duration
            )
            total = Tally()
            try:
                for pipe in pipes:
                    pipe.send(stage)
                for tally in _updates(pipes):
                    total.add(tally)
                    watch(stage, total)
            except KeyboardInterrupt:
                if total.calls:
                    yield summarise(
                        total, rate, min(time.monotonic(), stage.end) - stage.measure_from
                    )
                raise
            yield summarise(total, rate, plan.duration)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process started within the block never hears Ctrl-C, even while it is importing."""
    resource_tracker.ensure_running()  # Its own start would undo the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _updates(pipes: Sequence[Connection]) -> Iterator[Tally]:
    """Yield what the processes count until each has sent its last update."""
    waiting = list(pipes)
    while waiting:
        for pipe in cast(list[Connection], wait(waiting)):
            try:
                update = pipe.recv()
            except (EOFError, ConnectionError):
                raise LoadError("a process of the load generator died") from None
            if isinstance(update, LoadError):
                raise update
            if update.last:
                waiting.remove(pipe)
            yield update.tally
