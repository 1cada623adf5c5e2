"""Tail probabilities of single numbers. Importing SciPy for them would double the time of a small fit."""

import math
from statistics import NormalDist

_MOST_TERMS = 2000
_SETTLED = 1e-10
_TINY = 1e-300
_ENDLESS = 1e8
"""With so many degrees of freedom below the line, F is χ² over its own."""


def beta_below(x: float, a: float, b: float) -> float:
    """The cdf of Beta(a, b), from its continued fraction (DLMF 8.17.22) by Lentz's method."""
    if not 0 < x < 1:
        return 0.0 if x <= 0 else 1.0  # a NaN sets off no alarm
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_fraction(1 - x, b, a)
    return _beta_fraction(x, a, b)


def _beta_fraction(x: float, a: float, b: float) -> float:
    value = 1.0
    upper = 1.0
    lower = 0.0
    for term in range(1, _MOST_TERMS):
        m = term // 2
        numerator = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        coefficient = numerator * x / ((a + term - 1) * (a + term))
        lower = 1 / (1 + coefficient * lower or _TINY)
        upper = 1 + coefficient / upper or _TINY
        value *= upper * lower
        if term % 2 and abs(upper * lower - 1) < _SETTLED:
            break
    log_front = a * math.log(x) + b * math.log1p(-x) + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(log_front) / (a * value)


def f_above(ratio: float, above: float, below: float = math.inf) -> float:
    """P(F > ratio), with these degrees of freedom. Without the second, that is P(χ² > ratio · above)."""
    below = min(below, _ENDLESS)
    return beta_below(below / (below + above * max(ratio, 0.0)), below / 2, above / 2)


def normal_beyond(z: float) -> float:
    """P(|Z| > |z|)."""
    return math.erfc(abs(z) / math.sqrt(2))


def normal_limit(chance: float) -> float:
    """The inverse of `normal_beyond`."""
    return -NormalDist().inv_cdf(chance / 2)
