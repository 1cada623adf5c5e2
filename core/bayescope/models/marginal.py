"""One parameter's distribution, in plain numbers."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.distribution import LEVEL, Distribution


def _plain(values: Array) -> Any:
    """Without the last axis, which runs over the one distribution. A single number becomes a float."""
    return float(values.item()) if values.ndim <= 1 else values[..., 0]


class Marginal:
    """What is believed about one parameter, whatever the others are. A float goes in and comes out, or an array.

    Attributes
    ----------
    name : str
    distribution : Distribution
    """

    def __init__(self, name: str, distribution: Distribution, unbounded: bool = False) -> None:
        self.name = name
        self.distribution = distribution
        self._unbounded = unbounded

    @property
    def mean(self) -> float:
        """The expected value."""
        return float(self.distribution.mean.item())

    @property
    def sd(self) -> float:
        """The standard deviation. It is infinite where few points leave very heavy tails."""
        return np.inf if self._unbounded else float(self.distribution.sd.item())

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
        """The probability that the parameter is `value` or less."""
        return _plain(self.distribution.cdf(np.asarray(value, float)[..., None]))

    def density(self, value: ArrayLike) -> Any:
        """The density at `value` or, among point hypotheses, its probability."""
        return _plain(np.exp(self.distribution.log_density(np.asarray(value, float)[..., None])))

    def __repr__(self) -> str:
        return f"<Marginal of {self.name}: {self.mean:.6g} ± {self.sd:.3g}>"
