"""Reads files of keys and passwords."""

import json
from pathlib import Path

from engine_service.server.settings import StartError


def read_secrets(path: Path) -> list[str]:
    """The lines of a secrets file, however it was saved, but for blank ones. Never empty."""
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise StartError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise StartError(f"cannot read {path}: it is not UTF-8 text") from None
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise StartError(f"{path} is empty")
    return lines
