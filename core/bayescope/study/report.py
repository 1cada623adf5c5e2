"""A belief's numbers, as the command line prints them and the window lists them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from bayescope.data.dates import transform_of
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.sliced import Slice
from bayescope.inference.contrasts import chances_of_highest
from bayescope.inference.distribution import LEVEL
from bayescope.inference.engine import Capability
from bayescope.inference.estimates import NOISE_SD, STATISTICS, Estimate, end_headings
from bayescope.inference.families.family import Family
from bayescope.inference.families.student import Student
from bayescope.inference.posterior import Posterior
from bayescope.models.belief import Belief
from bayescope.models.clock import Clock
from bayescope.models.columns import Columns
from bayescope.models.goodness import Goodness, goodness_of
from bayescope.models.input_arrays import model_inputs
from bayescope.models.origin import Origin, origin_of, per_of
from bayescope.models.process_spec import describe_process, process_json
from bayescope.models.reach import predictable
from bayescope.models.record import HandEdits
from bayescope.models.slices import slice_within
from bayescope.models.warp import tidied
from bayescope.models.weight_titles import weight_titles
from bayescope.study.places import At, format_place, places_on
from bayescope.study.questions import NO_QUESTIONS, Questions, check_askable

if TYPE_CHECKING:
    from bayescope.models.check_wording import Check
    from bayescope.study.answers import Answered
    from bayescope.study.view import View

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Forecast:
    """The function, and a new observation of one trial or one unit of exposure.

    `lower` and `upper` bound that observation, or the function where each point has its own sd.
    """

    x: At
    mean: float | None = None
    function_sd: float | None = None
    sd: float | None = None
    lower: float | None = None
    upper: float | None = None
    function_lower: float | None = None
    function_upper: float | None = None
    median: float | None = None


@dataclass(frozen=True)
class Exceedance:
    """The probability that a quantity is above a value, for each group."""

    value: float
    probabilities: list[float | None]


@dataclass(frozen=True)
class Report:
    """All the numbers of a belief, with `notes` on those that are missing or doubtful.

    Attributes
    ----------
    level : float
        Of the intervals.
    highest : list
        For each group, the probability that its quantity is the highest. It is empty without groups.
    titles : tuple of str
        The weights in words. The `weights` themselves carry the names that JSON has.
    checks : tuple of Check
        Those that fail. They need the points, which `checked_report` has.
    origin, per
        The x about which the weights are stated, and for dates the slope's unit; None where they do not apply.
    """

    columns: Columns
    family: Family
    count: int
    edits: HandEdits
    weights: list[Estimate]
    covariance: list[list[float | None]]
    noise: Estimate | None
    log_evidence: float | None
    forecasts: list[Forecast]
    notes: list[str]
    level: float
    above: list[Exceedance]
    highest: list[float | None]
    titles: tuple[str, ...]
    origin: Origin | None
    per: str | None
    process: GaussianProcess | None
    answered: "list[Answered]"
    goodness: Goodness
    checks: "tuple[Check, ...]" = ()

    @property
    def answers(self) -> list[str]:
        """For each reading and each limit, its answer in plain sentences."""
        return [" ".join(one.sentences()) for one in self.answered]

    @property
    def estimates(self) -> list[Estimate]:
        """The rows of the summary table, named in words: the weights, then the noise."""
        weights = [replace(weight, name=title) for weight, title in zip(self.weights, self.titles, strict=True)]
        return [*weights, self.noise] if self.noise else weights

    @property
    def statements(self) -> list[str]:
        """The probabilities that were asked for, those of being the highest, and any process, as a line each."""
        names = self.titles
        lines = [f"P({name} is highest) = {_chance(p)}" for name, p in zip(names, self.highest, strict=False)]
        for above in self.above:
            pairs = zip(names, above.probabilities, strict=True)
            lines += [f"P({name} > {above.value:.12g}) = {_chance(p)}" for name, p in pairs]
        if self.process:
            lines.append(f"Gaussian process: {describe_process(self.process, self.columns)}")
        return lines

    @property
    def forecast_table(self) -> list[list[str]]:
        """The row of headings, then a row for each forecast."""
        head = [", ".join(self.columns.inputs), *forecast_headings(self.columns, self.level)]
        return [head, *(forecast_cells(forecast, self.columns) for forecast in self.forecasts)]

    @property
    def remarks(self) -> list[str]:
        """Sentences on the estimates: any link that they are under, the evidence, and how well they fit."""
        sentences = []
        if link := self.family.link:
            sentences.append(f"The weights are those of the {link}.")
        if self.log_evidence is not None:
            sentences.append(f"Log evidence: {figures(self.log_evidence)}.")
        if measures := str(self.goodness):
            sentences.append(f"{measures}.")
        return sentences

    def _row(self, estimate: Estimate) -> dict[str, float | None]:
        keys = list(STATISTICS) if self.level == LEVEL else [*STATISTICS, "lower", "upper"]
        return {key: getattr(estimate, key) for key in keys}

    def _noise_row(self, name: str) -> dict[str, float | None] | None:
        return self._row(self.noise) if self.noise and self.noise.name == name else None

    def _json_x(self, x: At) -> object:
        transform = transform_of(self.columns.plain)
        return [transform.json(float(x[0])), *x[1:]] if isinstance(x, tuple) else transform.json(x)

    def _above(self, index: int) -> list[dict[str, float | None]]:
        return [{"value": above.value, "probability": above.probabilities[index]} for above in self.above]

    def as_json(self, skipped: int) -> dict[str, Any]:
        """What `--json` prints, given the number of rows that the reader skipped."""
        weights = [{"name": weight.name} | self._row(weight) for weight in self.weights]
        groups = [weights[i] | {"highest": p, "above": self._above(i)} for i, p in enumerate(self.highest)]
        of_no_one_group = [{"value": above.value, "probability": None} for above in self.above]
        return {
            "n": self.count,
            "skipped": skipped,
            "edits": asdict(self.edits),
            "weights": weights,
            "covariance": self.covariance,
            "family": self.family.name,
            "noise_sd": self._noise_row(NOISE_SD),
            "noise_scale": self._noise_row(Student.noise_name),
            "log_evidence": self.log_evidence,
            "predictions": [asdict(forecast) | {"x": self._json_x(forecast.x)} for forecast in self.forecasts],
            "above": self._above(0) if len(weights) == 1 else of_no_one_group,
            "groups": groups,
            "inverse": [one.as_json() for one in self.answered if not one.is_limit],
            "crossings": [one.as_json() for one in self.answered if one.is_limit],
            "checks": [{"name": check.name, "message": check.worded("command")} for check in self.checks],
            **asdict(self.goodness),
            "origin": self.origin,
            "per": self.per,
            "gp": self.process and process_json(self.process, self.columns),
        }


def _chance(probability: float | None) -> str:
    return "–" if probability is None else f"{probability:.4g}"


def _existing(value: Any) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _dated(place: At, columns: Columns) -> object:
    """With a date in place of its number, which `predict` might take for a year."""
    if not columns.time_unit:
        return place
    to_moment = Clock(columns.time_unit, columns.zone).to_moment
    return (to_moment(float(place[0])), *place[1:]) if isinstance(place, tuple) else to_moment(place)


def forecasts(belief: Belief, at: Sequence[At], level: float = LEVEL) -> list[Forecast]:
    """The prediction at each x."""
    if not (len(at) and belief.posterior.usable):
        return [Forecast(x) for x in at]
    prediction = belief.predict(cast(Any, [_dated(place, belief.record.columns) for place in at]))
    posterior = belief.posterior
    found = {"mean": prediction.mean, "function_sd": prediction.function_sd}
    if posterior.predicts_observations or posterior.noise_learned:
        band = prediction.function_interval(level)
        found["function_lower"], found["function_upper"] = band
        found["lower"], found["upper"] = prediction.interval(level) if posterior.predicts_observations else band
    if posterior.predicts_observations:
        found |= {"sd": prediction.sd, "median": prediction.median}
    rows = zip(at, np.column_stack(list(found.values())), strict=True)
    return [Forecast(x, **dict(zip(found, map(_existing, row), strict=True))) for x, row in rows]


def _exceedances(belief: Belief, weights: list[Estimate], values: Sequence[float]) -> list[Exceedance]:
    def probability(index: int, value: float) -> float | None:
        marginal = belief.posterior.marginals(belief.engine.conversion[[index]])
        return None if weights[index].mean is None else float(marginal.above(value).item())

    return [Exceedance(value, [probability(index, value) for index in range(len(weights))]) for value in values]


def _highest(belief: Belief) -> list[float | None]:
    outcomes = belief.record.columns.outcomes
    if not (outcomes and outcomes.groups):
        return []
    if not belief.posterior.usable:
        return [None for _ in outcomes.groups]
    return list(
        chances_of_highest([belief.posterior.marginals(row[None]) for row in belief.engine.conversion]).tolist()
    )


def _answered(
    belief: Belief, posterior: Posterior, along: Slice | None, questions: Questions, level: float
) -> "list[Answered]":
    from bayescope.models.questions.curve import curve_of
    from bayescope.study.answers import answers

    curve = partial(curve_of, belief.engine, posterior, belief.record, along)
    return answers(curve, belief.record.columns, along, questions, level)


def report(
    belief: Belief,
    at: Sequence[At] = (),
    level: float = LEVEL,
    above: Sequence[float] = (),
    questions: Questions = NO_QUESTIONS,
    along: Slice | None = None,
) -> Report:
    """The report of a belief, with predictions `at` some x, and the probability of a quantity `above` some values."""
    check_askable(belief.record.columns, at, above)
    posterior = belief.posterior
    record = belief.record
    size = len(belief.names)
    if not np.abs(belief.engine.conversion).max() < 1e150:
        raise ValueError("the powers of x overflow in these units: lower the degree, or rescale x")
    weights = posterior.estimates(belief.engine.conversion, belief.names, level)
    covariance = belief.covariance if posterior.usable else np.full((size, size), np.nan)
    noise = posterior.noise.estimate(level) if posterior.noise else None
    evidence = belief.log_evidence if posterior.noise_learned else None
    predicted = forecasts(belief, at, level)
    return Report(
        columns=record.columns,
        family=belief.engine.family,
        count=belief.count,
        edits=record.edits,
        weights=weights,
        covariance=[[_existing(value) for value in row] for row in covariance.tolist()],
        noise=noise,
        log_evidence=_existing(evidence),
        forecasts=predicted,
        notes=list(_notes(belief, noise, predicted)),
        level=level,
        goodness=goodness_of(belief),
        above=_exceedances(belief, weights, above),
        highest=_highest(belief),
        titles=weight_titles(belief.basis, record.columns),
        origin=origin_of(belief.basis, record.columns),
        per=per_of(belief.basis, record.columns),
        process=belief.basis.process,
        answered=_answered(belief, posterior, along, questions, level) if questions else [],
    )


def report_for(belief: Belief, view: "View") -> Report:
    """The report at a view's level, with those of its questions that the model can answer."""
    capabilities = belief.engine.capabilities
    above = view.above if Capability.QUANTITY in capabilities else ()
    if Capability.FUNCTION not in capabilities:
        return report(belief, level=view.level, above=above)
    columns = belief.record.columns
    at: Sequence[At] = tidied(columns.own_x(view.at)).tolist() if columns.x_as else view.at
    along = None
    if columns.others and (scales := belief.record.scales):
        along = slice_within(columns, scales, view.along, view.held)
        at = places_on(along, view.at, columns)
    return report(belief, at, view.level, above, view.questions, along)


