"""The posterior as a table: six numbers for each weight and for the noise."""

from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.gaussian.posterior import Posterior

STATISTICS = {"mean": "mean", "sd": "sd", "q025": "2.5%", "q50": "50%", "q975": "97.5%", "mode": "mode"}
"""Each field of an estimate, with its heading."""
_SHARES = (0.025, 0.5, 0.975)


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

    @property
    def numbers(self) -> list[float | None]:
        return [getattr(self, statistic) for statistic in STATISTICS]


def usable(posterior: Posterior) -> Array:
    """Whether the weights have a distribution worth reporting. Before any data that is their prior."""
    given = posterior.conditional
    return np.asarray(given.determined & (posterior.noise_learned | (given.statistics.count == 0)))


def weight_estimates(posterior: Posterior, rows: Array, names: tuple[str, ...]) -> list[Estimate]:
    """An estimate of each of `rows @ weights`."""
    if not usable(posterior):
        return [Estimate(name) for name in names]
    mixture = posterior.project(rows)
    sd = np.where(posterior.unbounded(rows), np.nan, mixture.sd)
    table = np.column_stack([mixture.mean, sd, *mixture.quantiles(_SHARES), mixture.mode()])
    return [
        Estimate(name, *(value if np.isfinite(value) else None for value in row))
        for name, row in zip(names, table.tolist(), strict=True)
    ]


def noise_estimate(posterior: Posterior) -> Estimate:
    """The noise standard deviation σ."""
    name = "noise sd"
    if posterior.noise_prior and not (posterior.conditional.determined and posterior.noise_learned):
        return Estimate(name)
    sds = np.exp(-posterior.log_precisions / 2)
    mean = mode = float(posterior.weights @ sds)
    sd = float(np.sqrt(posterior.weights @ (sds - mean) ** 2))
    if posterior.noise_prior:
        u = posterior.noise_table[0]
        for _ in range(3):
            best = int(np.argmax(posterior.conditional.log_joint(u) + u / 2))  # p(σ) = 2 p(u) / σ
            u = np.linspace(u[max(best - 1, 0)], u[min(best + 1, len(u) - 1)], 41)
        mode = float(np.exp(-u[20] / 2))
    low, median, high = posterior.noise_sd_at(np.array(_SHARES)).tolist()
    return Estimate(
        name, mean if posterior.tail > 1 else None, sd if posterior.tail > 2 else None, low, median, high, mode
    )
