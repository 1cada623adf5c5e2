"""What every engine's posterior answers. Views and reports are written against these classes alone.

"Weights" here are those of the basis's features. `rows` is a (P, M) matrix that turns them into P parameters, such as
the weights in the user's units, and `features` is the (P, M) matrix of the basis at P inputs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.estimates import NOISE_SD, Estimate, shares_for
from bayescope.inference.families.outcomes import Tally
from bayescope.inference.observations import Observations
from bayescope.inference.prediction import Prediction

if TYPE_CHECKING:
    from bayescope.inference.engine import Statistics


class Unsupported(ValueError):
    """Something was asked that goes with a `Capability` which the engine lacks."""

    def __init__(self) -> None:
        super().__init__("this does not apply to this kind of model")


class NoisePosterior(ABC):
    """What is believed about the one noise sd that all points share."""

    learned: bool
    """False if the sd was given."""
    name: str = NOISE_SD

    @property
    @abstractmethod
    def typical_sd(self) -> float:
        """The geometric mean."""

    @abstractmethod
    def quantiles(self, shares: Array) -> Array:
        """The sd below which each share of the mass lies."""

    @abstractmethod
    def curve(self) -> tuple[Array, Array]:
        """Rising values of a learned sd, and the density at each."""

    @abstractmethod
    def estimate(self, level: float = LEVEL) -> Estimate:
        """Its row in the summary table."""

    def _estimate(self, mean: float | None, sd: float | None, mode: float, level: float) -> Estimate:
        """That row, from the numbers that are not quantiles."""
        q025, q50, q975, lower, upper = self.quantiles(np.array(shares_for(level))).tolist()
        return Estimate(self.name, mean, sd, q025, q50, q975, mode, lower, upper)


class Joint(ABC):
    """The distribution of D = 1 or 2 parameters θ, with all else integrated out. Points come as (D, P) arrays.

    θ = `centre` + `root` @ z, where z is roughly standard normal, and exactly so if the distribution is `normal`.
    """

    centre: Array
    root: Array
    normal: bool
    peaks: int = 1

    @property
    def box(self) -> Array | None:
        """The (D, 2) ranges of z that hold the mass, if the contours may be far from ellipses about the centre."""
        return None

    @abstractmethod
    def standard_log_density(self, z: Array) -> Array:
        """ln p(z)."""

    @abstractmethod
    def weights_at(self, theta: Array) -> Array:
        """The most probable weights that have the one given θ."""


class Likelihood(ABC):
    """p(new y | θ, earlier y): what multiplies the joint distribution before a step to give the one `after` it."""

    after: Joint
    endless: bool = False
    """Whether it may stay high far from its ridge, as that of a yes or a no does on one side."""

    @property
    @abstractmethod
    def noise_sharpness(self) -> float:
        """The precision of ln τ after the step. The less it is, the wider are the likelihood's skirts."""

    @abstractmethod
    def log_value(self, theta: Array) -> Array:
        """The log likelihood at (D, P) points."""

    @abstractmethod
    def quadratic(self, centre: Array, scale: Array) -> tuple[Array, Array]:
        """H and g with ln likelihood ≈ −aᵀH a / 2 + gᵀa, for θ = centre + scale · a."""


class BeforeAndAfter(NamedTuple):
    """A vector or a matrix on the two sides of a step."""

    before: Array
    after: Array


class UpdateTerms(NamedTuple):
    """The numbers in the equations of a step. Those that do not exist are None."""

    means: BeforeAndAfter | None
    precisions: BeforeAndAfter | None


class LikelihoodPeaks(NamedTuple):
    """For each parameter alone, a normal curve like a step's likelihood, and whether the step says anything of it."""

    peak: Array
    sd: Array
    informed: Array


class Term(NamedTuple):
    """A parameter of a conjugate prior, and what a step adds to it.

    Attributes
    ----------
    symbol, added : str
        Such as "a", and "successes".
    """

    symbol: str
    added: str
    before: float
    after: float


class Arithmetic(NamedTuple):
    """A conjugate update: the form that prior and posterior share, such as "Beta(a, b)", and its parameters."""

    form: str
    terms: tuple[Term, ...]