def _notes(belief: Belief, noise: Estimate | None, predicted: list[Forecast]) -> Iterator[str]:
    at = np.asarray(model_inputs([forecast.x for forecast in predicted], belief.record.columns) if predicted else [])
    posterior = belief.posterior
    record = belief.record
    if record.edits:
        yield str(record.edits)
    if cause := posterior.shortfall:
        yield f"Some numbers do not exist yet: {cause}."
    elif belief.count:
        if posterior.rests_on_prior and not belief.basis.process:
            yield "The points have too few different x to determine every weight, so some rest on the prior." + (
                " A step needs points on both sides of it." if belief.basis.jumps else ""
            )
        noise_sd = noise.q50 if noise and posterior.noise and posterior.noise.learned else None
        if noise_sd and record.scales and noise_sd < _ROUNDING * record.scales.y_size(False):
            yield "The points lie on the curve to within rounding, so the noise is as good as zero."
        if belief.engine.proper and (cause := belief.engine.no_evidence):
            yield f"There is no log evidence: {cause}."
    if any(one.function_sd is None and one.function_upper is not None for one in predicted) and record.columns.counts:
        yield "Where the rate is very uncertain, its mean and sd lie too far out in the tail to compute."
    if record.scales:
        known = predictable(belief.basis, record.scales, at)
        if not record.scales.covers(at[known]):
            yield "A prediction lies beyond the data, and holds only if the model still does there."
        if not known.all():
            yield "Bumps and sigmoids level off far beyond the data, and give no prediction there. Try another basis."


