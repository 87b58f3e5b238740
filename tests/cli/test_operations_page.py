"""The operator's pages keep up with the commands and the metrics."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from engine_service.server import metrics

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "page", "headings"),
    [
        ("serve", "operations", ["`serve`", "Both"]),
        ("worker", "operations", ["`worker`", "Both"]),
        ("load", "load-testing", ["gRPC"]),
    ],
)
def test_the_page_lists_exactly_a_commands_flags(name, page, headings):
    text = (DOCS / f"{page}.md").read_text()
    sections = [part for part in re.split(r"\n#+ ", text) if part.splitlines()[0] in headings]
    first_cells = re.findall(r"^\| ([^|]+)", "\n".join(sections), re.MULTILINE)
    command = import_module(f"rollwright_cli.commands.{name}").command
    flags = {option.opts[0] for option in command.params}
    assert set(re.findall(r"--[\w-]+", " ".join(first_cells))) == flags


def test_the_page_lists_exactly_the_metrics():
    named = re.findall(r'"(rollwright_\w+)"', Path(metrics.__file__).read_text())
    text = (DOCS / "monitoring.md").read_text()
    assert set(re.findall(r"^\| `(rollwright_\w+?)(?:_total)?`", text, re.MULTILINE)) == set(named)
