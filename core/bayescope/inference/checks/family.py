"""Points that scatter in another way than their family says."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.inference.checks.finding import ALARM, Fault, Finding
from bayescope.inference.checks.residuals import Residuals, Sample, fitted
from bayescope.inference.checks.tails import f_above, normal_beyond
from bayescope.inference.families.counts import Binomial, CountFamily, Poisson
from bayescope.inference.families.family import Family

_LEAST_YES_NO = 8
_LEAST_VARIANCE = 0.3
"""Of a count. One that varies less, as a single yes or no, says little about the dispersion."""
_LEAST_DISPERSION = 1.3
_LEAST_FOR_SKEW = 20
_LEAST_SKEW = 0.5
_LEAST_LEAN = 0.1
"""Of the mean from the median, in sds. A few spikes skew the residuals too, but do not part those."""
_LARGEST_COUNT = 1e9


class InLogarithms(NamedTuple):
    """A sample as ln y, its gain in ln likelihood, and whether x is logarithmic too."""

    sample: Sample
    gain: float
    of_x: bool


def is_yes_no(sample: Sample) -> bool:
    """Whether y holds 0 and 1, and nothing else."""
    return len(sample.y) >= _LEAST_YES_NO and set(sample.y[sample.y != 0].tolist()) == {1.0} and not sample.y.all()


def _gaussian_deviance(fit: Residuals) -> float:
    """−2 ln likelihood at the best noise, but no less than rounded values can have."""
    variance = max(fit.squares / fit.count, fit.least_variance)
    return fit.count * math.log(2 * math.pi * math.e * variance) - float(np.log(fit.sample.weight).sum())


def gain_as_counts(fit: Residuals) -> float:
    """How much greater ln likelihood is under the Poisson family, if y could be counts."""
    sample = fit.sample
    y = sample.y
    if len(sample.penalty) or fit.exact or y.min() < 0 or y.max() > _LARGEST_COUNT or (y != np.round(y)).any():
        return -math.inf
    logs = fitted(replace(sample, family=Family(), y=np.log(y + 0.5), weight=y + 0.5))
    counts = fitted(replace(sample, family=Poisson(), weight=np.ones(len(y)), start=logs.weights))
    values, repeats = np.unique(y, return_counts=True)
    factorials = float(repeats @ [math.lgamma(value + 1) for value in values])
    return (_gaussian_deviance(fit) - counts.deviance) / 2 - factorials


def in_logarithms(fit: Residuals, straight: bool) -> Iterator[InLogarithms]:
    """The sample as ln y and, for a `straight` line, as ln y against ln x."""
    sample = fit.sample
    y = sample.y
    if y.min() <= 0 or len(sample.penalty):
        return
    weight = sample.weight * y**2 if sample.family.needs_sd else np.ones(len(y))
    logs = replace(sample, y=np.log(y), weight=weight, steps=sample.steps / y, start=np.zeros_like(sample.start))
    choices = {False: logs}
    if straight and sample.inputs.min() > 0:
        log_x = np.log(sample.inputs)
        choices[True] = replace(logs, inputs=log_x, features=np.column_stack([np.ones(len(y)), log_x]))
    for of_x, each in choices.items():
        gain = (_gaussian_deviance(fit) - _gaussian_deviance(fitted(each))) / 2 - float(logs.y.sum())
        yield InLogarithms(each, gain, of_x)


def skew(fit: Residuals) -> Finding | None:
    """D'Agostino's test of the third moment."""
    count = int(fit.room.sum())
    if fit.exact or count < _LEAST_FOR_SKEW:
        return None
    values = (fit.values - fit.values.mean()) / fit.values.std()
    skewness = float(np.mean(values**3))
    standard = skewness * math.sqrt((count + 1) * (count + 3) / (6 * (count - 2)))
    kurtosis = 3 * (count**2 + 27 * count - 70) * (count + 1) * (count + 3)
    kurtosis_of_skewness = kurtosis / ((count - 2) * (count + 5) * (count + 7) * (count + 9))
    w_squared = math.sqrt(2 * (kurtosis_of_skewness - 1)) - 1
    z = math.asinh(standard * math.sqrt((w_squared - 1) / 2)) / math.sqrt(math.log(w_squared) / 2)
    leans = -float(np.median(values)) * math.copysign(1, skewness) > _LEAST_LEAN
    return Finding(Fault.SKEW, skewness) if leans and abs(skewness) > _LEAST_SKEW and normal_beyond(z) < ALARM else None


def overdispersion(fit: Residuals, family: CountFamily) -> Finding | None:
    """Pearson's χ², with degrees of freedom that allow for the kurtosis of small counts."""
    variances = fit.root**2
    telling = variances > _LEAST_VARIANCE
    free = float(fit.room[telling].sum())
    if free < 1:
        return None
    kurtosis = 1 / variances - (6 / fit.sample.weight if isinstance(family, Binomial) else 0.0)
    dispersion = float((fit.values[telling] ** 2).sum()) / free
    chance = f_above(dispersion, free / (1 + max(float(kurtosis[telling].mean()), 0.0)))
    return Finding(Fault.OVERDISPERSION, dispersion**0.5) if dispersion > _LEAST_DISPERSION and chance < ALARM else None