def figures(value: float | None, spread: float | None = None) -> str:
    """Six significant digits, or as many more as it takes to show two of `spread`."""
    if value is None:
        return "–"
    digits = math.ceil(math.log10(abs(value)) - math.log10(spread)) + 2 if value and spread else 0
    return f"{value:.{min(max(digits, 6), 15)}g}"


def cells(estimate: Estimate) -> list[str]:
    """A row of the summary table: the name, then the `headings`."""
    width = None if estimate.q975 is None or estimate.q025 is None else (estimate.q975 - estimate.q025) / 4
    return [estimate.name, *(figures(value, width) for value in estimate.shown)]


def forecast_headings(columns: Columns, level: float = LEVEL) -> list[str]:
    """Those of the numbers in `forecast_cells`. For counts, the function's band comes before a new count's."""
    ends = end_headings(level)
    if columns.log_y:
        return ["median", *(f"function {end}" for end in ends), *ends]
    if not columns.counts:
        return ["mean", "function sd", "sd", *ends]
    if columns.counts.quantity == "proportion":
        return ["probability", "its sd", *ends]
    return ["rate", "its sd", *ends, *(f"count {end}" for end in ends)]


def forecast_cells(forecast: Forecast, columns: Columns) -> list[str]:
    """A row of the table of predictions: x, then the `forecast_headings`."""
    band = forecast.function_lower, forecast.function_upper
    ends = forecast.lower, forecast.upper
    if columns.log_y:
        values = [forecast.median, *band, *ends]
    elif not columns.counts:
        values = [forecast.mean, forecast.function_sd, forecast.sd, *ends]
    elif columns.counts.quantity == "proportion":
        values = [forecast.mean, forecast.function_sd, *band]
    else:
        values = [forecast.mean, forecast.function_sd, *band, *ends]
    return [format_place(forecast.x, columns), *(figures(value, forecast.function_sd) for value in values)]
