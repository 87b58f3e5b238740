"""Structured logs, the same from servers and workers. Give fields as `extra={...}`."""

import json
import logging
import sys
from datetime import UTC, datetime

FORMATS = ("text", "json")

_JSON = json.JSONEncoder(default=str).encode
_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        fields = {name: value for name, value in vars(record).items() if name not in _NOT_FIELDS}
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        if self._as_json:
            entry = {"time": time, "level": level, "logger": record.name, "message": message}
            return _JSON(entry | fields | ({"exception": trace} if trace else {}))
        # Escaped, so that no value can forge a line or steer a terminal.
        words = [time, level, message if message.isprintable() else _JSON(message)]
        words += [f"{name}={_JSON(value)}" for name, value in fields.items()]
        return " ".join(words) + (f"\n{trace}" if trace else "")


def configure_logs(level: str, format: str) -> None:
    """Log to standard error. Libraries speak only of warnings and worse."""
    # We show none of these, and finding them is a good part of what a line costs.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json=format == "json"))
    ours = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(level=max(ours, logging.WARNING), handlers=[handler], force=True)
    for package in ("rollwright_core", "engine_service", "ai_worker", "rollwright_cli"):
        logging.getLogger(package).setLevel(ours)
