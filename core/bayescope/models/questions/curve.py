"""A belief's function along one input, in that input's own units, and the places at which to look at it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.bases.kernels import KERNELS
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.sliced import Slice, Sliced
from bayescope.inference.engine import Capability, Engine
from bayescope.inference.observations import first_input
from bayescope.inference.posterior import Posterior
from bayescope.models.clock import LATEST
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.questions.held import columns_along, needs_holding
from bayescope.models.reach import predictable
from bayescope.models.record import Record
from bayescope.models.scales import Scales
from bayescope.models.warp import tidied


class Effort(NamedTuple):
    """How finely a question is worked out.

    Attributes
    ----------
    draws : int
        Of the function, where a closed form will not do.
    step : float
        The most that a standard score changes from one place to the next, near 0.
    places : int
        The most that are spent on following waves, within the data and again beyond it.
    """

    draws: int
    step: float
    places: int


FOR_TABLES = Effort(8192, 0.03, 800)
FOR_PICTURES = Effort(1024, 0.08, 160)

_LEAST_CELLS = 48
_CELLS_PER_WAVE = 16
_NEAR_GROWTH = 1.04
_FAR_GROWTH = 1.3
_NEAR_WIDTHS = 10
"""A Gaussian process is followed for so many widths of the data. Given longer, it would wander to any limit."""
_FAR_WIDTHS = 1e8
_DECADES = 10.0 ** np.arange(1, 60)
"""Under a logarithm, the function goes on changing for all these."""
_JUMP = 1e-13
"""The width of the cell in which a step happens, as a share of the size of x."""
_MOST_PARTS = 16
_REFINEMENTS = 8
_MOST_REFINED = 3000


def _growing(start: float, stop: float, ratio: float) -> Array:
    return start * ratio ** np.arange(1, max(math.ceil(math.log(stop / start, ratio)), 0) + 1)


def _unexplained_draws(process: GaussianProcess, x: Array, count: int) -> Array:
    """(count, P) fixed draws from the part of a process that no weight accounts for."""
    own = process.features(x)[:, -process.latent :]
    whole = process.sd**2 * KERNELS[process.kernel].correlation(np.abs(x[:, None] - x) / process.length)
    values, vectors = np.linalg.eigh(whole - own @ own.T)
    kept = values > 1e-8 * process.sd**2
    normals = np.random.default_rng(2).standard_normal((count, int(kept.sum())))
    return np.asarray(normals @ (vectors[:, kept] * np.sqrt(values[kept])).T)


class Paths(NamedTuple):
    """P places, and the (K, P) values of K functions drawn from the posterior, before any link."""

    places: Array
    values: Array


@dataclass(frozen=True, eq=False)
class Curve:
    """What the questions are put to. It raises ValueError, with the cause, if it can answer none.

    Attributes
    ----------
    basis : Basis
        The engine's, or a slice of it along one input.
    covered : (float, float) or None
        The range of the data's x, as the model sees it.
    """

    engine: Engine
    basis: Basis
    posterior: Posterior
    columns: Columns
    scales: Scales | None
    covered: Span | None
    effort: Effort = FOR_TABLES

    def __post_init__(self) -> None:
        if Capability.FUNCTION not in self.engine.capabilities:
            raise ValueError("one quantity has no x to find")
        if not (self.posterior.usable and self.posterior.noise_learned):
            raise ValueError(self.posterior.shortfall or "there are no points yet")
        if self.posterior.count and not self.covered:
            raise ValueError("release 0.1.0 saved this belief without the range of its x: fit its points again")
        if not (self.covered and self.covered[0] < self.covered[1]):
            raise ValueError("it needs points at two values of x or more")

    def features(self, x: Array) -> Array:
        """The (P, M) features at values of x's own."""
        return self.basis.features(self.columns.model_x(x))

    def level_of(self, y: float) -> float:
        """The weighted sum of the features at which the function is y, in y's own units."""
        family = self.engine.family
        low, high = family.support
        if not abs(y) < 1e100:
            raise ValueError(f"{y:g} is no value of {self.columns.y}")
        if not low < y < high:
            raise ValueError("a probability lies between 0 and 1" if high == 1 else "a rate lies above 0")
        return float(family.linear(np.asarray(self.columns.model_y(y), float)))

    @cached_property
    def _mean_weights(self) -> Array:
        return self.posterior.marginals(np.eye(self.basis.size)).mean

    def centre(self, x: Array) -> Array:
        """The mean of the weighted sum."""
        return np.asarray(self.features(x) @ self._mean_weights)

    def spread(self, x: Array) -> Array:
        """The typical sd of the weighted sum."""
        features = self.features(x)
        rest = self.basis.unexplained(features)
        return np.asarray(np.sqrt(self.posterior.marginals(features).typical_sd ** 2 + (0 if rest is None else rest)))

    @cached_property
    def even(self) -> Array:
        """Rising places over the data's range, which are evenly spaced on the plots' axis."""
        low, high = self.covered or (0.0, 0.0)
        waves = (high - low) / self.basis.shortest_wave
        count = 1 + int(min(max(_LEAST_CELLS, _CELLS_PER_WAVE * waves), self.effort.places))
        warp = self.columns.x_as
        if warp and not warp.invertible:
            return np.linspace(*warp.span, count)
        return np.unique(self.columns.own_x(np.linspace(low, high, count)))

    @cached_property
    def _jumps(self) -> Array:
        """For each step, a column of places just before it, at it, and just after it in case of rounding."""
        at = self.columns.own_x(np.array(self.basis.jumps, float))
        at = tidied(at) if self.columns.x_as else at
        return np.asarray(at + _JUMP * np.maximum(np.abs(at), np.ptp(self.even)) * np.array([[-1], [0], [1]]))

    def _with_jumps(self, x: Array, after: float) -> Array:
        near = self._jumps.ravel()
        return np.union1d(x, near[(near > after) & (near < x.max(initial=after))])

    def in_jump(self, left: Array, right: Array) -> Array:
        """Whether each cell is one in which a step happens, so that the function skips the values between."""
        before, _, after = self._jumps[:, :, None]
        return np.asarray(((left >= before) & (right <= after)).any(axis=0))

    @cached_property
    def within(self) -> Array:
        """The `even` places, and those beside each step."""
        return self._with_jumps(self.even, self.even[0])

    @cached_property
    def beyond(self) -> Array:
        """Rising places after the data, as far as the model says anything. Their gaps grow, but for those at a step."""
        return self._with_jumps(self._predictable(self._ahead()), self.even[-1])

    def _ahead(self) -> Array:
        first, *_, previous, end = self.even.tolist()
        basis = self.basis
        width = end - first
        waves = basis.shortest_wave < math.inf
        wanders = waves and basis.process
        even = self.effort.places // (2 if wanders else 1) if waves else 0
        steps = (end - previous) * np.arange(1, max(even, round(1 / (_NEAR_GROWTH - 1))) + 1)
        steps = np.append(steps, _growing(steps[-1], _NEAR_WIDTHS * width, _NEAR_GROWTH))
        if wanders:
            return np.asarray(end + steps[steps <= _NEAR_WIDTHS * width])
        steps = np.append(steps, _growing(steps[-1], _FAR_WIDTHS * width, _FAR_GROWTH))
        return np.asarray(end + np.append(steps, steps[-1] * _DECADES))

    def _predictable(self, x: Array) -> Array:
        """Those before the first at which the formula, the basis or the calendar ends."""
        from bayescope.formula import evaluate

        basis = self.basis
        low, high = self.covered or (0.0, 0.0)
        seen = evaluate(self.columns.x_as.formula, x) if self.columns.x_as else x
        good = np.abs(seen - low) < min(basis.largest_input, 2 * _FAR_WIDTHS * (high - low))
        if (warp := self.columns.x_as) and warp.invertible:  # past a pole or a turn, it is another curve
            previous, end = self.columns.model_x(self.even[-2:])
            with np.errstate(invalid="ignore"):
                good &= np.diff(seen, prepend=end) * np.sign(end - previous) >= 0
        if self.scales:
            good &= predictable(basis, self.scales, seen)
        if self.columns.time_unit:
            good &= x < LATEST / SECONDS[self.columns.time_unit]
        return x[np.logical_and.accumulate(good)]

    @property
    def horizon(self) -> float:
        """The x at which the model stops saying anything, if that is near enough to matter; else ∞."""
        first, end = self.within[[0, -1]]
        last = float(self.beyond.max(initial=end))
        return last if last - end <= _NEAR_WIDTHS * (end - first) else math.inf

    @cached_property
    def draws(self) -> tuple[Array, Array]:
        """Fixed, evenly spread (K, M) weights and K noise sds."""
        from bayescope.inference.weighted.lattice import normal_draws
        from bayescope.inference.weighted.linked import LinkedPosterior

        normals, uniforms = normal_draws(self.effort.draws, self.basis.size)
        if not isinstance(self.posterior, LinkedPosterior):
            return self.posterior.samples(normals, uniforms)
        # Its samples for pictures glide, which is slow for so many.
        weights, u = self.posterior.nodes.drawn(uniforms, gliding=False)
        return weights, np.exp(-u / 2)

    def _paths(self, places: Array) -> Paths:
        weights, _ = self.draws
        values = weights @ self.features(places).T
        if process := self.basis.process:
            x = self.columns.model_x(places)
            inputs = self.basis.slice.inputs_at(x) if isinstance(self.basis, Sliced) else x
            values += _unexplained_draws(process, first_input(inputs), len(values))
        return Paths(places, values)

    @cached_property
    def paths_within(self) -> Paths:
        """Over the data's range."""
        return self._paths(self.within)

    @cached_property
    def paths(self) -> Paths:
        """Over the data's range, and beyond it."""
        return self._paths(np.append(self.within, self.beyond))

    def refined(self, places: Array, level: float, sds: Array) -> Array:
        """With more places wherever the function moves quickly past `level`, in units of the `sds` at those given."""
        x = places
        for _ in range(_REFINEMENTS):
            scores = np.arcsinh((self.centre(x) - level) / (np.interp(x, places, sds) + 1e-150))
            # Far from the level there is little mass, so the steps may be longer.
            nearest = np.minimum(np.abs(scores[1:]), np.abs(scores[:-1])) * (scores[1:] * scores[:-1] > 0)
            steps = self.effort.step * np.maximum(nearest / 2, 1.0) ** 3
            parts = np.ceil(np.abs(np.diff(scores)) / steps).clip(1, _MOST_PARTS).astype(int)
            if parts.max() == 1 or parts.sum() > _MOST_REFINED:
                break
            x = np.unique(np.interp(np.arange(parts.sum() + 1), np.append(0, parts.cumsum()), x))
        return x


def curve_of(
    engine: Engine, posterior: Posterior, record: Record, along: Slice | None = None, effort: Effort = FOR_TABLES
) -> Curve:
    """That of a belief. With several inputs, it needs the slice that it runs `along`."""
    columns = record.columns
    covered = record.covered_by(posterior.count)
    if not engine.basis.input_shape:
        return Curve(engine, engine.basis, posterior, columns, record.scales, covered, effort)
    if not (along and along.values):
        raise ValueError(needs_holding(columns.inputs[1:]))
    basis = Sliced(engine.basis, along)
    if not along.along:
        return Curve(engine, basis, posterior, columns, record.scales, covered, effort)
    covered = record.scales.others[along.along - 1] if record.scales else None
    return Curve(engine, basis, posterior, columns_along(columns, along), None, covered, effort)
