"""What a belief expects at any number of inputs: predictions, sampled functions, and what a point would teach."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, check_magnitude, finite
from bayescope.inference.engine import Engine
from bayescope.inference.families.noise import checked_sd
from bayescope.inference.observations import first_input
from bayescope.inference.posterior import Posterior
from bayescope.inference.prediction import (
    NEEDS_SD,
    ExponentialPrediction,
    FunctionPrediction,
    PartialPrediction,
    Prediction,
)
from bayescope.models.clock import Clock, as_dates, seconds_of
from bayescope.models.columns import Columns, Input
from bayescope.models.input_arrays import gives_dates, model_inputs, own_inputs, with_names_in
from bayescope.models.point_weights import new_weight
from bayescope.models.reach import predictable
from bayescope.models.record import Record
from bayescope.models.validation import one_each


def columns_named_by(engine: Engine, record: Record, x: ArrayLike) -> Columns:
    """Until the inputs have names, those of a table or a row are taken in their order."""
    if not hasattr(x, "keys"):
        return record.columns
    return with_names_in(x, record.columns, math.prod(engine.basis.input_shape))


def inputs_for(engine: Engine, record: Record, x: ArrayLike) -> ArrayLike:
    """x as the model sees it."""
    return model_inputs(x, columns_named_by(engine, record, x), record.data_range)


def relative_sd(sd: ArrayLike, logs: Prediction) -> Array:
    """A known sd of y as that of ln y, about the predicted median."""
    return np.asarray(one_each(checked_sd(sd), np.shape(logs.mean)) / np.exp(np.nan_to_num(logs.mean)))


def in_own_units(predict_logs: Callable[[ArrayLike | None], Prediction], sd: ArrayLike | None) -> Prediction:
    """The prediction of y, from a function that gives that of ln y for an sd of ln y."""
    logs = predict_logs(None)
    return ExponentialPrediction(logs if sd is None else predict_logs(relative_sd(sd, logs)))


@dataclass(frozen=True)
class Predictor:
    """A determined posterior, with what is needed to put questions to it. The keywords are `Belief.predict`'s."""

    engine: Engine
    record: Record
    posterior: Posterior

    def _features(self, inputs: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        rows, shape = self.engine.basis.inputs_of(inputs)
        with np.errstate(over="ignore", invalid="ignore"):
            features = self.engine.basis.features(rows)
        check_magnitude(features)
        return features, shape

    def _weights(self, shape: tuple[int, ...], *sizes: ArrayLike | None) -> Array:
        return np.ravel(one_each(new_weight(self.engine.family, self.record.columns.counts, *sizes), shape))

    def predict(
        self,
        inputs: ArrayLike,
        sd: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        exposure: ArrayLike | None = None,
    ) -> Prediction:
        """At inputs as the model sees them, and in its units of y."""
        basis = self.engine.basis
        features, shape = self._features(inputs)
        unsized = sd is None and trials is None and exposure is None
        prediction = self.posterior.predict(
            features, shape, 1.0 if unsized else self._weights(shape, sd, trials, exposure)
        )
        if self.record.scales and basis.local:
            prediction = PartialPrediction(prediction, predictable(basis, self.record.scales, inputs))
        return FunctionPrediction(prediction) if sd is None and self.engine.family.needs_sd else prediction

    def functions(self, x: ArrayLike, count: int, rng: "np.random.Generator") -> Array:
        """See `Belief.sample_functions`."""
        basis = self.engine.basis
        inputs = inputs_for(self.engine, self.record, x)
        features, shape = self._features(inputs)
        weights, _ = self.draws(count, rng)
        values = weights @ features.T
        if process := basis.process:
            rows, _ = basis.inputs_of(inputs)
            values += process.unexplained_draws(first_input(rows), int(rng.integers(2**63)), count)
        return self.record.columns.own_y(self.engine.family.expected(values)).reshape(count, *shape)

    def draws(self, count: int, rng: "np.random.Generator") -> tuple[Array, Array]:
        """Weights of the features, and the noise sd that is drawn with each row."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"n must be a whole number, 0 or more, not {count!r}")
        return self.posterior.samples(rng.standard_normal((count, self.engine.basis.size)), rng.random(count))

    def information(
        self, x: ArrayLike, sd: ArrayLike | None, trials: ArrayLike | None = None, exposure: ArrayLike | None = None
    ) -> Array:
        """See `Belief.information_gain`."""
        inputs = inputs_for(self.engine, self.record, x)
        features, shape = self._features(inputs)
        if sd is None and self.engine.family.needs_sd:
            raise ValueError(NEEDS_SD)
        if sd is not None and self.record.columns.log_y:
            sd = relative_sd(sd, self.predict(inputs))
        return self.posterior.information(features, self._weights(shape, sd, trials, exposure))

    def most_telling(self, candidates: ArrayLike, sd: ArrayLike | None) -> Any:
        """See `Belief.suggest`."""
        columns = columns_named_by(self.engine, self.record, candidates)
        inputs, _ = self.engine.basis.inputs_of(finite(own_inputs(candidates, columns), "candidates"))
        if not len(inputs):
            raise ValueError("there are no candidates")
        if sd is None and self.engine.family.needs_sd:
            sd = 1.0  # any sd that all the candidates share ranks them alike
        best = np.argmax(self.information(candidates, sd))
        if not columns.others and (seconds := seconds_of(as_dates(candidates))) is not None:
            return list(cast(Any, candidates))[best] if seconds.ndim else candidates
        first, *rest = np.ravel(inputs[best]).tolist()
        if columns.time_unit and gives_dates(candidates, columns):
            first = Clock(columns.time_unit, columns.zone).to_moment(first)
        elif not columns.grouped:
            return inputs[best]
        return (first, *map(Input.value_of, columns.others, rest)) if rest else first
