"""An endless, repeatable series of noisy observations of a known truth."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.data.formula import evaluate
from bayescope.data.points import ASKED, MAX_VALUE, table_of
from bayescope.inference.bases.basis import Basis

TRUTHS = {
    "Line": "-0.3 + 0.5*x",
    "Sine": "sin(pi*x)",
    "Parabola": "x^2 - 0.5",
    "Cubic": "2*x^3 - x",
    "Bump": "exp(-10*x^2)",
    "Step": "sign(x)/2",
}
SPACINGS = {"random": "At random", "even": "Filling the gaps", "sweep": "Left to right"}
_RUN = 1024
"""Random numbers are drawn for this many points at a time, each run from a seed of its own."""
_SWEEP = 20
"""The points in one pass from left to right."""
_GRID_POINTS = 257
_LARGEST_Y = 1e90
"""For the truth and the noise sd, so that their sum stays well below MAX_VALUE."""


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
    """A series of observations y = truth(x) + Gaussian noise.

    Point i depends only on these settings and on i, however many points are asked for at a time.

    Attributes
    ----------
    truth : str or Drawn
        A formula in x, or a function drawn from a prior.
    low, high : float
        The range of x.
    noise_sd : float
        0 or more, in the units of y.
    spacing : str
        How x is chosen: a key of SPACINGS.
    seed : int
        0 or more.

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

    def __post_init__(self) -> None:
        if not -MAX_VALUE < self.low < self.high < MAX_VALUE:
            raise ValueError("the range must run from a lower x to a higher one")
        if not 0 <= self.noise_sd < _LARGEST_Y:
            raise ValueError("the noise sd must be 0 or more")
        if self.spacing not in SPACINGS or self.seed < 0:
            raise ValueError("the spacing is unknown, or the seed is negative")
        self._checked(self.grid)

    @property
    def grid(self) -> Array:
        """Evenly spaced x from `low` to `high`, close enough to draw the truth."""
        return np.linspace(self.low, self.high, _GRID_POINTS)

    def function(self, x: Array) -> Array:
        """The truth at each x, without noise."""
        if isinstance(self.truth, str):
            return evaluate(self.truth, x)
        return np.asarray(self.truth.basis.features(x) @ self.truth.weights)

    def _checked(self, x: Array) -> Array:
        values = self.function(x)
        good = np.abs(values) < _LARGEST_Y
        if not good.all():
            raise ValueError(f"the truth has no finite value at x = {x[~good][0]:g}")
        return values

    def points(self, start: int, stop: int) -> Array:
        """A table of points `start` to `stop` of the series."""
        return self.points_at(np.arange(start, stop))

    def points_at(self, index: Array) -> Array:
        """A table of the points at these places in the series."""
        run, offset = np.divmod(index, _RUN)
        by_run = np.argsort(run, kind="stable")
        draws = np.empty((2, len(index)))
        run_starts = np.flatnonzero(np.diff(run[by_run])) + 1
        for members in np.split(by_run, run_starts):
            if members.size:
                draws[:, members] = _draws(self.seed, int(run[members[0]]))[:, offset[members]]
        place, noise = draws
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
        y = self._checked(x) + self.noise_sd * noise
        return table_of(x, y, self.noise_sd or 1.0, origin)
