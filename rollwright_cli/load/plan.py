"""What a load test is to do."""

from dataclasses import dataclass, field

from click import ClickException

from rollwright.v1.backgammon_pb2 import BackgammonVariant
from rollwright.v1.engine_pb2 import NewGameRequest
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS

GAMES = tuple(game.name for game in NewGameRequest.DESCRIPTOR.oneofs_by_name["options"].fields)
VARIANTS = {
    name.removeprefix("BACKGAMMON_VARIANT_").lower(): value
    for name, value in BackgammonVariant.items()
    if value > BackgammonVariant.BACKGAMMON_VARIANT_STANDARD
}
"""The other games of the backgammon family, which are played only when named."""

Mix = dict[int | None, float]
"""The weight of each AI level among the calls. None stands for the rule calls."""

# A person's turn is two rule calls and the AI's is one call.
DEFAULT_MIX = f"rules=2,{DEFAULT_LEVEL}=1"


class LoadError(ClickException):
    """The test cannot run."""


@dataclass(frozen=True)
class Plan:
    address: str
    mix: Mix
    rates: tuple[float | None, ...] = (None,)
    """One stage each, in calls a second over all processes. None is flat out."""
    duration: float = 10.0
    warm_up: float = 2.0
    deadline: float = 5.0
    kinds: tuple[str, ...] = GAMES
    games: int = 16
    processes: int = 1
    connections: int = 4
    seed: int = 0
    api_key: str | None = field(default=None, repr=False)
    tls: bool = False
    root_certificates: bytes | None = None


def parse_mix(text: str) -> Mix:
    """Read text such as `rules=8,5=1,7=1`. A weight left out is 1."""
    names: dict[str, int | None] = {"rules": None, **{str(level): level for level in LEVELS}}
    mix: Mix = {}
    for part in text.split(","):
        name, equals, number = (word.strip() for word in part.partition("="))
        if name not in names:
            raise ValueError(f"{name!r} is not 'rules' or a level from {LEVELS[0]} to {LEVELS[-1]}")
        if names[name] in mix:
            raise ValueError(f"{name!r} is given twice")
        try:
            weight = float(number) if equals else 1.0
        except ValueError:
            weight = -1
        if not 0 <= weight <= 1e9:
            raise ValueError(f"the weight {number!r} is not a number from 0 to a billion")
        mix[names[name]] = weight
    if not any(mix.values()):
        raise ValueError("every weight is 0")
    return mix
