"""Which weights are shown, what they are called, and over what ranges."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.dates import transform_of
from bayescope.data.generator import Generator
from bayescope.data.points import X, Y
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Engine
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Joint, Posterior
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.model import weight_names
from bayescope.models.scales import Scales
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis
from bayescope.study.study import Study
from bayescope.words import subscript

_STAGE = 4.0
_NARROWEST = 1e-13  # half-width of an axis, as a share of its centre; any less is lost in rounding


@dataclass(frozen=True, eq=False)
class Weights:
    """`rows` lead from the features' weights to those shown, whose powers are of x − `origin`."""

    origin: float
    rows: Array
    symbols: tuple[str, ...]
    labels: tuple[str, ...]


@lru_cache(maxsize=16)
def _weights(basis: Basis, scales: Scales, columns: Columns) -> Weights:
    # Far from x = 0 intercept and slope correlate almost perfectly, so the level at a central x is shown.
    centre, origin, place = sum(scales.domain) / 2, 0.0, ""
    if abs(centre) > 0.75 * (scales.x_high - scales.x_low) or columns.time_unit:
        ticks = transform_of(columns).ticks(scales.domain)
        origin, place = min(ticks, key=lambda tick: abs(tick[0] - centre), default=(centre, "the middle"))
    rows = basis.conversion(origin)
    words = {"1": "intercept" if "x" in basis.names else "constant", "x": "slope"}
    if origin and not np.array_equal(rows, basis.conversion()):
        words["1"] = f"level at {place}"
    if columns.time_unit:
        words[f"per {columns.time_unit}"] = f"slope per {columns.time_unit}"
    first = 0 if basis.names[0] == "1" else 1
    symbols = tuple(subscript(f"w{first + i}") for i in range(basis.size))
    names = weight_names(basis, columns)
    return Weights(origin, rows, symbols, tuple(f"{s}, {words.get(n, n)}" for s, n in zip(symbols, names, strict=True)))


def shown_weights(study: Study) -> Weights:
    return _weights(study.engine.basis, study.scales, study.columns)


def chosen_weights(study: Study) -> tuple[int, ...]:
    """The one or two weights on the axes; none if all are shown as intervals."""
    basis, wish = study.engine.basis, study.view.weights
    if (
        basis.size > 2
        and wish is not None
        and len(set(wish)) == len(wish) <= 2
        and all(0 <= i < basis.size for i in wish)
    ):
        return wish
    return () if basis.size > 2 and basis.local else (0, 1)[: basis.size]


@lru_cache(maxsize=16)
def _nearest_weights(generator: Generator, basis: Basis) -> tuple[Array, bool]:
    """The weights of the features that come closest to the truth, and whether they give it exactly."""
    features, truth = basis.features(generator.grid), generator.function(generator.grid)
    weights = np.linalg.lstsq(features, truth, rcond=1e-11)[0]
    return weights, bool(np.abs(features @ weights - truth).max() <= 1e-9 * np.abs(truth).max())


@lru_cache(maxsize=16)
def _typical_fit(generator: Generator, engine: Engine) -> Array:
    """Where the weights are heading, for a truth that the basis can only approximate."""
    table = generator.points(0, 100)
    return engine.posterior(engine.summarise(Observations(table[X], table[Y])), coarse=True).central_weights


@lru_cache(maxsize=4)
def _prior_of(engine: Engine, start: Belief | None) -> Posterior:
    return engine.posterior(start.statistics if start else engine.empty(), coarse=True)


def _spread(posterior: Posterior, rows: Array) -> tuple[Array, Array]:
    """Means, and sds at a typical noise level, which exist even where the tails are heavy."""
    mixture = posterior.marginals(rows)
    return mixture.mean, mixture.typical_sd