class Posterior(ABC):
    """The belief about the weights after some points.

    Methods that are not abstract raise `Unsupported`, unless the engine has the `Capability` that they go with.
    """

    @property
    @abstractmethod
    def count(self) -> int:
        """The number of points behind it."""

    @property
    @abstractmethod
    def determined(self) -> bool:
        """False while a flat prior leaves it improper."""

    @property
    @abstractmethod
    def noise_learned(self) -> bool:
        """False while a vague prior's noise posterior reflects only the ends of its range."""

    @property
    def usable(self) -> bool:
        """Whether the weights have a distribution worth reporting. Before any data that is their prior."""
        return self.determined and (self.noise_learned or not self.count)

    @property
    @abstractmethod
    def shortfall(self) -> str | None:
        """Why the data so far gives no usable numbers, if it does not."""

    @property
    @abstractmethod
    def rests_on_prior(self) -> bool:
        """Whether the points have too few different x to determine every weight."""

    @property
    @abstractmethod
    def predicts_observations(self) -> bool:
        """Whether a new observation can be predicted without being told its noise."""

    @property
    @abstractmethod
    def log_evidence(self) -> float:
        """ln p(y), without forgetting. It means nothing under a flat prior."""

    @property
    @abstractmethod
    def noise(self) -> NoisePosterior | None:
        """The noise sd, if the points share one."""

    @property
    def central_weights(self) -> Array:
        """Weights near the peak, which are cheap to find."""
        raise Unsupported

    @property
    def band_stride(self) -> int:
        """The `stride` at which a band along x can be solved. See `Distribution.rough_interval`."""
        return 1

    @property
    def approximation(self) -> "Posterior | None":
        """Laplace's approximation to it, if that differs."""
        return None

    def without_newest(self, earlier: "Statistics") -> "Posterior | None":
        """For pictures: the posterior for `earlier`, which lack the newest point, if it follows quickly from this."""
        return None

    def holds(self, points: Observations) -> Array | None:
        """How much each point counts, from 0 to 1, if that depends on how far it lies from the function."""
        return None

    @abstractmethod
    def marginals(self, rows: Array) -> Distribution:
        """The distribution of each of the parameters `rows @ weights`."""

    @abstractmethod
    def covariance(self, rows: Array) -> Array:
        """The (P, P) covariance of the parameters."""

    @abstractmethod
    def unbounded(self, rows: Array) -> Array:
        """Which of the parameters have no finite variance."""

    def joint(self, rows: Array) -> Joint:
        """The distribution of one or two parameters together."""
        raise Unsupported

    def function(self, features: Array) -> Distribution:
        """The distribution of the expected y at each input."""
        raise Unsupported

    def observation(self, function: Distribution, weight: Array | float = 1.0) -> Distribution:
        """The distribution of a new y, given a result of `function`, and how much that point counts."""
        raise Unsupported

    def predict(self, features: Array, shape: tuple[int, ...], weight: Array | float = 1.0) -> Prediction:
        """The function and a new observation of this weight together, with results of the given shape."""
        raise Unsupported

    def information(self, features: Array, weight: Array | float = 1.0) -> Array:
        """What an observation at each input is expected to teach about the weights, in nats.

        Under Gaussian noise this is ½ ln(1 + the function's variance / the noise's), averaged over a learned noise.
        """
        raise Unsupported

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        """(n, M) weights and n noise sds, from (n, M) standard normals and n uniforms.

        The map is smooth in the data and the prior, so that fixed draws glide as those change.
        """
        raise Unsupported

    def rms_residual(self, weights: Array) -> float:
        """How far the function with these weights misses the points, in their own sds if they have any."""
        raise Unsupported

    def likelihood(
        self, before: "Posterior", rows: Array, spans: Array, joint_of: "Callable[[Posterior], Joint]"
    ) -> Likelihood | None:
        """The likelihood of the step from `before` to this, on one or two parameters.

        Parameters
        ----------
        spans : (D, 2) array
            Roughly which values of the parameters matter.
        joint_of : callable
            Gives a posterior's `joint(rows)`, perhaps from a cache.

        Returns
        -------
        Likelihood or None
            None while a flat prior leaves the other weights undetermined.
        """
        raise Unsupported

    def likelihood_peaks(self, before: "Posterior", rows: Array) -> LikelihoodPeaks:
        """The likelihood of the step from `before` to this, on each parameter alone."""
        raise Unsupported

    def update_terms(self, before: "Posterior", rows: Array) -> UpdateTerms:
        """The means and the precision of all the weights or of one parameter, at the typical noise."""
        raise Unsupported

    def tally(self, group: int) -> Tally:
        """What the outcomes of one quantity come to, after forgetting."""
        raise Unsupported

    def step_log_likelihood(self, before: "Posterior", group: int, values: Array) -> Array:
        """ln p(the outcomes since `before` | the quantity, earlier outcomes) at these values, up to a constant."""
        raise Unsupported

    def outlook(self, group: int, size: float) -> Distribution:
        """The distribution of the count in `size` more trials or exposure, or of one more measurement."""
        raise Unsupported

    def arithmetic(self, before: "Posterior", group: int) -> Arithmetic | None:
        """The step from `before` to this in closed form, or None if the prior is not conjugate."""
        raise Unsupported

    def estimates(self, rows: Array, names: tuple[str, ...], level: float = LEVEL) -> list[Estimate]:
        """A row of the summary table for each parameter."""
        if not self.usable:
            return [Estimate(name) for name in names]
        return Estimate.each_of(self.marginals(rows), names, self.unbounded(rows), level)


class Trace(NamedTuple):
    """Parameters along a series: a row for each posterior, a column for each parameter, and NaN where none exists."""

    mean: Array
    sd: Array
    lower: Array
    upper: Array
    classical: Array
    """The estimate that the data gives without a prior."""


class PosteriorSeries(ABC):
    """The posteriors at S steps, worked out together. Each result has a row for each."""

    @property
    @abstractmethod
    def log_evidence(self) -> Array:
        """As for a single posterior, and 0 before any data."""

    @property
    @abstractmethod
    def predicts(self) -> Array:
        """Which of them have seen enough to predict."""

    @abstractmethod
    def trace(self, rows: Array, level: float = LEVEL) -> Trace:
        """The mean, sd and central interval of the parameters."""

    @abstractmethod
    def log_scores(self, points: Observations) -> Array:
        """The log density of the k-th point under the k-th posterior. The last posterior may go without a point."""

    def widest_band(self, features: Array) -> Array:
        """The greatest width of the function's 95% band over these inputs; NaN where it is not usable."""
        raise Unsupported
