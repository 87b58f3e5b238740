"""The cache, and the insides of numba that the kernels stand on, in a project of a few files."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import NumbaError

from engine_service import compiling
from engine_service.compiling.kernels import kernel
from engine_service.compiling.masks import highest, lowest, population
from harness.servers import clean_environment

SUM = """\
from ai_worker.figures import IN_PACKAGE
from ai_worker.figures import (
    listed,
)
from engine_service.compiling.kernels import kernel

if True:
    from ai_worker.indented import INDENTED

LISTED = listed.LISTED

@kernel
def total():
    return IN_PACKAGE + INDENTED + LISTED
"""
FILES = {
    "ai_worker/__init__.py": "",
    "ai_worker/sum.py": SUM,
    "ai_worker/figures/__init__.py": "IN_PACKAGE = 1",
    "ai_worker/figures/listed.py": "from ai_worker.indirect import INDIRECT as LISTED",
    "ai_worker/indented.py": "INDENTED = 10",
    "ai_worker/indirect.py": "INDIRECT = 100",
    "ai_worker/unused.py": "",
    "engine_service/__init__.py": "",
}
RUN = "from ai_worker.sum import total; print(total(), total.stats.cache_hits.total())"


def test_an_edit_to_anything_that_a_kernel_imports_compiles_it_again(tmp_path):
    shutil.copytree(Path(compiling.__file__).parent, tmp_path / "engine_service/compiling")

    def run_after(edits):
        for name, source in edits.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source)
        environment = clean_environment(ROLLWRIGHT_CACHE_DIR=str(tmp_path / "cache"))
        printed = subprocess.check_output(
            [sys.executable, "-B", "-c", RUN], cwd=tmp_path, env=environment
        )
        return tuple(map(int, printed.split()))

    assert run_after(FILES) == (111, 0)
    assert run_after({"ai_worker/unused.py": "UNUSED = 1"}) == (111, 1)
    assert run_after({"ai_worker/figures/__init__.py": "IN_PACKAGE = 2"}) == (112, 0)
    assert run_after({"ai_worker/indented.py": "INDENTED = 20"}) == (122, 0)
    assert run_after({"ai_worker/indirect.py": "INDIRECT = 200"}) == (222, 0)


def test_a_kernel_counts_no_references_and_so_cannot_allocate():
    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        kernel(lambda: np.zeros(3))()


def test_intrinsics_take_any_integer():
    bits = kernel(lambda mask: (highest(mask), lowest(mask), population(mask)))
    assert bits(np.uint8(0b101100)) == (5, 2, 3)
    assert bits(0) == (-1, 64, 0)
