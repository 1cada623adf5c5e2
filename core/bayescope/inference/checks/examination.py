"""All the checks, in the order that tells one fault from another.

One fault sets off the tests for others. So each that is found is mended, by leaving out the outliers, adding the
missing features or weighing the points, and a further one counts only if it still shows then.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bayescope.inference.checks.dependence import dependence
from bayescope.inference.checks.family import gain_as_counts, in_logarithms, is_yes_no, overdispersion, skew
from bayescope.inference.checks.finding import Fault, Finding
from bayescope.inference.checks.outliers import Outliers, outliers
from bayescope.inference.checks.residuals import Residuals, Sample, fitted
from bayescope.inference.checks.shape import shape
from bayescope.inference.checks.spread import spread
from bayescope.inference.checks.stated import noise_conflict, prior_conflict
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.families.student import Student
from bayescope.inference.prior import Prior

_DECISIVE = 6.0
"""A gain in ln likelihood that speaks for another family by itself."""
_TELLING = 2.0
"""One that does so once another check has failed."""
_LEAST_FREE = 2
_DRIFT_VARIANCE = 4.0
_DRIFT_CORRELATION = 0.75
"""Where points fade, a drift counts once it has three times the variance of the noise."""


@dataclass(frozen=True)
class Claims:
    """What a model says beside its sample.

    Attributes
    ----------
    total : int
        The number of points that the sample was taken from.
    noise, prior
        None unless they were stated.
    precision : float
        Of the noise, as it is in the sample's weights.
    degree : int
        Of the basis's polynomial.
    straight : bool
        Whether the model is a straight line in x as it was written, and x is no date.
    fades : bool
        Whether old points count for less, so that some drift is expected.
    y_as_written : bool
        Whether y could still be read as counts, or in logarithms.
    """

    total: int
    noise: Noise | None
    precision: float
    prior: Prior | None
    degree: int
    straight: bool
    fades: bool
    y_as_written: bool

    @property
    def known(self) -> bool:
        """Whether the noise is a stated number."""
        return not (self.noise is None or isinstance(self.noise, NoisePrior))


class _Mended(NamedTuple):
    """The outliers and the wrong shape, if there are any, and the fit that is rid of both."""

    shape: Finding | None
    outliers: Finding | None
    fit: Residuals


def _isolated(wild: Outliers, fit: Residuals) -> bool:
    """Whether most of the outliers jump away from their neighbours, as the crest of a wave does not."""
    order = fit.by_x
    values = fit.values[order]
    jumps = np.abs(np.diff(values, prepend=values[1], append=values[-2]))
    alone = np.minimum(jumps[1:], jumps[:-1]) > np.abs(values) / 2
    return bool(alone[np.isin(order, wild.rows)].mean() >= 0.5)


def _mended(fit: Residuals, claims: Claims) -> _Mended:
    """Spikes can hide a shape, and the ends of a bend look like spikes. So each is sought again without the other."""
    wild = outliers(fit, claims.total, claims.known)
    of_rest = shape(wild.rest, claims.degree)
    if wild.finding is None and of_rest.finding is None:
        return _Mended(None, None, fit)
    if wild.finding and _isolated(wild, fit):
        if of_rest.finding is None:
            return _Mended(None, wild.finding, wild.rest)
        if not (of_all := shape(fit, claims.degree)).finding:
            return _Mended(of_rest.finding, wild.finding, of_rest.fit)
    else:
        of_all = shape(fit, claims.degree) if wild.finding else of_rest
    if of_all.finding is None:
        return _Mended(None, None, fit) if dependence(wild.rest) else _Mended(None, wild.finding, wild.rest)
    wild = outliers(of_all.fit, claims.total, claims.known)
    spikes = wild.finding if wild.finding and _isolated(wild, of_all.fit) else None
    return _Mended(of_all.finding, spikes, wild.rest)


def _drift(fit: Residuals, mended: _Mended, dependent: Finding | None) -> Finding | None:
    if mended.shape and fit.variance > _DRIFT_VARIANCE * mended.fit.variance:
        return mended.shape if mended.shape.fault in (Fault.STEP, Fault.WAVE) else Finding(Fault.DRIFT)
    return Finding(Fault.DRIFT) if dependent and dependent.size > _DRIFT_CORRELATION else None


def _of_residuals(fit: Residuals, claims: Claims) -> tuple[list[Finding], Residuals]:
    """The faults in the pattern of the residuals, and the fit whose residuals show the noise."""
    mended = _mended(fit, claims)
    for_noise = mended.fit
    dependent = dependence(mended.fit)
    uneven = spread(mended.fit)
    if uneven and not mended.shape:
        sample = mended.fit.sample
        dependent = dependence(fitted(replace(sample, weight=sample.weight / uneven.sds**2)))
    if uneven and not dependent and (overall := spread(fit)):
        evened = fitted(replace(fit.sample, weight=fit.sample.weight / overall.sds**2))
        again = _mended(evened, replace(claims, noise=None))
        mended = mended._replace(shape=mended.shape and again.shape, outliers=mended.outliers and again.outliers)
    misshapen = mended.shape
    scatter = dependent or (uneven and uneven.finding)
    if claims.fades and (misshapen or dependent):
        misshapen = _drift(fit, mended, dependent)
        scatter = None
    findings = [misshapen, mended.outliers, scatter]
    family = fit.sample.family
    if isinstance(family, CountFamily):
        wide = overdispersion(for_noise, family)
        findings = [misshapen, wide or mended.outliers, scatter]
    elif not (isinstance(family, Student) or mended.shape or dependent or uneven) and (skewed := skew(for_noise)):
        findings = [skewed]
    return [finding for finding in findings if finding], for_noise


def _as_counts(fit: Residuals, findings: list[Finding]) -> Finding | None:
    """Yes and no, or counts, if y looks so and logarithms would not serve it far better."""
    if fit.sample.family.needs_sd:
        return None
    if is_yes_no(fit.sample):
        return Finding(Fault.YES_NO)
    gain = gain_as_counts(fit)
    if not findings:
        return Finding(Fault.COUNTS) if gain > _DECISIVE else None
    wanders = any(finding.fault is Fault.WANDER for finding in findings)
    counts_win = gain > _TELLING and all(logs.gain < gain + _DECISIVE for logs in in_logarithms(fit, straight=False))
    return Finding(Fault.COUNTS) if counts_win and not wanders else None


def _as_logarithms(fit: Residuals, findings: list[Finding], claims: Claims) -> Finding | None:
    """Logarithms, if reading y so does away with the faults."""
    if not findings:
        return None
    best = max(in_logarithms(fit, claims.straight), key=lambda logs: logs.gain, default=None)
    if best is None or best.gain < _TELLING:
        return None
    remaining, _ = _of_residuals(fitted(best.sample), replace(claims, noise=None))
    if remaining:
        return None
    first = findings[0].fault
    if first is Fault.SPREAD:
        return Finding(Fault.PROPORTIONAL, along=None if best.of_x else 0)
    if best.of_x:
        return Finding(Fault.POWER_LAW)
    return Finding(Fault.LOG_NORMAL if first in (Fault.SKEW, Fault.OUTLIERS) else Fault.EXPONENTIAL)


def examine(sample: Sample, claims: Claims) -> list[Finding]:
    """The faults of a sample, with the one to mend first at the front."""
    fit = fitted(sample)
    findings: list[Finding] = []
    for_noise = fit
    if fit.free >= _LEAST_FREE:
        findings, for_noise = _of_residuals(fit, claims)
        if claims.y_as_written and (other := _as_counts(fit, findings) or _as_logarithms(fit, findings, claims)):
            return [other]
    noise = None if claims.noise is None else noise_conflict(for_noise, claims.noise, claims.precision)
    noise_holds = sample.family.whole or (claims.known and not noise and not findings)
    prior = claims.prior and prior_conflict(fit, claims.prior, known=noise_holds)
    return [finding for finding in (prior, *findings, noise) if finding]
