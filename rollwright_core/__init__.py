"""The rules, the records and the AI of Rollwright's games: `import rollwright_core as rw`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rollwright_core.library import *  # noqa: F403
else:
    # On first use, since every module below imports this one, and a server must load no AI.
    def __getattr__(name):
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            globals()[name] = getattr(import_module(f"{__name__}.library"), name)
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __getattr__("__all__")
