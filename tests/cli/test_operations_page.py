"""docs/operations.md keeps up with the commands and the metrics."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from engine_service.server import metrics

PAGE = (Path(__file__).parents[2] / "docs" / "operations.md").read_text()


@pytest.mark.parametrize(
    ("name", "headings"),
    [("serve", ["`serve`", "Both"]), ("worker", ["`worker`", "Both"]), ("load", ["Load testing"])],
)
def test_the_page_lists_exactly_a_commands_flags(name, headings):
    sections = [part for part in re.split(r"\n#+ ", PAGE) if part.splitlines()[0] in headings]
    first_cells = re.findall(r"^\| ([^|]+)", "\n".join(sections), re.MULTILINE)
    command = import_module(f"engine_service.cli.{name}").command
    flags = {option.opts[0] for option in command.params}
    assert set(re.findall(r"--[\w-]+", " ".join(first_cells))) == flags


def test_the_page_lists_exactly_the_metrics():
    named = re.findall(r'"(rollwright_\w+)"', Path(metrics.__file__).read_text())
    assert set(re.findall(r"^\| `(rollwright_\w+?)(?:_total)?`", PAGE, re.MULTILINE)) == set(named)
