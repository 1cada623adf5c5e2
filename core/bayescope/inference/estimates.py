"""A row of the summary table: six numbers for one parameter."""

import math
from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import Distribution

STATISTICS = {"mean": "mean", "sd": "sd", "q025": "2.5%", "q50": "50%", "q975": "97.5%", "mode": "mode"}
"""Each field of an estimate, with its heading."""
SHARES = (0.025, 0.5, 0.975)
"""Those of its quantiles."""


@dataclass(frozen=True)
class Estimate:
    """A number that does not exist, or that reflects only the ends of a vague prior, is None."""

    name: str
    mean: float | None = None
    sd: float | None = None
    q025: float | None = None
    q50: float | None = None
    q975: float | None = None
    mode: float | None = None

    @classmethod
    def each_of(cls, marginals: Distribution, names: tuple[str, ...], unbounded: Array) -> "list[Estimate]":
        """An estimate for each of the marginals. Those that are `unbounded` have no sd."""
        sd = np.where(unbounded, np.nan, marginals.sd)
        table = np.column_stack([marginals.mean, sd, *marginals.quantiles(SHARES), marginals.mode()])
        return [
            cls(name, *(value if math.isfinite(value) else None for value in row))
            for name, row in zip(names, table.tolist(), strict=True)
        ]

    @property
    def numbers(self) -> list[float | None]:
        """In the order of STATISTICS."""
        return [getattr(self, statistic) for statistic in STATISTICS]
