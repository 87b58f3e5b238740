"""What the benchmarks share: CPU and memory, targets, and tables that paste into the docs."""

import sys
import time
from pathlib import Path

_missed = []


def cpu_seconds(pid):
    """The CPU that a process has used, all threads together. Linux only."""
    # The id that clock_getcpuclockid(3) gives; /proc counts only in ticks of 10 ms.
    return time.clock_gettime((~pid << 3) | 2)


def megabytes(pid, field):
    """A process's resident memory: `VmRSS` now, or `VmHWM` at its peak. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


def verdict(target, met):
    """The words for a target. End with `exit_by_targets`."""
    if not met:
        _missed.append(target)
    return f"{target}: {'met' if met else 'MISSED'}"


def exit_by_targets():
    sys.exit(f"Missed: {'; '.join(map(str, _missed))}" if _missed else 0)


def print_table(headings, rows):
    for row in headings, ["---"] * len(headings), *rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
