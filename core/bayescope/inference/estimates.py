"""A row of the summary table: six numbers for one parameter."""

import math
from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import LEVEL, Distribution, interval_shares

STATISTICS = {"mean": "mean", "sd": "sd", "q025": "2.5%", "q50": "50%", "q975": "97.5%", "mode": "mode"}
"""Each field of an estimate, with its heading."""
NOISE_SD = "noise sd"
"""The name of the noise's row."""


def shares_for(level: float) -> tuple[float, ...]:
    """Those of an estimate's quantiles: `q025`, `q50`, `q975`, `lower` and `upper`."""
    return (0.025, 0.5, 0.975, *interval_shares(level))


def end_headings(level: float) -> list[str]:
    """The headings of the two ends of an interval, such as 2.5% and 97.5%."""
    return [f"{100 * share:.6g}%" for share in interval_shares(level)]


def headings(level: float = LEVEL) -> list[str]:
    """Those of `Estimate.shown`."""
    lower, upper = end_headings(level)
    return ["mean", "sd", lower, "50%", upper, "mode"]


@dataclass(frozen=True)
class Estimate:
    """One parameter's numbers. One that does not exist, or reflects only the ends of a vague prior, is None.

    `lower` and `upper` are the ends of the interval at the level that was asked for.
    """

    name: str
    mean: float | None = None
    sd: float | None = None
    q025: float | None = None
    q50: float | None = None
    q975: float | None = None
    mode: float | None = None
    lower: float | None = None
    upper: float | None = None

    @classmethod
    def each_of(
        cls, marginals: Distribution, names: tuple[str, ...], unbounded: Array, level: float
    ) -> "list[Estimate]":
        """An estimate for each of the marginals. Those that are `unbounded` have no sd."""
        sd = np.where(unbounded, np.nan, marginals.sd)
        *quantiles, lower, upper = marginals.quantiles(shares_for(level))
        table = np.column_stack([marginals.mean, sd, *quantiles, marginals.mode(), lower, upper])
        return [
            cls(name, *(value if math.isfinite(value) else None for value in row))
            for name, row in zip(names, table.tolist(), strict=True)
        ]

    @property
    def numbers(self) -> list[float | None]:
        """In the order of STATISTICS."""
        return [getattr(self, statistic) for statistic in STATISTICS]

    @property
    def shown(self) -> list[float | None]:
        """What a table shows, in the order of `headings`."""
        return [self.mean, self.sd, self.lower, self.q50, self.upper, self.mode]
