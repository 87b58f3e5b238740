"""The operator's pages keep up with the commands and the metrics."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from engine_service.server import metrics

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["operations", "monitoring"])
def test_every_flag_in_the_prose_is_a_real_one(page):
    commands = [
        import_module(f"rollwright_cli.commands.{name}").command
        for name in ("serve", "worker", "load")
    ]
    flags = {flag for command in commands for option in command.params for flag in option.opts}
    named = set(re.findall(r"`(--[\w-]+)`", (DOCS / f"{page}.md").read_text()))
    assert named
    assert named <= {*flags, "--help"}


def test_the_page_lists_exactly_the_metrics():
    named = re.findall(r'"(rollwright_\w+)"', Path(metrics.__file__).read_text())
    text = (DOCS / "monitoring.md").read_text()
    assert set(re.findall(r"^\| `(rollwright_\w+?)(?:_total)?`", text, re.MULTILINE)) == set(named)
