"""What the benchmarks share: a fine CPU clock, and tables that paste into the docs."""

import time


def cpu_seconds(pid):
    """The CPU that a process has used, all threads together. Linux only."""
    # The id that clock_getcpuclockid(3) gives; /proc counts only in ticks of 10 ms.
    return time.clock_gettime((~pid << 3) | 2)


def verdict(target, met):
    return f"{target}: {'met' if met else 'MISSED'}"


def print_table(headings, rows):
    for row in headings, ["---"] * len(headings), *rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
