"""The worth of a choice that can wait for more to be known."""

from statistics import NormalDist

_NORMAL = NormalDist()


def expected_excess(gap: float, spread: float) -> float:
    """How far a normal variable of this spread passes a point `gap` above its mean, on average."""
    if not spread:
        return max(-gap, 0.0)
    return spread * _NORMAL.pdf(gap / spread) - gap * _NORMAL.cdf(-gap / spread)
