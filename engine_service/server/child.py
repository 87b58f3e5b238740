"""A serving process that another one runs, and that ends when its parent does.

The parent writes the settings to its standard input. It answers with a line of JSON for each
piece of news.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Mapping

from msgspec import Struct, json

from engine_service.processes.children import when_orphaned
from engine_service.processes.logs import configure_logs
from engine_service.server.settings import News, Settings, StartError


class _Failed(Struct, tag=True):
    message: str


class Child:
    def __init__(self, settings: Settings, variables: Mapping[str, str] | None = None) -> None:
        # In its own session it misses the terminal's Ctrl-C, and waits for the parent's word.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, **(variables or {})},
            start_new_session=True,
        )
        assert self.process.stdin
        assert self.process.stdout
        self.reports = self.process.stdout
        with self.process.stdin as pipe:
            pipe.write(json.encode(settings) + b"\n")

    def next_report(self) -> News | None:
        """Wait for its next word. None means that it has ended without one."""
        line = self.reports.readline()
        if not line:
            return None
        report: News | _Failed = json.decode(line, type=News | _Failed)
        if isinstance(report, _Failed):
            raise StartError(report.message)
        return report

    def stop(self) -> None:
        """Ask it to drain and end."""
        self.process.terminate()

    def wait(self) -> int:
        status = self.process.wait()
        self.reports.close()
        return status


def _main() -> None:
    when_orphaned(int(sys.argv[1]), lambda: os.kill(os.getpid(), signal.SIGTERM))
    from engine_service.server.process import run

    def report(step: News | _Failed) -> None:
        with contextlib.suppress(BrokenPipeError):  # Its parent has gone, as it will soon notice.
            os.write(sys.stdout.fileno(), json.encode(step) + b"\n")

    settings = json.decode(sys.stdin.buffer.readline(), type=Settings)
    configure_logs(settings.log_level, settings.log_format)
    try:
        run(settings, report)
    except StartError as error:
        report(_Failed(str(error)))
        sys.exit(1)


if __name__ == "__main__":
    _main()
