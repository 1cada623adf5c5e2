"""The belief: an immutable posterior that gives a new one for every update."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.atomic import replacing
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.families.gaussian import shared_noise
from bayescope.inference.families.noise import Noise
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.posterior import Posterior
from bayescope.inference.prediction import FunctionPrediction, Prediction
from bayescope.inference.prior import Prior
from bayescope.inference.stream import Point, Stream
from bayescope.inference.tracker import Tracker
from bayescope.inference.weighted import engine as weighted
from bayescope.late import imported
from bayescope.models import kinds, new_groups, rescaling, stored
from bayescope.models.columns import Columns
from bayescope.models.families import columns_for, engine_for, family_of
from bayescope.models.marginal import Marginal, determined, marginal_of, summary_of
from bayescope.models.predicting import Predictor, columns_named_by, in_own_units, inputs_for
from bayescope.models.reading import Stated, check_reach, read_points
from bayescope.models.record import Record
from bayescope.models.scales import Scales
from bayescope.models.single_points import SingleInput, SinglePoints
from bayescope.models.validation import generator_of, one_number
from bayescope.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from bayescope.models.check_wording import Check
    from bayescope.models.questions.answer import Answer, Crossing
    from bayescope.models.questions.curve import Curve
    from bayescope.models.questions.held import Held


_QUANTITY_CLASSES = {"proportion": "Proportion", "rate": "Rate", "mean": "Mean"}
"""In `models.quantity`, which builds on this module."""


def _class_for(engine: Engine) -> "type[Belief]":
    """A belief about one quantity is made, and loaded, as that quantity's subclass."""
    if isinstance(engine.family, OutcomeFamily):
        return cast("type[Belief]", imported(f"bayescope.models.quantity.{_QUANTITY_CLASSES[engine.family.quantity]}"))
    return Belief


