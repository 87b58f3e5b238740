"""Starts a real `rollwright worker`."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from harness.servers import ROLLWRIGHT, clean_environment, eventually


@dataclass
class Worker:
    process: subprocess.Popen[bytes]
    health_file: Path
    log_file: Path

    def log(self) -> str:
        return self.log_file.read_text()

    def children(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    def wait_until_ready(self) -> None:
        eventually(lambda: self.health_file.exists() or self.process.poll() is not None, 280)
        assert self.process.poll() is None, f"the worker ended:\n{self.log()}"

    def kill(self) -> None:
        """All its processes at once, as when a machine is lost."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextlib.contextmanager
def running_worker(
    redis_url: str,
    *flags: str,
    concurrency: int = 1,
    program: Sequence[str] = ROLLWRIGHT,
    wait: bool = True,
    **variables: str,
) -> Iterator[Worker]:
    with tempfile.TemporaryDirectory() as folder:
        health_file, log_file = Path(folder, "healthy"), Path(folder, "log")
        command = [*program, "worker", "--redis-url", redis_url, "--health-file", str(health_file)]
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                [*command, "--concurrency", str(concurrency), *flags],
                stdout=log,
                stderr=log,
                env=clean_environment(**variables),
                start_new_session=True,
            )
        worker = Worker(process, health_file, log_file)
        try:
            if wait:
                worker.wait_until_ready()
            yield worker
        finally:
            worker.kill()
