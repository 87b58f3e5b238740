"""Each game's measures."""

from rollwright_core.analysis.measures import Measures
from rollwright_core.games.catalogue import GAMES, parts

MEASURES: dict[str, Measures] = dict.fromkeys(GAMES, Measures()) | parts("measures")
