from collections import Counter
from itertools import islice

import pytest

from rollwright_core.games.errors import RuleError
from rollwright_core.table.dice import Source, check_entropy, dice_of_roll, new_dice_state


def test_every_pair_of_faces_is_as_likely_as_any_other():
    secret = new_dice_state(Source.SERVER, seed=1).secret
    pairs = Counter(tuple(islice(dice_of_roll(secret, "", roll), 2)) for roll in range(36_000))
    assert set(pairs) == {(a, b) for a in range(1, 7) for b in range(1, 7)}
    chi_squared = sum((count - 1000) ** 2 / 1000 for count in pairs.values())
    assert chi_squared < 66.6  # The 99.9th percentile at 35 degrees of freedom.


def test_no_face_gains_from_the_bytes_that_six_does_not_divide():
    faces = Counter(islice(dice_of_roll(b"secret", "", 0), 600_000))
    # Taking every byte would give the four low faces 67.19% between them.
    assert sum(faces[face] for face in range(1, 5)) / 600_000 == pytest.approx(2 / 3, abs=0.002)


def test_a_seed_fixes_the_secret_and_no_seed_never_does():
    assert (
        new_dice_state(Source.SERVER, 0)
        == new_dice_state(Source.SERVER, 0)
        != new_dice_state(Source.SERVER, -1)
    )
    assert new_dice_state(Source.SERVER) != new_dice_state(Source.SERVER)


@pytest.mark.parametrize("source", [Source.CALLER, Source.CHECKABLE])
def test_only_the_servers_own_dice_take_a_seed(source):
    with pytest.raises(RuleError, match="seed"):
        new_dice_state(source, 1)


@pytest.mark.parametrize("entropy", ["two\nlines", "\x1b[31m", "é" * 65])
def test_entropy_is_one_short_line(entropy):
    with pytest.raises(RuleError, match="entropy"):
        check_entropy(entropy)
