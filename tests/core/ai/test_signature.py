from tests.support import signature


def test_every_level_chooses_as_it_did():
    expected = {position: choices for position, *choices in signature.rows()}
    assert {position: signature.choices(position) for position in expected} == expected
