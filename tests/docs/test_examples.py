"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDES = [
    "README.md",
    "docs/api.md",
    "docs/library.md",
    "docs/analysis.md",
    "clients/python/README.md",
]
PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("clients/README.md"),
    *ROOT.glob("clients/*/README.md"),
]
INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-ec"]}

# Indented blocks are commands that install or serve; fenced ones call a running server.
EXAMPLES = [
    pytest.param(language, code, id=f"{guide}:{number}")
    for guide in GUIDES
    for number, (language, code) in enumerate(
        re.findall(r"^```(python|sh)\n(.*?)^```", (ROOT / guide).read_text(), re.M | re.S)
    )
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_an_example_runs(server, language, code):
    ours = code.replace("127.0.0.1:50051", server.address)
    ours = ours.replace("http://127.0.0.1:8080", server.url)
    in_process = "rollwright_core" in code
    assert in_process or ours != code, "an example must name its server, to be pointed at ours"
    ended = subprocess.run([*INTERPRETERS[language], ours], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert ended.stdout


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
