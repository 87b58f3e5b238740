import pytest

from rollwright import BackgammonOptions, Grade, TandemOptions
from tests.support.calls import refused

MATCH = {"backgammon": BackgammonOptions(match_length=5)}


@pytest.mark.parametrize(
    ("options", "difficulty"), [(MATCH, 1), (MATCH, 3), ({"tandem": TandemOptions()}, 1)]
)
def test_a_puzzle_has_one_clearly_best_play_that_its_level_often_misses(
    client, options, difficulty
):
    puzzle = client.get_puzzle(**options, seed=1, difficulty=difficulty)
    state, best = puzzle.game.state, puzzle.candidates[0].move.notation
    first, second = client.analyse_position(state, level=8, max_candidates=2).candidates
    assert first.move.notation == best
    assert second.grade > Grade.GRADE_GOOD
    tries = [client.choose_move(state, level=difficulty + 1, seed=100 + n) for n in range(30)]
    assert sum(each.move.notation != best for each in tries) >= 4


def test_a_seed_repeats_a_puzzle_and_one_is_drawn_if_none_is_given(client):
    puzzle = client.get_puzzle(**MATCH, difficulty=1)
    assert client.get_puzzle(**MATCH, difficulty=1, seed=puzzle.seed) == puzzle
    other = client.get_puzzle(**MATCH, difficulty=1, seed=puzzle.seed + 1)
    assert other.game.state != puzzle.game.state


def test_a_puzzle_needs_a_game_and_a_known_difficulty(client):
    with refused("INVALID_REQUEST", "name the game"):
        client.get_puzzle()
    with refused("INVALID_REQUEST", "difficulty must be 1 to 3, not 0"):
        client.get_puzzle(**MATCH, difficulty=0)
