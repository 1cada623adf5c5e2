"""A belief's numbers, as the command line prints them and the window lists them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from bayescope.data.units import format_x
from bayescope.inference.estimates import Estimate, noise_estimate, usable, weight_estimates
from bayescope.models.belief import Belief, shortfall
from bayescope.models.model import weight_names
from bayescope.models.record import HandEdits
from bayescope.models.scales import Columns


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
    columns: Columns
    count: int
    edits: HandEdits
    weights: list[Estimate]
    covariance: list[list[float | None]]
    noise: Estimate
    log_evidence: float | None
    forecasts: list[Forecast]
    notes: list[str]

    @property
    def estimates(self) -> list[Estimate]:
        return self.weights if self.columns.known_sd else [*self.weights, self.noise]

    def as_json(self, skipped: int) -> dict[str, Any]:
        def x(forecast: Forecast) -> float | str:
            return format_x(forecast.x, self.columns) if self.columns.time_unit else forecast.x

        return {
            "n": self.count,
            "skipped": skipped,
            "edits": asdict(self.edits),
            "weights": [asdict(weight) for weight in self.weights],
            "covariance": self.covariance,
            "noise_sd": None if self.columns.known_sd else {k: v for k, v in asdict(self.noise).items() if k != "name"},
            "log_evidence": self.log_evidence,
            "predictions": [asdict(forecast) | {"x": x(forecast)} for forecast in self.forecasts],
        }


def _existing(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def forecasts(belief: Belief, at: Sequence[float]) -> list[Forecast]:
    if not (len(at) and usable(belief.posterior)):
        return [Forecast(x) for x in at]
    prediction, noisy = belief.predict(at), not belief.record.columns.known_sd
    missing = np.full(len(at), np.nan)
    if not belief.posterior.noise_learned:
        rest = [missing] * 3
    else:
        rest = [prediction.sd, *prediction.interval()] if noisy else [missing, *prediction.function_interval()]
    table = np.column_stack([prediction.mean, prediction.function_sd, *rest])
    return [Forecast(x, *map(_existing, row)) for x, row in zip(at, table, strict=True)]


def report(belief: Belief, at: Sequence[float] = ()) -> Report:
    posterior, record, size = belief.posterior, belief.record, belief.basis.size
    if not np.abs(belief.engine.conversion).max() < 1e150:
        raise ValueError("the powers of x overflow in these units: lower the degree, or rescale x")
    weights = weight_estimates(posterior, belief.engine.conversion, weight_names(belief.basis, record.columns))
    covariance = belief.covariance if usable(posterior) else np.full((size, size), np.nan)
    noise = noise_estimate(posterior)
    notes = [str(record.edits)] if record.edits else []
    if cause := shortfall(posterior):
        notes.append(f"Some numbers do not exist yet: {cause}.")
    elif belief.count:
        features = belief.statistics.triangle[:, :-1]
        if np.linalg.matrix_rank(features / np.maximum(np.linalg.norm(features, axis=0), 1e-300), tol=1e-12) < size:
            notes.append("The points have too few different x to determine every weight, so some rest on the prior.")
        if posterior.noise_prior and noise.q50 and record.scales and noise.q50 < 1e-12 * record.scales.y_size(False):
            notes.append("The points lie on the curve to within rounding, so the noise is as good as zero.")
    if record.scales and not record.scales.reaches(np.array(at)):
        notes.append("A prediction lies beyond the data, and holds only if the model still does there.")
    if (
        record.columns.time_unit
        and belief.basis.intercept
        and f"per {record.columns.time_unit}" in (w.name for w in weights)
    ):
        epoch = "1970-01-01 UTC" if record.columns.zone else "1970-01-01"
        notes.append(f"x counts {record.columns.time_unit}s from {epoch}, where the weight 1 is the level.")
    evidence = belief.log_evidence if posterior.noise_learned else None
    matrix = [[_existing(value) for value in row] for row in covariance.tolist()]
    return Report(
        record.columns,
        belief.count,
        record.edits,
        weights,
        matrix,
        noise,
        _existing(evidence),
        forecasts(belief, at),
        notes,
    )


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
    values = (forecast.mean, forecast.function_sd, forecast.sd, forecast.lower, forecast.upper)
    return [format_x(forecast.x, columns), *(figures(value, forecast.function_sd) for value in values)]
