"""Fixed values of a learned noise, which serve for as long as its posterior stays among them."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.noise import Gamma, LogUniform, NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.uniform_noise import UniformSd

Ends = tuple[float, float]
"""A number at the lowest node, and that at the highest."""

_MOST_NODES = 128
_MOST_AT_ENDS = 1e-11  # of the probability, on the two outermost nodes
_TINY = 1e-280  # nearer to underflow, the ends would only seem to be empty
_PRIOR_SLOPE = 1  # in points: how much a prior that is uniform in σ favours a larger noise
_LEAST_TAIL = 3  # the variances exist above 2, but take very many nodes there
_FADING_MARGIN = 1.5  # in sds of ln τ on each side, since under fading it wanders and does not narrow


class NoiseNodes:
    """Evenly spaced values of u = ln τ, for the trapezoid rule. On a smooth peak its error falls exponentially.

    Attributes
    ----------
    log_precisions, log_prior : (K,) arrays
        Rising u, and ln p(u).
    first_weights : (K,) array
        In proportion to the nodes' probabilities when they were placed.
    highest : float
        The highest τ.
    """

    def __init__(self, conditional: Conditional, prior: NoisePrior, log_precisions: Array, most_mass: float) -> None:
        self.log_precisions = log_precisions
        self.log_prior = prior.log_density(log_precisions)
        self.highest = math.exp(log_precisions[-1])
        self._variances = np.exp(-log_precisions)
        self._ones = np.ones(len(log_precisions))
        self._lowest_ratio = math.exp(log_precisions[0] - log_precisions[-1])
        _, variances = conditional.shifts_and_variances(log_precisions[:1])
        self._prior_share = max(float((variances * conditional.from_prior).max()), _TINY)
        self._size = conditional.size
        self._most_mass = most_mass
        self._least_mass = _LEAST_TAIL + conditional.prior.flat - prior.tail
        self._pseudo_points, squares = prior.pseudo_data
        self._prior_misfit = math.exp(log_precisions[0]) * squares
        self._prior_residual = self.highest * squares
        self._residual = math.exp(log_precisions[-1] - conditional.reference) * float(conditional.residual)
        logs = conditional.log_joint(log_precisions)
        self.first_weights = np.exp(logs - logs.max())
        # Variances weigh each node by 1 / τ, which makes the lowest count for more.
        self._low_end = math.exp(log_precisions[logs.argmax()] - log_precisions[0])

    @classmethod
    def around(cls, grid: NoiseGrid, fades: bool) -> "NoiseNodes | None":
        """Nodes that serve until the points have doubled; None where the noise posterior is wide or not smooth."""
        prior = grid.noise_prior
        if not (isinstance(prior, Gamma | LogUniform | UniformSd) and grid.noise_learned and grid.tail > _LEAST_TAIL):
            return None
        curvature = max(float(grid.curvature), 1.0)
        margin = _FADING_MARGIN / math.sqrt(curvature) if fades else 0.0
        low, high = (float(end) for end in grid.span)
        # On a Gamma posterior of shape a, the rule's error at this gap is below 1e-12.
        gap = math.tau / (math.sqrt(50 * 2 * curvature) + 12)
        count = math.ceil((high - low + 2 * margin) / gap) + 1
        log_precisions = low - margin + gap * np.arange(min(count, _MOST_NODES))
        lowest, highest = prior.support
        if count > _MOST_NODES or not lowest < log_precisions[0] < log_precisions[-1] < highest:
            return None
        return cls(grid.conditional, prior, log_precisions, float(grid.conditional.statistics.mass) + 2 * curvature)

    def variances_at(self, weight: float) -> Array:
        """The noise variance of a point of this weight, at each node."""
        return self._variances if weight == 1 else self._variances / weight

    def total(self, weights: Array) -> float | None:
        """The sum of numbers in proportion to the nodes' probabilities; None if the mass has reached an end."""
        total = float(weights.dot(self._ones))
        return total if weights.item(0) * self._low_end + weights.item(-1) + _TINY < _MOST_AT_ENDS * total else None

    def normalised(self, weights: Array) -> Array | None:
        """The probabilities from such numbers, if they have a `total`."""
        total = self.total(weights)
        return weights / total if total else None

    def suffice(self, mass: float, misfits: Ends, left: float = 1.0) -> bool:
        """Whether they are close enough together, and no second peak can have risen beyond them.

        Below the nodes, ln p(y, u) falls by at least (mass − M) / 2 for each unit of u, and gains half of what the
        misfit sheds. Above them it is concave, and so falls too, if τ times the least-squares residual exceeds half
        the mass. That residual shrinks only by fading.

        Parameters
        ----------
        mass : float
            The number of points, after fading.
        misfits : (float, float)
            The least sum of squares over the points and the weights' prior, at the two ends.
        left : float
            What the points from before the nodes were placed have faded to.
        """
        points = mass + self._pseudo_points
        spare = points - self._size - self._prior_misfit - _PRIOR_SLOPE
        return (
            self._least_mass < mass <= self._most_mass
            and self._residual * left + self._prior_residual > points / 2
            and (misfits[0] < spare or self._most_shed(misfits, left) < spare)
        )

    def _most_shed(self, misfits: Ends, left: float) -> float:
        """Of the misfit, for each unit of u below the nodes.

        The residuals' part goes as τ. The rest, from a prior at odds with the points, stays until that prior wins.
        """
        lowest, highest = misfits
        residual = (highest - lowest) * self._lowest_ratio / (1 - self._lowest_ratio)
        return residual + (lowest - residual) / max(math.log1p(left / self._prior_share), 1.0)


def scatter(weights: Array, means: Array) -> Array:
    """The covariance of the (M, K) means of a mixture's components."""
    offsets = means - means.dot(weights)[:, None]
    return np.asarray((offsets * weights).dot(offsets.T))
