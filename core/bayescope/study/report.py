"""A belief's numbers, as the command line prints them and the window lists them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from bayescope.data.dates import transform_of
from bayescope.inference.estimates import Estimate
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.model import weight_names
from bayescope.models.record import HandEdits

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Forecast:
    """`lower` and `upper` hold 95% of a new observation; of the function, where each point has its own sd."""

    x: float
    mean: float | None = None
    function_sd: float | None = None
    sd: float | None = None
    lower: float | None = None
    upper: float | None = None


@dataclass(frozen=True)
class Report:
    """All the numbers of a belief, with `notes` on those that are missing or doubtful."""

    columns: Columns
    count: int
    edits: HandEdits
    weights: list[Estimate]
    covariance: list[list[float | None]]
    noise: Estimate | None
    log_evidence: float | None
    forecasts: list[Forecast]
    notes: list[str]

    @property
    def estimates(self) -> list[Estimate]:
        """The rows of the summary table: the weights, then the noise."""
        return [*self.weights, self.noise] if self.noise else self.weights

    def as_json(self, skipped: int) -> dict[str, Any]:
        """What `--json` prints, given the number of rows that the reader skipped."""
        return {
            "n": self.count,
            "skipped": skipped,
            "edits": asdict(self.edits),
            "weights": [asdict(weight) for weight in self.weights],
            "covariance": self.covariance,
            "noise_sd": self.noise and {k: v for k, v in asdict(self.noise).items() if k != "name"},
            "log_evidence": self.log_evidence,
            "predictions": [
                asdict(forecast) | {"x": transform_of(self.columns).json(forecast.x)} for forecast in self.forecasts
            ],
        }


def _existing(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def forecasts(belief: Belief, at: Sequence[float]) -> list[Forecast]:
    """The prediction at each x."""
    if not (len(at) and belief.posterior.usable):
        return [Forecast(x) for x in at]
    prediction = belief.predict(at)
    noisy = belief.posterior.predicts_observations
    missing = np.full(len(at), np.nan)
    if not belief.posterior.noise_learned:
        rest = [missing] * 3
    else:
        rest = [prediction.sd, *prediction.interval()] if noisy else [missing, *prediction.function_interval()]
    table = np.column_stack([prediction.mean, prediction.function_sd, *rest])
    return [Forecast(x, *map(_existing, row)) for x, row in zip(at, table, strict=True)]


def report(belief: Belief, at: Sequence[float] = ()) -> Report:
    """The report of a belief, with predictions `at` some x."""
    posterior = belief.posterior
    record = belief.record
    size = belief.basis.size
    if not np.abs(belief.engine.conversion).max() < 1e150:
        raise ValueError("the powers of x overflow in these units: lower the degree, or rescale x")
    weights = posterior.estimates(belief.engine.conversion, weight_names(belief.basis, record.columns))
    covariance = belief.covariance if posterior.usable else np.full((size, size), np.nan)
    noise = posterior.noise.estimate() if posterior.noise else None
    evidence = belief.log_evidence if posterior.noise_learned else None
    return Report(
        columns=record.columns,
        count=belief.count,
        edits=record.edits,
        weights=weights,
        covariance=[[_existing(value) for value in row] for row in covariance.tolist()],
        noise=noise,
        log_evidence=_existing(evidence),
        forecasts=forecasts(belief, at),
        notes=list(_notes(belief, noise, at)),
    )


def _notes(belief: Belief, noise: Estimate | None, at: Sequence[float]) -> Iterator[str]:
    posterior = belief.posterior
    record = belief.record
    if record.edits:
        yield str(record.edits)
    if cause := posterior.shortfall:
        yield f"Some numbers do not exist yet: {cause}."
    elif belief.count:
        if posterior.rests_on_prior:
            yield "The points have too few different x to determine every weight, so some rest on the prior."
        noise_sd = noise.q50 if noise and posterior.noise and posterior.noise.learned else None
        if noise_sd and record.scales and noise_sd < _ROUNDING * record.scales.y_size(False):
            yield "The points lie on the curve to within rounding, so the noise is as good as zero."
    if record.scales and not record.scales.reaches(np.array(at)):
        yield "A prediction lies beyond the data, and holds only if the model still does there."
    unit = record.columns.time_unit
    if unit and belief.basis.intercept and f"per {unit}" in weight_names(belief.basis, record.columns):
        epoch = "1970-01-01 UTC" if record.columns.zone else "1970-01-01"
        yield f"x counts {unit}s from {epoch}, where the weight 1 is the level."


def figures(value: float | None, spread: float | None = None) -> str:
    """Six significant digits, or as many more as it takes to show two of `spread`."""
    if value is None:
        return "–"
    digits = math.ceil(math.log10(abs(value)) - math.log10(spread)) + 2 if value and spread else 0
    return f"{value:.{min(max(digits, 6), 15)}g}"


def cells(estimate: Estimate) -> list[str]:
    """A row of the summary table: the name, then the STATISTICS."""
    width = None if estimate.q975 is None or estimate.q025 is None else (estimate.q975 - estimate.q025) / 4
    return [estimate.name, *(figures(value, width) for value in estimate.numbers)]


FORECAST_HEADINGS = ("mean", "function sd", "sd", "2.5%", "97.5%")


def forecast_cells(forecast: Forecast, columns: Columns) -> list[str]:
    """A row of the table of predictions: x, then the FORECAST_HEADINGS."""
    values = (forecast.mean, forecast.function_sd, forecast.sd, forecast.lower, forecast.upper)
    return [transform_of(columns).format(forecast.x), *(figures(value, forecast.function_sd) for value in values)]
