"""An endless, repeatable series of noisy observations of a known truth."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.data.formula import evaluate
from bayescope.data.points import ASKED, table_of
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
_RUN, _SWEEP = 1024, 20


@dataclass(frozen=True)
class Drawn:
    """A function drawn from a prior: these weights on the features of this basis."""

    basis: Basis
    weights: tuple[float, ...]


@lru_cache(maxsize=4)
def _draws(seed: int, run: int) -> Array:
    rng = np.random.default_rng([seed, 0, run])
    return np.array([rng.random(_RUN), rng.standard_normal(_RUN)])


@dataclass(frozen=True)
class Generator:
    """Point i depends only on these settings and on i, however many points are asked for at a time."""

    truth: str | Drawn = TRUTHS["Line"]
    low: float = -1.0
    high: float = 1.0
    noise_sd: float = 0.2
    spacing: str = "random"
    seed: int = 0

    def __post_init__(self) -> None:
        if not -1e100 < self.low < self.high < 1e100:
            raise ValueError("the range must run from a lower x to a higher one")
        if not 0 <= self.noise_sd < 1e90:
            raise ValueError("the noise sd must be 0 or more")
        if self.spacing not in SPACINGS or self.seed < 0:
            raise ValueError("the spacing is unknown, or the seed is negative")
        self._checked(self.grid)

    @property
    def grid(self) -> Array:
        return np.linspace(self.low, self.high, 257)

    def function(self, x: Array) -> Array:
        if isinstance(self.truth, str):
            return evaluate(self.truth, x)
        return np.asarray(self.truth.basis.features(x) @ self.truth.weights)

    def _checked(self, x: Array) -> Array:
        values = self.function(x)
        if not (good := np.abs(values) < 1e90).all():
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
        for members in np.split(by_run, np.flatnonzero(np.diff(run[by_run])) + 1):
            if members.size:
                draws[:, members] = _draws(self.seed, int(run[members[0]]))[:, offset[members]]
        place, noise = draws
        if self.spacing == "sweep":
            place = index % _SWEEP / (_SWEEP - 1)
        elif self.spacing == "even":
            place = (0.5 + index * (math.sqrt(5) - 1) / 2) % 1  # the golden ratio spreads any number of points well
        x = self.low + (self.high - self.low) * place
        return table_of(x, self._checked(x) + self.noise_sd * noise, self.noise_sd or 1.0, index)

    def answers(self, x: Array, question: int) -> Array:
        """A table of observations at chosen inputs. `question` makes the noise differ from one asking to the next."""
        noise = np.random.default_rng([self.seed, 1, question]).standard_normal(len(x))
        return table_of(x, self._checked(x) + self.noise_sd * noise, self.noise_sd or 1.0, ASKED)
