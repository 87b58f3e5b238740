"""The cache, and the insides of numba that the kernels stand on, in a project of a few files."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.errors import NumbaError

from harness.servers import clean_environment
from rollwright_core import compiling
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.masks import highest, lowest, population

SUM = """\
from rollwright_core.figures import IN_PACKAGE
from rollwright_core.figures import (
    listed,
)
from rollwright_core.compiling.kernels import kernel

if True:
    from rollwright_core.indented import INDENTED

LISTED = listed.LISTED

@kernel
def total():
    return IN_PACKAGE + INDENTED + LISTED
"""
FILES = {
    "rollwright_core/__init__.py": "",
    "rollwright_core/sum.py": SUM,
    "rollwright_core/figures/__init__.py": "IN_PACKAGE = 1",
    "rollwright_core/figures/listed.py": "from rollwright_core.indirect import INDIRECT as LISTED",
    "rollwright_core/indented.py": "INDENTED = 10",
    "rollwright_core/indirect.py": "INDIRECT = 100",
    "rollwright_core/unused.py": "",
}
RUN = "from rollwright_core.sum import total; print(total(), total.stats.cache_hits.total())"


def test_an_edit_to_anything_that_a_kernel_imports_compiles_it_again(tmp_path):
    shutil.copytree(Path(compiling.__file__).parent, tmp_path / "rollwright_core/compiling")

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
    assert run_after({"rollwright_core/unused.py": "UNUSED = 1"}) == (111, 1)
    assert run_after({"rollwright_core/figures/__init__.py": "IN_PACKAGE = 2"}) == (112, 0)
    assert run_after({"rollwright_core/indented.py": "INDENTED = 20"}) == (122, 0)
    assert run_after({"rollwright_core/indirect.py": "INDIRECT = 200"}) == (222, 0)


def test_a_kernel_counts_no_references_and_so_cannot_allocate():
    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        kernel(lambda: np.zeros(3))()


def test_intrinsics_take_any_integer():
    bits = kernel(lambda mask: (highest(mask), lowest(mask), population(mask)))
    assert bits(np.uint8(0b101100)) == (5, 2, 3)
    assert bits(0) == (-1, 64, 0)
