"""GNU Backgammon, for tests that are skipped without it."""

import pytest

import harness.gnubg


def gnubg(*commands):
    if not harness.gnubg.PROGRAM:
        pytest.skip("gnubg is not installed")
    return harness.gnubg.gnubg(*commands)