class Belief:
    """What is believed about the weights w, and perhaps the noise, of y about φ(x)ᵀw. It never changes.

    Parameters
    ----------
    basis : Basis
        The M functions φ.
    prior_precision : float, (M,) or (M, M) array_like
        Of the normal prior on w, in the data's own units. 0 is exactly flat.
    prior_mean : float or (M,) array_like
    noise_precision : float or NoisePrior
        1 / sd² of the noise, or a prior on it such as `Gamma`. Counts have none.
    family : str
        "gaussian"; "student" or "student:NU"; "binomial", for which φ(x)ᵀw is the log odds; or "poisson", for which
        it is the log rate. With any but the first, the belief keeps its points.
    forgetting : float
        A point k before the newest counts this to the power k.
    half_life : float, optional
        In place of that, a point counts 2^(−(largest x − x) / half_life) times, in any order of the points.

    See Also
    --------
    fit : A belief from data, with a prior that needs no choosing.
    """

    engine: Engine
    record: Record
    _single: SinglePoints
    _stream: Stream

    def __init__(
        self,
        basis: Basis,
        prior_precision: ArrayLike,
        prior_mean: ArrayLike = 0.0,
        *,
        noise_precision: Noise | None = None,
        family: str = "gaussian",
        forgetting: float = 1.0,
        half_life: float | None = None,
    ) -> None:
        if not isinstance(basis, Basis):
            raise ValueError(f"the basis must be one such as Polynomial(1), not {basis!r}. Text is for fit")
        prior = Prior.of(prior_precision, prior_mean, basis.conversion())
        columns = columns_for(family, Columns())
        if columns.counts and noise_precision is not None:
            raise ValueError(f"{family} data has no noise to set: counts scatter by chance alone")
        if not columns.counts and noise_precision is None:
            raise ValueError("give noise_precision: 1 / sd² of the noise, or a prior on it such as LogUniform()")
        noise = shared_noise(1.0 if noise_precision is None else noise_precision)
        engine = engine_for(basis, prior, family_of(family, noise, columns), forgetting, half_life)
        vars(self).update(vars(Belief.of(engine, engine.empty(), record=Record(columns))))

    @classmethod
    def of(cls, engine: Engine, statistics: Statistics, score: float = 0.0, record: Record | None = None) -> "Belief":
        """A belief from its parts. `score` is the sum of the one-step-ahead scores, if the engine needs it."""
        belief = object.__new__(_class_for(engine))
        belief.engine = engine
        belief.record = record or Record()
        belief._single = SinglePoints(engine, belief.record)
        belief._stream = Stream(engine, statistics, score)
        return belief

    def with_record(self, record: Record) -> "Belief":
        """The same posterior, with another account of the data behind it."""
        return Belief.of(self.engine, self.statistics, self.score, record)

    def in_columns(self, newer: Columns) -> "Belief":
        """With what newer data has shown of the columns: more of the time zone, the words for y, or more groups."""
        if newer.grouped and new_groups.with_groups_of(self.record.columns, newer) != self.record.columns:
            engine, statistics, record = new_groups.with_new_groups(self.engine, self.statistics, self.record, newer)
            return Belief.of(engine, statistics, self.score, record).in_columns(newer)
        columns = replace(self.record.columns, zone=newer.zone, outcomes=newer.outcomes, counts=newer.counts)
        if columns == self.record.columns:
            return self
        record = replace(self.record, columns=columns)
        engine = self.engine
        if record.model and record.scales and (newer.outcomes or newer.counts):
            engine = kinds.engine_of(record.model, record.scales, columns)
        elif newer.counts and isinstance(engine, weighted.WeightedEngine):
            engine = engine.sized() if columns.size_name else engine
        return Belief.of(engine, self.statistics, self.score, record)

    def update(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weight: ArrayLike | None = None,
        *,
        sd: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        success: object = None,
    ) -> "Belief":
        """The belief after one point or a chunk.

        Parameters
        ----------
        x, y : float or (N,) array_like
            For a basis over several inputs, x has a column for each. For yes/no, y may hold two words.
        weight : float or (N,) array_like, optional
            What each point's noise precision is multiplied by; above 0.
        sd : float or (N,) array_like, optional
            Each point's own noise sd, in place of a known noise. A belief fitted with `sd` needs this or `weight`.
        trials, exposure : float or (N,) array_like, optional
            y counts successes in so many trials, or events in so much exposure.
        success : str or number, optional
            Which of two words or numbers counts, here and later. By default it is yes, true, pass and the like.

        Returns
        -------
        Belief
        """
        single = self._single
        plain = single.open and trials is None and exposure is None and success is None
        if plain and (point := single.point(single.input(x, True), y, single.weight(weight, sd))):
            return self._after_point(point)
        belief, points = self.read(x, y, weight, sd=sd, trials=trials, exposure=exposure, success=success)
        return belief.after(points)

    def read(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weight: ArrayLike | None = None,
        *,
        sd: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
        success: object = None,
    ) -> "tuple[Belief, Observations]":
        """This belief with what the points show of its columns, and the points as its engine takes them.

        The parameters are those of `update`.
        """
        named = columns_named_by(self.engine, self.record, x)
        belief = self if named is self.record.columns else self._renamed(named)
        columns, points = read_points(self.engine, belief.record, x, y, Stated(weight, sd, trials, exposure, success))
        return belief if columns is named else belief.in_columns(columns), points

    def _renamed(self, columns: Columns) -> "Belief":
        engine = self.engine
        if isinstance(self.basis, WithSlopes):
            engine = replace(self._regression(), basis=replace(self.basis, inputs=tuple(columns.inputs[1:])))
        return Belief.of(engine, self.statistics, self.score, replace(self.record, columns=columns))

    def after(self, points: Observations) -> "Belief":
        """The belief after points that are already finite arrays, as the engines take them."""
        self.engine.check_points(points)
        ready = self.ready_for(points)
        log_jacobian = -float(points.y.sum()) if self.record.columns.log_y else 0.0
        if self.engine.tracks:
            single = ready._single
            if point := single.point(single.model_input(points.x), points.y, single.weight(points.weight, None)):
                return ready._after_point(point, log_jacobian)
        belief = ready._with_stream(ready._stream.after_points(points, log_jacobian))
        belief.engine.check_possible(belief.statistics)
        if (first := first_input(points.x)).size:
            belief.record = ready.record.covering(float(first.min()), float(first.max()), self.count)
        return belief

    def _after_point(self, point: Point, log_jacobian: float = 0.0) -> Self:
        belief = self._with_stream(self._stream.after_point(point, log_jacobian))
        x = point[0]
        first = x[0] if type(x) is list else x
        covered = self.record.covered
        if not (covered and covered[0] <= first <= covered[1]):
            belief.record = self.record.covering(first, first, 0 if covered else self.count)
        return belief

    def _with_stream(self, stream: Stream) -> Self:
        belief = object.__new__(type(self))
        belief.engine = self.engine
        belief.record = self.record
        belief._single = self._single
        belief._stream = stream
        return belief

    def ready_for(self, points: Observations) -> "Belief":
        """This belief, on scales that suit these points too. It refuses x that its bumps or splines do not reach."""
        ready = self.on_scales(rescaling.scales_with_room(self.engine, self.record, points, self.count))
        check_reach(ready.basis, ready.record, points.x)
        return ready

    def on_scales(self, scales: Scales | None) -> "Belief":
        """The same data, with the default prior placed on other scales. See `rescaled` for which can change."""
        if scales is None or scales == self.record.scales:
            return self
        engine, statistics, record = rescaling.rescaled(self.engine, self.statistics, self.record, scales)
        return Belief.of(engine, statistics, self.score, record)

    @property
    def basis(self) -> Basis:
        """The functions that the weights multiply."""
        return self.engine.basis

    @property
    def statistics(self) -> Statistics:
        """The sufficient statistics of all the points seen."""
        statistics, _ = self._stream.settled()
        return statistics

    @property
    def score(self) -> float:
        """With forgetting, the sum of each point's log density under the belief before it.

        With a logarithmic y, it also holds −Σ ln y, which turns densities of ln y into those of y.
        """
        _, score = self._stream.settled()
        return score

    @property
    def count(self) -> int:
        """The number of points seen."""
        return self._stream.count

    @cached_property
    def posterior(self) -> Posterior:
        """The engine's own result, over the weights of the basis's features."""
        return self.engine.posterior(self.statistics)

    def _determined(self) -> Posterior:
        return determined(self.posterior, self.basis)

    @cached_property
    def _new_tracker(self) -> Tracker | None:
        if self.engine.fading and not self._stream.singly:
            return None  # a lone prediction is not worth the import of SciPy
        tracker = self.engine.tracker(self._determined())
        self._stream.carry(tracker)
        return tracker

    @property
    def _streaming(self) -> Tracker | None:
        """The tracker, while points come one at a time."""
        return (self._stream.carried() or self._new_tracker) if self._stream.singly else None

    @property
    def _predictor(self) -> Predictor:
        return Predictor(self.engine, self.record, self._determined())

    @property
    def mean(self) -> Array:
        """The (M,) mean of the weights. Raises ValueError while a flat prior leaves them undetermined."""
        if (tracker := self._streaming) and (mean := tracker.mean(self.engine.conversion)) is not None:
            return mean
        return self._determined().marginals(self.engine.conversion).mean

    @property
    def covariance(self) -> Array:
        """The (M, M) covariance of the weights. Raises ValueError while a flat prior leaves them undetermined."""
        if tracker := self._streaming:
            return tracker.covariance(self.engine.conversion)
        covariance = self._determined().covariance(self.engine.conversion)
        unbounded = self.posterior.unbounded(self.engine.conversion)
        return np.where(np.outer(unbounded, unbounded), np.copysign(np.inf, covariance), covariance)

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the weights, as `summary` and the command line's JSON have them."""
        from bayescope.models.model import weight_names

        return weight_names(self.basis, self.record.columns)

    def marginal(self, which: str | int | None = None) -> Marginal:
        """The distribution of one weight or quantity.

        Parameters
        ----------
        which : str or int, optional
            Its name or its index, or "noise sd" or "noise scale" where that is learned. It can be left out if there
            is only one.

        Raises
        ------
        ValueError
            If there is no such weight, or while the data is too little to give it a distribution.
        """
        return marginal_of(self.engine, self.posterior, self.names, which)

    def summary(self) -> "pd.DataFrame":
        """A table with a row for each weight or quantity, and one for the noise sd if it is learned.

        Its columns are mean, sd, q025, q50, q975 and mode. A number that does not exist is NaN.
        """
        return summary_of(self.engine, self.posterior, self.names)

    @property
    def log_evidence(self) -> float | None:
        """ln p(all y seen), or None under a flat prior, a half-life, or forgetting with kept points."""
        if not self.count:
            return 0.0
        if self.engine.no_evidence:
            return None
        return self.score if self.engine.sums_scores else self.posterior.log_evidence + self.score

    def predict(
        self,
        x: ArrayLike,
        *,
        sd: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
    ) -> Prediction:
        """The function at each x, and a new observation there.

        Parameters
        ----------
        x : float or array_like
        sd : float or array_like, optional
            The known noise sd of the new observation. Without it, a belief fitted with `sd` gives the function alone.
        trials, exposure : float or array_like, optional
            Those of a new count; 1 by default.

        Returns
        -------
        Prediction
            Its results have the shape of x. Far beyond the bumps or sigmoids that `fit` placed there is none:
            the mean is NaN, and the sds are infinite.
        """
        single = self._single
        sized = trials is not None or exposure is not None
        if single.open and not sized and (prediction := self._predict_single(single.input(x), sd)):
            return prediction
        inputs = inputs_for(self.engine, self.record, x)
        found = single.model_input(inputs) if self.engine.tracks and not sized else None

        def in_model_units(sd: ArrayLike | None) -> Prediction:
            return self._predict_single(found, sd) or self._predictor.predict(inputs, sd, trials, exposure)

        return in_own_units(in_model_units, sd) if self.record.columns.log_y else in_model_units(sd)

    def _predict_single(self, found: SingleInput | None, sd: ArrayLike | None) -> Prediction | None:
        if not (found and (tracker := self._stream.carried() or self._new_tracker)):
            return None
        x, shape = found
        if weight := self._single.weight(None, sd):
            return tracker.predict(x, shape, weight, self._stream.predict)
        return FunctionPrediction(tracker.predict(x, shape, 1.0, self._stream.predict)) if sd is None else None

    def _curve(self, held: "Held | None") -> "Curve":
        from bayescope.models.questions.curve import curve_of
        from bayescope.models.questions.held import held_by_name, slice_holding

        return curve_of(
            self.engine, self.posterior, self.record, slice_holding(self.record.columns, held_by_name(held))
        )

    def invert(self, y: float, replicates: int = 1, *, sd: float | None = None, held: "Held | None" = None) -> "Answer":
        """The x behind a new reading, for an x that is uniform over the data's range beforehand.

        Parameters
        ----------
        y : float
            The mean of the `replicates`. For counts, the probability or the rate whose x is wanted.
        sd : float, optional
            The known sd of one replicate. A belief fitted with `sd` needs it.
        held : mapping, optional
            The value of each input after the first, by name.

        Returns
        -------
        Answer
            Its `note` says if the curve is flat there, has that y twice, or does not have it within the range.
        """
        from bayescope.models.questions.inverse import invert

        sd = None if sd is None else one_number(sd, "sd")
        return invert(self._curve(held), one_number(y, "y"), replicates, sd)

    def crossing(self, limit: float, *, held: "Held | None" = None) -> "Crossing":
        """The x at which the function reaches a limit. `cdf` gives the chance that it has by some x or date.

        Its `note` says if the limit is already passed, or may never be reached. `held` is as for `invert`.
        """
        from bayescope.models.questions.crossing import crossing

        return crossing(self._curve(held), one_number(limit, "the limit"))

    def diagnose(self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, **keywords: Any) -> "list[Check]":
        """The checks that fail on the points that were fitted, with the one to mend first at the front.

        The parameters are those of `update`. Each check has a `name`, and a `message` with its remedy.
        """
        from bayescope.models.diagnosis import diagnose

        self._regression()
        belief, points = self.read(x, y, weight, **keywords)
        if len(points.y) > self.count:
            raise ValueError(f"the belief has seen only {self.count:,} points: for new ones, use consistency")
        if belief.basis.size > self.basis.size:
            raise ValueError("these points have a group that the belief has not seen: for new ones, use consistency")
        return list(diagnose(self, points))

    def consistency(self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, **keywords: Any) -> float:
        """The p of a new batch: how often so odd a one would turn up. The parameters are those of `update`.

        Raises ValueError while the belief predicts nothing.
        """
        self._regression()
        belief, points = self.read(x, y, weight, **keywords)
        if not len(points.y):
            raise ValueError("there are no points to judge")
        belief.engine.check_points(points)
        ready = belief.ready_for(points)
        verdict = ready.engine.consistency(ready.statistics, points)
        if verdict is None:
            raise ValueError(f"the belief predicts nothing yet: {ready.posterior.shortfall}")
        return verdict.chance

    def replay(
        self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, *, sd: ArrayLike | None = None
    ) -> Prediction:
        """Predict each point from this belief and the points before it. The parameters are those of `update`.

        A point that a flat prior cannot yet predict gets a mean of NaN and an infinite sd.
        """
        from bayescope.models.replaying import replay

        if self.engine.keeps_points:
            raise ValueError("replay needs Gaussian noise: for this family, call predict and update in turn")
        belief, points = self.read(x, y, weight, sd=sd)
        return replay(belief, points, sd)

    def sample(self, n: int, rng: "np.random.Generator | int") -> Array:
        """An (n, M) array of weights drawn from the posterior. `rng` is a NumPy generator, or a seed for one."""
        weights, _ = self._draw(n, rng)
        return weights

    def sample_with_noise(self, n: int, rng: "np.random.Generator | int") -> tuple[Array, Array]:
        """An (n, M) array of weights, and the (n,) noise standard deviation drawn with each row."""
        if self.posterior.noise is None:
            own_sd = self.engine.family.needs_sd
            cause = "each point of this belief has its own sd" if own_sd else "these outcomes share no noise sd"
            raise ValueError(f"{cause}, so there is no one noise to draw: use sample")
        return self._draw(n, rng)

    def sample_functions(self, x: ArrayLike, n: int, rng: "np.random.Generator | int") -> Array:
        """The expected y at each x under n functions drawn from the posterior: an array of shape (n, *x's shape)."""
        return self._predictor.functions(x, n, generator_of(rng))

    def _draw(self, n: int, rng: "np.random.Generator | int") -> tuple[Array, Array]:
        weights, noise_sd = self._predictor.draws(n, generator_of(rng))
        return weights @ self.engine.conversion.T, noise_sd

    def information_gain(
        self,
        x: ArrayLike,
        *,
        sd: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
    ) -> Array:
        """What an observation at each x is expected to teach about the weights, in nats.

        Under Gaussian noise that is ½ ln(1 + τ φᵀΛ⁻¹φ). The keywords are those of `predict`.
        """
        return self._predictor.information(x, sd, trials, exposure)

    def suggest(self, candidates: ArrayLike, *, sd: ArrayLike | None = None) -> Any:
        """The candidate x with the greatest `information_gain`. A row with a date or a group is given as a tuple."""
        return self._predictor.most_telling(candidates, sd)

    def _regression(self) -> "GaussianEngine | weighted.WeightedEngine":
        if isinstance(self.engine, GaussianEngine):
            return self.engine
        if not isinstance(self.engine, weighted.WeightedEngine):
            raise ValueError("this applies only to a belief about y against x")
        return self.engine

    def tuned(self) -> "Belief":
        """The same data, under the prior scale and the known noise precision that maximise the evidence.

        Flat weights stay flat, and any noise but one shared Gaussian sd stays as it is.
        Raises ValueError if there is no maximum.
        """
        if self.engine.half_life:
            raise ValueError("under a half-life there is no evidence to tune")
        if self.engine.forgetting < 1:
            raise ValueError("with forgetting, tuning needs the points, which a belief does not keep")
        if self.basis.process:
            raise ValueError('to tune a Gaussian process, leave its length and its sd open: fit(x, y, "gp")')
        engine = self._regression().tuned(self.statistics)
        return Belief.of(engine, self.statistics, self.score, replace(self.record, model=None))

    @property
    def prior_precision(self) -> Array:
        """The prior's (M, M) precision matrix."""
        return self._regression().prior.precision(self.engine.conversion)

    @property
    def prior_mean(self) -> Array:
        """The prior's (M,) mean, with 0 in any direction in which it is flat."""
        return self._regression().prior.centre(self.engine.conversion)

    @property
    def noise_precision(self) -> Noise | None:
        """The noise precision or its prior; None for counts, or if each point has its own sd."""
        return None if self.engine.family.extra or self.engine.family.whole else self._regression().noise

    def to_json(self) -> bytes:
        """What `save` writes."""
        return stored.dump(self.engine, self.statistics, self.score, self.record)

    @classmethod
    def from_json(cls, text: bytes) -> "Belief":
        """The inverse of `to_json`."""
        return cls.of(*stored.parse(text))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole belief as versioned JSON, atomically. Unless its noise is Gaussian, that holds its points."""
        with replacing(path) as stream:
            stream.write(self.to_json())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Belief":
        """Read a belief that this or any earlier release has saved."""
        with Path(path).open("rb") as stream:
            text = stream.read(stored.MAX_BYTES + 1)
        try:
            return cls.from_json(text)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error

    def __repr__(self) -> str:
        return f"{self._heading}\n{self.summary().to_string()}"

    @property
    def _heading(self) -> str:
        lacking = f"; {self.posterior.shortfall}" if self.count and self.posterior.shortfall else ""
        return f"<Belief: {self.record.columns.subject}, {counted(self.count, 'point')}{lacking}>"

    def _repr_html_(self) -> str:
        """For notebooks."""
        import html

        return f"<p>{html.escape(self._heading.strip('<>'))}</p>{self.summary().to_html()}"