class WeightSpace:
    def __init__(self, context: SceneContext) -> None:
        self.context, self.weights = context, shown_weights(context.study)
        self.chosen = chosen_weights(context.study)
        self.rows = self.weights.rows[list(self.chosen)]

    @cached_property
    def truth(self) -> Array | None:
        """All the true weights, if they are to be shown and the basis can express the truth."""
        generator = self.context.study.generator
        if not (generator and self.context.shows_truth):
            return None
        weights, exact = _nearest_weights(generator, self.context.basis)
        return self.weights.rows @ weights if exact else None

    def marginal(self, posterior: Posterior) -> Joint:
        return self.context.fit.cache.for_model(
            ("marginal", posterior, self.chosen), lambda: posterior.joint(self.rows)
        )

    def pointed_weights(self) -> Array | None:
        place = self.context.pointing(*(f"w{i}" for i in self.chosen)) if self.chosen else None
        return (
            self.marginal(self.context.after).weights_at(np.array(place)) if place and self.context.determined else None
        )

    def _opening(self) -> tuple[Array, Array]:
        """The centres and half-widths of the widest stage, which shows the prior."""
        context, rows = self.context, self.weights.rows
        start = context.study.start
        prior = _prior_of(context.engine, start)
        if prior.determined:
            mean, sd = _spread(prior, rows)
            return mean, np.maximum(2.55 * sd, _NARROWEST * np.abs(mean))
        scales = context.study.scales
        return rows @ context.basis.constant * scales.y_centre, np.abs(rows).sum(axis=1) * 4 * scales.y_size(
            context.basis.intercept
        )

    @cached_property
    def _ladder(self) -> tuple[Array, Array, Array, Array, float]:
        study = self.context.study
        key = ("ladder", study.generator, study.view.quiz, study.source, len(self.chosen))
        return self._climb() if study.view.quiz else self.context.fit.cache.for_model(key, self._climb)

    def _climb(self) -> tuple[Array, Array, Array, Array, float]:
        """The widest stage, the point that later stages close in on, a half-width on the ladder, and the
        least half-width in sds. None of these depends on the step, so the axes hold still within a stage."""
        context, study, rows = self.context, self.context.study, self.weights.rows
        centre, half = self._opening()
        last = context.after if study.endless else context.fit.posterior(study.points.count)
        target, sd = _spread(last, rows) if last.usable else (centre, half)
        exact = False
        if study.generator and not study.view.quiz:
            weights, exact = _nearest_weights(study.generator, context.basis)
            if exact or study.endless:
                target = rows @ (weights if exact else _typical_fit(study.generator, context.engine))
        room = half * (0.6 if exact else 0.9)
        low, high = np.minimum(centre - half, target - room), np.maximum(centre + half, target + room)
        # Rounded outwards, so that small edits leave the axes where they are.
        notch = 2.0 ** np.ceil(np.log2((high - low) / 32)) * np.where(high - low > 3 * half, 2, 1)
        low, high = np.floor(low / notch) * notch, np.ceil(high / notch) * notch
        margin = (high - low) / 2 * np.where(high - low > 3 * half, 1.15, 1.0)
        weak = study.model.scaled or not context.engine.proper or study.start
        rung = 2.0 ** (np.ceil(2 * np.log2(4.6 * sd)) / 2) if weak and not study.endless else margin
        return (low + high) / 2, margin, target, rung, 4.5 if weak else 15.0 if len(self.chosen) == 1 else 7.0

    @property
    def widest(self) -> Array:
        centre, half = self._ladder[:2]
        return np.column_stack([centre - half, centre + half])

    def spans(self, indices: tuple[int, ...]) -> list[Span]:
        """Automatic ranges: the widest stage, until the posterior is too small to read there."""
        pick = list(indices)
        widest_centre, widest, target, rung = (part[pick] for part in self._ladder[:4])
        centre, half = widest_centre, widest
        if self.context.after.usable:
            mean, sd = _spread(self.context.after, self.weights.rows[pick])
            needed = np.maximum(
                self._ladder[4] * sd, np.maximum(np.abs(mean - target) + 3.2 * sd, _NARROWEST * np.abs(mean))
            )
            stages = np.ceil(np.log(needed / rung) / math.log(_STAGE))
            if len(pick) == 2 and np.ptp(stages) <= 1:
                stages[:] = stages.max()
            half = rung * _STAGE**stages
            zoomed = (half < widest * 0.999) | (np.abs(mean - widest_centre) + sd > widest)
            centre = np.where(zoomed, np.round(target / half * 4) * half / 4, widest_centre)
            half = np.where(zoomed, half, widest)
        return list(zip((centre - half).tolist(), (centre + half).tolist(), strict=True))

    @property
    def provisional(self) -> bool:
        return bool(self.context.trouble) or (not self.context.step and self.context.study.model.scaled)

    @cached_property
    def axes(self) -> list[Axis]:
        held = [span for i in self.chosen if (span := self.context.view_state.spans.get(f"w{i}"))]
        spans = held if len(held) == len(self.chosen) else self.spans(self.chosen)
        return [
            self.context.axis(f"w{i}", self.weights.labels[i], span, provisional=self.provisional)
            for i, span in zip(self.chosen, spans, strict=True)
        ]
