"""A fleet of plain processes on loopback: Redis, `rollwright serve` and Celery workers."""

from contextlib import ExitStack, contextmanager

import psutil

from benchmarks.report import cpu_seconds
from harness.http import fetch
from harness.redis import RedisProcess
from harness.servers import ROLLWRIGHT, eventually, running_server
from harness.workers import running_worker
from rollwright import Client


class Fleet:
    def __init__(self, stack, flags, command):
        self._stack = stack
        self._command = command
        self.redis = stack.enter_context(RedisProcess())
        self.server = stack.enter_context(
            running_server(
                "--redis-url", self.redis.url, "--metrics-port", 0, *flags, command=command
            )
        )
        self.client = stack.enter_context(Client(self.server.address))
        self.workers = []
        self.add_worker()

    def add_worker(self):
        """Start one more `rollwright worker --concurrency 1`, and wait until it is warm."""
        self.workers.append(
            self._stack.enter_context(running_worker(self.redis.url, program=self._command))
        )
        counted = b"rollwright_workers %d.0" % len(self.workers)
        eventually(lambda: counted in fetch(self.server.metrics_url).body)

    def memory(self):
        """Each part's resident bytes, summed over its processes."""
        return self._sum(lambda process: process.memory_info().rss)

    def cpu_seconds(self):
        return self._sum(lambda process: cpu_seconds(process.pid))

    def redis_bytes(self):
        with self.redis.client() as client:
            info = client.info("stats")
        return info["total_net_input_bytes"] + info["total_net_output_bytes"]

    def _sum(self, measure):
        parts = {"engine": [self.server], "worker": self.workers, "Redis": [self.redis]}
        return {
            name: sum(measure(process) for member in members for process in _family(member))
            for name, members in parts.items()
        }


def _family(member):
    parent = psutil.Process(member.process.pid)
    return [parent, *parent.children(recursive=True)]


@contextmanager
def running_fleet(*flags, command=ROLLWRIGHT):
    """It starts with one worker. `flags` are the engine's."""
    with ExitStack() as stack:
        yield Fleet(stack, flags, command)
