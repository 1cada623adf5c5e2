"""The belief: an immutable posterior that gives a new one for every update."""

import math
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.atomic import replacing
from bayescope.inference.bases.basis import Basis
from bayescope.inference.families.noise import Noise, NoisePrior, checked_noise, checked_sd
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.replay import log_scores, replay
from bayescope.inference.gaussian.statistics import GaussianStatistics, check_magnitude
from bayescope.inference.gaussian.tracker import Gate, Tracker
from bayescope.inference.gaussian.tuning import best_scales
from bayescope.inference.prediction import NEEDS_SD, FunctionPrediction, MixedPrediction, Prediction
from bayescope.inference.prior import Prior
from bayescope.models import stored
from bayescope.models.record import Record
from bayescope.models.rescaling import rescaled, scales_with_room
from bayescope.models.scales import Scales
from bayescope.words import counted

_BACKLOG = 512  # single points wait until there are this many, and are then factored together


class Belief:
    """What is believed about the weights w, and perhaps the noise, of y = φ(x)ᵀw + noise.

    `prior_precision` is a number, one per weight, or a matrix; 0 is exactly flat. `noise_precision` is a
    number or a prior such as `Gamma`. With `forgetting`, a point k before the newest counts forgettingᵏ times.
    """

    engine: GaussianEngine
    record: Record
    _gate: Gate
    _data: tuple[GaussianStatistics, float, tuple[tuple[Any, float, float], ...]]
    """The statistics, the summed one-step scores (kept only with forgetting), and points not yet in either."""
    _tracker: Tracker | None = None

    def __init__(
        self,
        basis: Basis,
        prior_precision: ArrayLike,
        prior_mean: ArrayLike = 0.0,
        *,
        noise_precision: Noise,
        forgetting: float = 1.0,
    ) -> None:
        prior = Prior.of(prior_precision, prior_mean, basis.conversion())
        engine = GaussianEngine(basis, prior, checked_noise(noise_precision), forgetting)
        vars(self).update(vars(Belief.of(engine, GaussianStatistics.empty(basis.size))))

    @classmethod
    def of(
        cls, engine: GaussianEngine, statistics: GaussianStatistics, score: float = 0.0, record: Record | None = None
    ) -> "Belief":
        """A belief from its parts."""
        belief = object.__new__(cls)
        belief.engine, belief.record, belief._data = (engine, record or Record(), (statistics, score, ()))
        belief._gate = Gate(engine.basis, belief.record)
        return belief

    def with_record(self, record: Record) -> "Belief":
        return Belief.of(self.engine, self.statistics, self.score, record)

    def update(
        self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, *, sd: ArrayLike | None = None
    ) -> "Belief":
        """The belief after one point or a chunk.

        A point's noise precision is multiplied by its `weight`. Where the noise is known, `sd` gives each point's
        own instead. A belief that was fitted with `sd` needs one of the two.
        """
        point = self._gate.single_point(x, y, weight) if sd is None else None
        if point is None:
            points = self._gate.points(x, y, self._weight(weight, sd))
            ready = self.ready_for(*points)
            statistics, score = ready._absorb(ready.statistics, ready.score, *points)
            return Belief.of(ready.engine, statistics, score, ready.record)
        statistics, score, waiting = self._data
        belief = object.__new__(Belief)
        belief.engine, belief.record, belief._gate = self.engine, self.record, self._gate
        belief._data = (statistics, score, (*waiting, point))
        if len(waiting) >= _BACKLOG:
            belief._settled()
        elif self._tracker:
            belief._tracker = self._tracker.after(*point)
        return belief

    def _weight(self, weight: ArrayLike | None, sd: ArrayLike | None) -> ArrayLike | None:
        """The weight of points that are given by their weight, by their sd, or by neither."""
        if sd is None:
            if weight is None and self.record.columns.known_sd:
                raise ValueError(NEEDS_SD)
            return weight
        if weight is not None:
            raise ValueError("give sd or weight, not both")
        if isinstance(self.engine.noise, NoisePrior):
            raise ValueError("this belief learns the noise, so a point cannot have a known sd: give it a weight")
        return checked_sd(sd) ** -2.0 / self.engine.noise

    def ready_for(self, x: Array, y: Array, weight: Array | None = None) -> "Belief":
        """This belief, on scales that suit these points too. It refuses x that its bumps or splines do not reach."""
        ready = self.on_scales(scales_with_room(self.record, x, y, weight))
        ready._gate.check_reach(x)
        return ready

    def on_scales(self, scales: Scales | None) -> "Belief":
        """The same data, with the default prior placed on other scales. See `rescaled` for which can change."""
        if scales is None or scales == self.record.scales:
            return self
        engine, statistics, record = rescaled(self.engine, self.statistics, self.record, scales)
        return Belief.of(engine, statistics, self.score, record)

    def _absorb(
        self, statistics: GaussianStatistics, score: float, x: Array, y: Array, weight: Array | None
    ) -> tuple[GaussianStatistics, float]:
        if self.engine.forgetting < 1 and not self.engine.prior.flat:
            score += float(log_scores(self.engine, statistics, x, y, weight).sum())
        return self.engine.extend(statistics, x, y, weight), score

    def _settled(self) -> tuple[GaussianStatistics, float]:
        statistics, score, waiting = self._data
        if waiting:
            x, y, weight = (np.array(column, float) for column in zip(*waiting, strict=True))
            statistics, score = self._absorb(statistics, score, x, y, weight)
            self._data = (statistics, score, ())
        return statistics, score

    @property
    def basis(self) -> Basis:
        return self.engine.basis

    @property
    def statistics(self) -> GaussianStatistics:
        return self._settled()[0]

    @property
    def score(self) -> float:
        return self._settled()[1]

    @property
    def count(self) -> int:
        """The number of points seen."""
        return int(self._data[0].count) + len(self._data[2])

    @cached_property
    def posterior(self) -> Posterior:
        return self.engine.posterior(self.statistics)

    def _determined(self) -> Posterior:
        if not self.posterior.conditional.determined:
            hint = ". If x lies far from 0, give a polynomial its domain" * (self.count >= self.basis.size)
            raise ValueError(f"the weights are undetermined: {shortfall(self.posterior)}{hint}")
        return self.posterior

    @property
    def mean(self) -> Array:
        return self._determined().project(self.engine.conversion).mean

    @property
    def covariance(self) -> Array:
        covariance = self._determined().covariance(self.engine.conversion)
        unbounded = self.posterior.unbounded(self.engine.conversion)
        return np.where(np.outer(unbounded, unbounded), np.copysign(np.inf, covariance), covariance)

    @property
    def log_evidence(self) -> float | None:
        """ln p(all y seen), or None under a flat prior, where it does not exist."""
        if not self.count:
            return 0.0
        if self.engine.prior.flat:
            return None
        return self.score if self.engine.forgetting < 1 else float(self.posterior.log_evidence)

    def predict(self, x: ArrayLike, *, sd: ArrayLike | None = None) -> Prediction:
        """The function at each x, and a new observation there, whose noise is `sd` if that is given."""
        prediction = self._predict(x)
        if sd is None:
            return FunctionPrediction(prediction) if self.record.columns.known_sd else prediction
        precision = _one_each(self._weight(None, sd), np.shape(prediction.mean)) * self.engine.noise
        return Prediction(prediction.mean, prediction.function_sd**2, 1 / precision)

    def _predict(self, x: ArrayLike) -> Prediction:
        noise = self.engine.noise_variance
        if noise is not None and (single := self._gate.single_input(x)) is not None:
            if self._tracker is None:
                given = self._determined().conditional
                self._tracker = Tracker(self.basis, np.column_stack([given.factor, given.centre]), noise)
            return self._tracker.predict(single)
        inputs, shape = self.basis.inputs_of(x)
        with np.errstate(over="ignore", invalid="ignore"):
            features = self.basis.features(inputs)
        check_magnitude(features)
        posterior = self._determined()
        function = posterior.project(features)
        unbounded = np.array([posterior.unbounded(features), np.full(len(features), posterior.tail <= 2)])
        return MixedPrediction([(function, posterior.with_noise(function))], unbounded, shape)

    def replay(
        self, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None = None, *, sd: ArrayLike | None = None
    ) -> Prediction:
        """Predict each point from this belief and the points before it. `weight` and `sd` are as for `update`."""
        points = self._gate.points(x, y, self._weight(weight, sd))
        ready = self.ready_for(*points)
        return replay(ready.engine, ready.statistics, *points)

    def sample(self, n: int, rng: np.random.Generator) -> Array:
        """An (n, weights) array."""
        return self._draw(n, rng)[0]

    def sample_with_noise(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """An (n, weights) array, and the noise standard deviation drawn with each row."""
        if self.record.columns.known_sd:
            raise ValueError("each point of this belief has its own sd, so there is no one noise to draw: use sample")
        return self._draw(n, rng)

    def _draw(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        weights, noise_sd = self._determined().transform(rng.standard_normal((n, self.basis.size)), rng.random(n))
        return weights @ self.engine.conversion.T, noise_sd

    def information_gain(self, x: ArrayLike, *, sd: ArrayLike | None = None) -> Array:
        """What an observation at each x, with noise `sd` if given, is expected to teach about the weights, in nats."""
        inputs, shape = self.basis.inputs_of(x)
        features = self.basis.features(inputs)
        if (weight := self._weight(None, sd)) is not None:
            features = features * np.sqrt(_one_each(weight, shape)).reshape(-1, 1)
        return self._determined().information(features)

    def suggest(self, candidates: ArrayLike, *, sd: ArrayLike | None = None) -> Any:
        """The candidate x whose observation is expected to teach most about the weights."""
        inputs = self.basis.inputs_of(finite(candidates, "candidates"))[0]
        if not len(inputs):
            raise ValueError("there are no candidates")
        if sd is None and self.record.columns.known_sd:
            sd = 1.0  # any sd that all the candidates share ranks them alike
        return inputs[np.argmax(self.information_gain(candidates, sd=sd))]

    def tuned(self) -> "Belief":
        """The same data, under the prior scale and the known noise precision that maximise the evidence."""
        if self.engine.forgetting < 1:
            raise ValueError("with forgetting, tuning needs the points, which a belief does not keep")
        factor, noise = best_scales(self.engine, self.statistics, fixed_noise=self.record.columns.known_sd)
        engine = replace(self.engine, prior=self.engine.prior.scaled(factor), noise=noise)
        return Belief.of(engine, self.statistics, record=replace(self.record, model=None))

    @property
    def prior_precision(self) -> Array:
        """The prior's precision matrix."""
        root = np.linalg.solve(self.engine.conversion.T, self.engine.prior.rows[:, :-1].T)
        precision: Array = root @ root.T
        return precision

    @property
    def noise_precision(self) -> Noise | None:
        """The noise precision or its prior; None if each point has its own sd."""
        return None if self.record.columns.known_sd else self.engine.noise

    def to_json(self) -> bytes:
        return stored.dump(self.engine, self.statistics, self.score, self.record)

    @classmethod
    def from_json(cls, text: bytes) -> "Belief":
        return cls.of(*stored.parse(text))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole belief, without its points, as versioned JSON. The write is atomic."""
        with replacing(path) as stream:
            stream.write(self.to_json())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Belief":
        with Path(path).open("rb") as stream:
            text = stream.read(stored.MAX_BYTES + 1)
        try:
            return cls.from_json(text)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error

    def __repr__(self) -> str:
        return f"<Belief: {self.basis.size} weights, {self.count} points>"


def _one_each(values: Any, shape: tuple[int, ...]) -> Any:
    if np.size(values) == 1:
        return np.reshape(values, ()) * np.ones(shape)
    if np.size(values) != math.prod(shape):
        raise ValueError(f"x and sd differ in length: {math.prod(shape)} and {np.size(values)}")
    return np.reshape(values, shape)


def shortfall(posterior: Posterior) -> str | None:
    """Why the data so far gives no usable numbers, if it does not."""
    given = posterior.conditional

    def more(count: float) -> str:
        return counted(math.ceil(count), "more point")

    if not given.determined:
        missing = given.prior.flat - given.statistics.count
        return f"a flat prior needs {more(missing) if missing > 0 else 'points at more values of x'}"
    if not posterior.noise_learned:
        return f"learning the noise needs {more(max(1, given.size + 1 - given.statistics.count))}"
    return None
