"""Parameters' distributions in plain numbers: one by its name, or all in a table."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.engine import Engine
from bayescope.inference.estimates import STATISTICS
from bayescope.inference.noise_sd import NoiseSd
from bayescope.inference.posterior import NoisePosterior, Posterior

if TYPE_CHECKING:
    import pandas as pd


def _plain(values: Array) -> Any:
    """Without the last axis, which runs over the one distribution. A single number becomes a float."""
    return float(values.item()) if values.ndim <= 1 else values[..., 0]


class Marginal:
    """What is believed about one parameter, whatever the others are. A float goes in and comes out, or an array.

    Attributes
    ----------
    name : str
    distribution : Distribution
    mean, sd : float
        They are infinite where few points leave very heavy tails.
    """

    def __init__(
        self, name: str, distribution: Distribution, mean: float | None = None, sd: float | None = None
    ) -> None:
        self.name = name
        self.distribution = distribution
        self.mean = float(distribution.mean.item()) if mean is None else mean
        self.sd = float(distribution.sd.item()) if sd is None else sd

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        """The ends of the central interval that holds `level` of the probability."""
        lower, upper = self.distribution.interval(level)
        return _plain(lower), _plain(upper)

    def quantile(self, p: ArrayLike) -> Any:
        """The value below which the parameter lies with probability p, which is above 0 and below 1."""
        shares = finite(p, "p")
        if ((shares <= 0) | (shares >= 1)).any():
            raise ValueError("p must lie between 0 and 1, such as 0.975")
        return _plain(self.distribution.quantiles(shares.ravel().tolist()).reshape(*shares.shape, 1))

    def cdf(self, value: ArrayLike) -> Any:
        """The probability that the parameter is `value` or less. NaN gives NaN."""
        values = np.asarray(value, float)[..., None]
        return _plain(np.where(np.isnan(values), np.nan, self.distribution.cdf(values)))

    def density(self, value: ArrayLike) -> Any:
        """The density at `value` or, among point hypotheses, its probability. NaN gives NaN."""
        values = np.asarray(value, float)[..., None]
        is_finite = np.isfinite(values)
        densities = np.exp(self.distribution.log_density(np.where(is_finite, values, 0.0)))
        return _plain(np.select([is_finite, np.isinf(values)], [densities, 0.0], np.nan))

    def __repr__(self) -> str:
        return f"<Marginal of {self.name}: {self.mean:.6g} ± {self.sd:.3g}>"


def noise_marginal(noise: NoisePosterior) -> Marginal:
    """That of a learned noise sd."""
    estimate = noise.estimate()
    moments = (np.inf if moment is None else moment for moment in (estimate.mean, estimate.sd))
    return Marginal(estimate.name, NoiseSd(noise), *moments)


def determined(posterior: Posterior, basis: Basis) -> Posterior:
    """The posterior, or a ValueError while a flat prior leaves the weights undetermined."""
    if posterior.determined:
        return posterior
    message = f"the weights are undetermined: {posterior.shortfall}"
    if posterior.count >= basis.size:
        message += ". If x lies far from 0, give a polynomial its domain"
    raise ValueError(message)


def _index_of(which: str | int | None, shown: tuple[str, ...], basis: Basis) -> int:
    """That of a weight, from its index, its name as `shown`, or its name in the basis."""
    names = shown if which in shown else basis.names
    choices = ", ".join(map(repr, shown))
    if which is None and len(names) > 1:
        raise ValueError(f"say which marginal is meant, by its index or by its name: {choices}")
    if not (which in (None, *names) or (isinstance(which, int | np.integer) and -len(names) <= which < len(names))):
        raise ValueError(f"there is no marginal {which!r}: give an index, or one of {choices}")
    return names.index(which) if isinstance(which, str) else which or 0


def marginal_of(engine: Engine, posterior: Posterior, names: tuple[str, ...], which: str | int | None) -> Marginal:
    """See `Belief.marginal`."""
    noise = posterior.noise
    if noise and noise.learned and which == noise.name:
        if cause := posterior.shortfall:
            raise ValueError(f"there is no marginal yet: {cause}")
        return noise_marginal(noise)
    index = _index_of(which, names, engine.basis)
    if not determined(posterior, engine.basis).usable:
        raise ValueError(f"there is no marginal yet: {posterior.shortfall}")
    row = engine.conversion[[index]]
    return Marginal(names[index], posterior.marginals(row), sd=np.inf if posterior.unbounded(row).item() else None)


def summary_of(engine: Engine, posterior: Posterior, names: tuple[str, ...]) -> "pd.DataFrame":
    """See `Belief.summary`."""
    import pandas as pd

    estimates = posterior.estimates(engine.conversion, names)
    noise = posterior.noise
    if noise and noise.learned:
        estimates.append(noise.estimate())
    rows = np.array([estimate.numbers for estimate in estimates], float)
    return pd.DataFrame(rows, [estimate.name for estimate in estimates], list(STATISTICS))
