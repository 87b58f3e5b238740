"""What each variant's shipped nets know."""

import pytest

from harness import variant_positions as positions
from harness.variant_positions import VARIANTS
from rollwright_core.games.backgammon.state import Variant
from tests.support.backgammon_ai import shared_player

each_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)


# The mean gap that each game's shipped nets must stay under: in greedy games, and on random boards.
MOST_GAPS = dict.fromkeys(VARIANTS, (0.02, 0.035)) | {
    # These nets have had far less training for their games' length.
    Variant.PLAKOTO: (0.02, 0.08),
    Variant.FEVGA: (0.025, 0.075),
    Variant.LONG_NARDI: (0.045, 0.085),
}


@each_variant
def test_the_evaluator_agrees_with_its_own_lookahead(variant):
    in_games, on_random_boards = (
        abs(positions.lookahead_gaps(shared_player(), make(variant, 150, seed=1))).mean()
        for make in (positions.from_greedy_games, positions.set_up_at_random)
    )
    assert 0 < in_games < MOST_GAPS[variant][0]
    assert 0 < on_random_boards < MOST_GAPS[variant][1]


@pytest.mark.shared
def test_hypergammon_is_judged_as_its_exact_values_have_it(cases):
    states, exact = positions.exact_hypergammon(cases / "hypergammon.tsv")
    assert abs(positions.equities(shared_player(), states, 5) - exact).mean() < 0.01
