"""What analysis needs to know of Tandem."""

from rollwright_core.analysis.measures import Measures

MEASURES = Measures(
    # At level 3, each is about as frequent as in backgammon.
    grades=(0.025, 0.05, 0.12),
    # Played to the end, the default trials cannot tell a doubtful move from the best.
    truncate_turns=16,
)
