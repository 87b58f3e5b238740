"""The file that holds people's habits, and how much care gives each PR in each game."""

import math
import os
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.people.habits import Habits
from rollwright_core.strengths import SHIPPED

VARIABLE = "ROLLWRIGHT_PEOPLE"
"""Names a file to use in place of the shipped one."""

_FORMAT = 1


class Model(NamedTuple):
    plays: Habits
    cube: Habits
    dials: dict[str, Floats]
    """By the name of a scale: a row of rising PRs, and a row of the care that gives each."""

    def care(self, scale: str, pr: float) -> float:
        prs, cares = self.dials[scale]
        return math.exp(np.interp(pr, prs, np.log(cares)))


_in_use: list[Model] = []


def model_in_use() -> Model:
    if not _in_use:
        use_model(load_model(Path(os.environ.get(VARIABLE) or SHIPPED)))
    return _in_use[0]


def use_model(model: Model) -> None:
    """For every player in this process."""
    _in_use[:] = [model]


def load_model(path: Path) -> Model:
    try:
        with np.load(path) as file:
            if file["habits_format"] != _FORMAT:
                raise WeightsError(f"{path} is from a later version of Rollwright")
            arrays = {name: file[name].astype(np.float32) for name in file}
        plays, cube = (
            Habits(*(arrays[f"{kind}.{name}"] for name in Habits._fields))
            for kind in ("plays", "cube")
        )
    except OSError as error:
        raise WeightsError(f"{path} cannot be read: {error.strerror or error}") from None
    except (ValueError, TypeError, KeyError, EOFError, BadZipFile):
        raise WeightsError(f"{path} is not a file that `rollwright people` wrote") from None
    dials = {name[5:]: array for name, array in arrays.items() if name.startswith("dial.")}
    return Model(plays, cube, dials)


def model_bytes(model: Model) -> bytes:
    arrays: dict[str, Any] = {f"dial.{scale}": dial for scale, dial in model.dials.items()} | {
        f"{kind}.{name}": matrix.astype(np.float16)
        for kind, habits in (("plays", model.plays), ("cube", model.cube))
        for name, matrix in habits._asdict().items()
    }
    file = BytesIO()
    np.savez_compressed(file, habits_format=_FORMAT, **arrays)
    return file.getvalue()
