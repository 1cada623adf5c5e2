"""An endless, repeatable series of noisy observations of a known truth."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import ASKED, MAX_VALUE, table_of
from bayescope.formula import evaluate
from bayescope.inference.bases.basis import Basis
from bayescope.inference.families.counts import Binomial, CountFamily, Poisson
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.families.student import Student
from bayescope.inference.observations import Observations

TRUTHS = {
    "Line": "-0.3 + 0.5*x",
    "Sine": "sin(pi*x)",
    "Parabola": "x^2 - 0.5",
    "Cubic": "2*x^3 - x",
    "Bump": "exp(-10*x^2)",
    "Step": "sign(x)/2",
}
LINKED_TRUTHS = {
    Binomial.link: {
        "Line": "-0.5 + 4*x",
        "Sine": "3*sin(pi*x)",
        "Parabola": "6*x^2 - 2.5",
        "Cubic": "10*x^3 - 5*x",
        "Bump": "5*exp(-10*x^2) - 2.5",
        "Step": "2*sign(x)",
    },
    Poisson.link: {
        "Line": "1.2 + 1.3*x",
        "Sine": "1.5 + sin(pi*x)",
        "Parabola": "0.5 + 2*x^2",
        "Cubic": "1.5 + 3*x^3 - 2*x",
        "Bump": "0.5 + 2*exp(-10*x^2)",
        "Step": "1.5 + sign(x)",
    },
}
"""The same shapes as log odds and as log rates, at sizes that a few dozen points can show."""
SPACINGS = {"random": "At random", "even": "Filling the gaps", "sweep": "Left to right"}
_RUN = 1024
"""Random numbers are drawn for this many points at a time, each run from a seed of its own."""
_SWEEP = 20
"""The points in one pass from left to right."""
_GRID_POINTS = 257
_LARGEST_COUNT = 1_000_000
_LARGEST_Y = 1e90
"""For the truth and the noise sd, so that their sum stays well below MAX_VALUE."""


def truths_for(link: str | None) -> dict[str, str]:
    """The formulas that are offered, by name, for a family with this link."""
    return LINKED_TRUTHS[link] if link else TRUTHS


@dataclass(frozen=True)
class Drawn:
    """A function drawn from a prior: these weights on the features of this basis."""

    basis: Basis
    weights: tuple[float, ...]


@lru_cache(maxsize=4)
def _draws(seed: int, run: int) -> Array:
    """A (2, _RUN) array for one run of points: uniform places in the range, and standard normal noise."""
    rng = np.random.default_rng([seed, 0, run])
    return np.array([rng.random(_RUN), rng.standard_normal(_RUN)])


@dataclass(frozen=True)
class Generator:
    """A series of observations y = truth(x) + noise, or of counts.

    Point i depends only on these settings and on i, however many points are asked for at a time.

    Attributes
    ----------
    truth : str or Drawn
        A formula in x, or a function drawn from a prior. Under a family with a link, it gives the log odds or the
        log rate.
    low, high : float
        The range of x.
    noise_sd : float
        0 or more, in the units of y. For Student's noise it is the scale.
    spacing : str
        How x is chosen: a key of SPACINGS.
    seed : int
        0 or more.
    family : OutcomeFamily, CountFamily, Student or None
        How y scatters about the truth. None is Gaussian noise.
    size : float
        The trials or the exposure of each count.

    Raises
    ------
    ValueError
        If a setting is out of range, or the truth is not finite all over the range of x.
    """

    truth: str | Drawn = TRUTHS["Line"]
    low: float = -1.0
    high: float = 1.0
    noise_sd: float = 0.2
    spacing: str = "random"
    seed: int = 0
    family: OutcomeFamily | CountFamily | Student | None = None
    size: float = 1.0

    def __post_init__(self) -> None:
        if not -MAX_VALUE < self.low < self.high < MAX_VALUE:
            raise ValueError("the range must run from a lower x to a higher one")
        if not 0 <= self.noise_sd < _LARGEST_Y:
            raise ValueError("the noise sd must be 0 or more")
        if self.spacing not in SPACINGS or self.seed < 0:
            raise ValueError("the spacing is unknown, or the seed is negative")
        truths = self._checked(self.grid)
        if self.outcomes:
            self._check_counts(self.outcomes, truths)

    def _check_counts(self, family: OutcomeFamily, truths: Array) -> None:
        least, most = family.support
        if truths.min() < least or truths.max() > most:
            allowed = "from 0 to 1" if most == 1 else "0 or more"
            raise ValueError(f"a true {family.quantity} must be {allowed}")
        if self.link and truths.max() > _LARGEST_COUNT:
            raise ValueError(f"the truth is a {self.link}, and may give a rate of at most {_LARGEST_COUNT:,}")
        if not (0 < self.size <= _LARGEST_COUNT and truths.max() * self.size <= _LARGEST_COUNT):
            raise ValueError(f"the {family.size_name} must be above 0, and give counts of at most {_LARGEST_COUNT:,}")
        family.check(Observations(np.zeros(1), np.zeros(1), np.array([self.size])))

    @property
    def outcomes(self) -> OutcomeFamily | None:
        """The kind of count that it makes, if it makes counts."""
        if isinstance(self.family, CountFamily):
            return self.family.outcomes
        return self.family if isinstance(self.family, OutcomeFamily) else None

    @property
    def link(self) -> str | None:
        """What the truth is, if it is not the expected y itself."""
        return self.family.link if self.family else None

    @property
    def levels(self) -> Array | None:
        """The numbers of the groups, which take turns, if the truth is one number for each."""
        return None if isinstance(self.truth, str) else self.truth.basis.levels

    @property
    def grid(self) -> Array:
        """Evenly spaced x from `low` to `high`, close enough to draw the truth; or the `levels`."""
        return np.linspace(self.low, self.high, _GRID_POINTS) if self.levels is None else self.levels

    def function(self, x: Array) -> Array:
        """The expected y at each x: for counts, a probability or a rate."""
        return self._expected(self.linear(x))

    def _expected(self, linear: Array) -> Array:
        return self.family.expected(linear) if self.family else linear

    def linear(self, x: Array) -> Array:
        """The truth at each x, as it is stated."""
        if isinstance(self.truth, str):
            return evaluate(self.truth, x)
        return np.asarray(self.truth.basis.features(x) @ self.truth.weights)

    def _checked(self, x: Array) -> Array:
        values = self.linear(x)
        good = np.abs(values) < _LARGEST_Y
        if not good.all():
            raise ValueError(f"the truth has no finite value at x = {x[~good][0]:g}")
        return self._expected(values)

    def typical_range(self, sds: float) -> tuple[float, float]:
        """The least and the greatest y that lie no farther out than so many sds of normal noise do."""
        truths = self.function(self.grid)
        low, high = self._scattered(np.array([truths.min(), truths.max()]), np.array([-sds, sds])).tolist()
        return low, high

    def points(self, start: int, stop: int) -> Array:
        """A table of points `start` to `stop` of the series."""
        return self.points_at(np.arange(start, stop))

    def points_at(self, index: Array) -> Array:
        """A table of the points at these places in the series."""
        run, offset = np.divmod(index, _RUN)
        by_run = run.argsort(kind="stable")
        rising = run[by_run]
        draws = np.empty((2, len(index)))
        start = 0
        while start < len(index):
            stop = int(rising.searchsorted(rising[start], "right"))
            members = by_run[start:stop]
            draws[:, members] = _draws(self.seed, int(rising[start]))[:, offset[members]]
            start = stop
        place, noise = draws
        if self.levels is not None:
            return self._observe(self.levels[index % len(self.levels)], noise, index)
        if self.spacing == "sweep":
            place = index % _SWEEP / (_SWEEP - 1)
        elif self.spacing == "even":
            place = (0.5 + index * (math.sqrt(5) - 1) / 2) % 1  # the golden ratio spreads any number of points well
        x = self.low + (self.high - self.low) * place
        return self._observe(x, noise, index)

    def answers(self, x: Array, question: int) -> Array:
        """A table of observations at chosen inputs. `question` makes the noise differ from one asking to the next."""
        noise = np.random.default_rng([self.seed, 1, question]).standard_normal(len(x))
        return self._observe(x, noise, ASKED)

    def _observe(self, x: Array, noise: Array, origin: Array | float) -> Array:
        extra = self.size if self.outcomes else self.noise_sd or 1.0
        return table_of(x, self._scattered(self._checked(x), noise), extra, origin)

    def _scattered(self, truths: Array, noise: Array) -> Array:
        """The y that have as much probability below them as these standard normal numbers have."""
        if not self.family:
            return np.asarray(truths + self.noise_sd * noise)
        from scipy.special import ndtr

        shares = ndtr(noise)
        if isinstance(self.family, Student):
            return np.asarray(truths + self.noise_sd * self.family.quantile(shares, np.zeros(1), 1.0, 0.0))
        if isinstance(self.family, CountFamily):
            return self.family.quantile(shares, truths, self.size, 0.0)
        counts = np.empty(len(truths))
        for truth in np.unique(truths).tolist():
            counts[truths == truth] = self.family.simulate(truth, self.size, shares[truths == truth])
        return counts
