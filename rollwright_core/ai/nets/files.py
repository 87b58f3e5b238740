"""Nets in a file: a line that names the format, a SHA-256 of the rest, and a NumPy archive."""

import hashlib
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Net, build_net

Arrays = dict[str, NDArray[Any]]

_FORMAT = b"rollwright arrays 1\n"
_DIGEST_SIZE = hashlib.sha256().digest_size


class WeightsError(Exception):
    """A file of weights cannot be used. The message is one line for the operator."""


class LayoutError(WeightsError):
    """The file is sound, but its nets take other inputs."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"the weights in {path} are for another game or version")


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Replace the file in one step, so that a reader or a crash never meets half of it."""
    archive = io.BytesIO()
    np.savez(archive, **arrays)
    body = archive.getbuffer()
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([_FORMAT, hashlib.sha256(body).digest(), body])
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load_arrays(path: Path) -> Arrays:
    try:
        with path.open("rb") as file:
            heading, digest, body = file.read(len(_FORMAT)), file.read(_DIGEST_SIZE), file.read()
    except OSError as error:
        raise WeightsError(f"cannot read the weights in {path}: {error.strerror}") from error
    if heading != _FORMAT:
        raise WeightsError(f"{path} is damaged, or is not a file of Rollwright's weights")
    if hashlib.sha256(body).digest() != digest:
        raise WeightsError(f"the weights in {path} are damaged: the checksum does not match")
    with np.load(io.BytesIO(body)) as archive:
        return dict(archive)


def layout_hash(layout: object) -> str:
    """Stands in a file for what its nets' inputs and outputs mean."""
    return hashlib.sha256(repr(layout).encode()).hexdigest()[:16]


def check_layout(path: Path, arrays: Arrays, layout: object) -> None:
    if str(arrays.get("layout")) != layout_hash(layout):
        raise LayoutError(path)


def arrays_of(nets: Mapping[str, Net]) -> Arrays:
    return {
        f"{name}.{field}": np.asarray(value)
        for name, net in nets.items()
        for field, value in net._replace(weights=net.weights.astype(np.float16))._asdict().items()
    }


def net_in(arrays: Arrays, name: str) -> Net:
    widths, outcomes = arrays[f"{name}.widths"][:-1].tolist(), int(arrays[f"{name}.outcomes"])
    squared = bool(arrays.get(f"{name}.squared", False))
    return build_net(widths, outcomes, arrays[f"{name}.weights"], squared)
