"""The prior scale and the noise precision under which the data is most probable."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.engine import NO_SIGNAL, Tuning
from bayescope.inference.families.noise import LogUniform, NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.ladder import Ladder
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.observations import Observations
from bayescope.progress import Progress

if TYPE_CHECKING:
    from bayescope.inference.gaussian.engine import GaussianEngine

_OUTWEIGHED = 20.0  # ln of the ratio of precisions at which the data no longer matters
_STRIDE = 2.5
_FURTHEST_SHIFT = 25.0  # of a log precision, from its best value without forgetting
_NOISY_REACH = 60.0
_LEVEL = 1e-6  # a difference in log evidence that is only rounding
_USUAL_TRIALS = 55
_USUAL_TRIALS_IN_SERIES = 100
_STRIDES = 40  # reaches weights that are 10¹⁶ times their standard errors
_ROUNDING = 1e-28  # of a sum of squares
_RATIOS = 2001
_REFINEMENTS = 4
_REFINED_RATIOS = 101
_FURTHER_OUT = 1e4
_TOO_FEW = "there are too few points to tune on"
_NO_SCALE = "these points say nothing about the prior's scale"
_NO_NOISE = (
    "the evidence has no maximum: it keeps rising as the noise shrinks, since the model fits these points exactly"
)


class _Profile(NamedTuple):
    """At each ratio of noise precision to prior factor: twice the log evidence at the best factor, and that factor."""

    height: Array
    factor: Array


def tune(
    engine: "GaussianEngine", statistics: GaussianStatistics, points: Callable[[], Observations], progress: Progress
) -> Tuning:
    """See `Engine.tune`."""
    if engine.half_life:
        raise ValueError("under a half-life there is no evidence to tune")
    if isinstance(engine.noise, NoisePrior):
        return Tuning(_best_prior_scale(engine, statistics, _evidence_under(statistics, points, progress)))
    if engine.forgetting == 1:
        return best_scales(engine, statistics)
    return _best_scales_in_series(engine, points(), progress)


def _evidence_under(
    statistics: GaussianStatistics, points: Callable[[], Observations], progress: Progress
) -> Callable[["GaussianEngine"], float]:
    """The log evidence of the points under another engine, up to a constant."""
    trials = itertools.count()

    def log_evidence(trial: "GaussianEngine") -> float:
        done = min(next(trials) / _USUAL_TRIALS, 1.0)
        progress(done)
        if trial.forgetting == 1:
            return float(trial.grid(statistics).log_evidence)
        return float(np.nansum(trial.log_scores(trial.empty(), points(), lambda _: progress(done))))

    return log_evidence


def best_scales(engine: "GaussianEngine", statistics: GaussianStatistics) -> Tuning:
    """The factor a on the prior precision, and the noise precision β. Where points have their own sds, β stays 1.

    The misfit at (a, β) is a times that at (1, β / a). So for each ratio β / a the best a is known,
    and the search is over the ratio alone.
    """
    own_sds = engine.family.needs_sd
    free = statistics.count - engine.prior.flat
    conditional = Conditional(statistics, engine.prior, LogUniform(1e-140, 1e140))
    all_flat = engine.prior.flat == conditional.size
    if not conditional.determined or free < (1 if own_sds or all_flat else 2):
        raise ValueError(_TOO_FEW)
    rounding = _ROUNDING * float((statistics.triangle[:, -1] ** 2).sum())
    squares = float(statistics.triangle[-1, -1] ** 2)
    if all_flat and own_sds:
        return Tuning(1.0)
    if all_flat:
        if squares <= rounding:
            raise ValueError(_NO_NOISE)
        return Tuning(1.0, free / squares)
    if conditional.misfit <= rounding * np.exp(conditional.reference):
        raise ValueError(NO_SIGNAL)
    ladder = Ladder(conditional)

    def profile(ratios: Array) -> _Profile:
        misfit, volume = ladder.misfit_and_volume(ratios)
        factor = np.exp(-ratios) if own_sds else free / np.maximum(misfit, 1e-300)
        return _Profile(statistics.count * ratios + free * np.log(factor) + volume - factor * misfit, factor)

    ratios = _ratios_to_search(conditional, noisy=squares > rounding and statistics.count > conditional.size)
    at_ceiling = np.argmax(profile(ratios).height) == len(ratios) - 1
    for _ in range(_REFINEMENTS):
        best = ratios[np.argmax(profile(ratios).height)]
        gap = ratios[1] - ratios[0]
        ratios = np.linspace(best - gap, best + gap, _REFINED_RATIOS)
    middle = len(ratios) // 2
    factor = float(profile(ratios).factor[middle])
    precision = 1.0 if own_sds else factor * math.exp(ratios[middle])

    def evidence(factor: float, precision: float) -> float:
        return float(engine.rescaled(factor, precision).grid(statistics).log_evidence)

    # Far out the profile is level to within its rounding. A true maximum beats what lies further out still.
    to_beat = evidence(factor, precision) - _LEVEL
    if evidence(factor * _FURTHER_OUT, precision) > to_beat:
        raise ValueError(NO_SIGNAL)
    if at_ceiling or (not own_sds and evidence(factor, precision * _FURTHER_OUT) > to_beat):
        raise ValueError(_NO_NOISE)
    return Tuning(factor, None if own_sds else precision)


def _ratios_to_search(conditional: Conditional, noisy: bool) -> Array:
    """Evenly spaced values of ln(β / a). They reach higher for `noisy` points, which no weights fit exactly."""
    # Beyond these ratios, the prior or the data holds all but e⁻²⁰ of the precision in every direction.
    mixed = (conditional.from_data > 1e-24) & (conditional.from_prior > 1e-28)
    if not mixed.any():
        raise ValueError(_NO_SCALE)
    balance = conditional.reference + np.log(conditional.from_prior[mixed] / conditional.from_data[mixed])
    highest = balance.max() + _OUTWEIGHED
    if noisy:
        excess = math.log(max(float(conditional.misfit), 1e-300) / max(float(conditional.residual), 1e-300))
        highest += max(0.0, excess) + _NOISY_REACH
    return np.linspace(balance.min() - _OUTWEIGHED, highest, _RATIOS)


def _best_prior_scale(
    engine: "GaussianEngine", statistics: GaussianStatistics, log_evidence: Callable[["GaussianEngine"], float]
) -> float:
    """The factor on the prior precision alone, with the noise integrated out under its own prior."""
    from scipy.optimize import minimize_scalar

    posterior = engine.grid(statistics)
    conditional = posterior.conditional
    if engine.prior.flat == conditional.size:
        raise ValueError("there is nothing to tune: the prior is flat, and the noise is learned")
    if not (conditional.determined and posterior.noise_learned and statistics.count > engine.prior.flat):
        raise ValueError(_TOO_FEW)

    def loss(log_factor: float) -> float:
        return -log_evidence(engine.rescaled(math.exp(log_factor)))

    # Once the prior outweighs the data, the evidence is level. The search comes down from there in strides.
    data_size = float(np.linalg.norm(statistics.triangle[:, :-1])) * math.exp(float(posterior.typical[0]) / 2)
    row_sizes = np.linalg.norm(engine.prior.rows[:, :-1], axis=1)
    if not data_size:
        raise ValueError(_NO_SCALE)
    level = 2 * math.log(data_size / row_sizes[row_sizes > 0].min()) + _OUTWEIGHED
    log_factors = level - _STRIDE * np.arange(_STRIDES)
    losses = [loss(log_factor) for log_factor in log_factors]
    start = log_factors[np.argmin(losses)]
    best = minimize_scalar(loss, bounds=(start - _STRIDE, start + _STRIDE), options={"xatol": 1e-5})
    if best.fun > losses[0] - _LEVEL:
        raise ValueError(NO_SIGNAL)
    return math.exp(best.x)


def _best_scales_in_series(engine: "GaussianEngine", points: Observations, progress: Progress) -> Tuning:
    """As `best_scales` with forgetting, where the evidence is a sum of one-step scores and needs the points."""
    from scipy.optimize import minimize

    lasting = replace(engine, forgetting=1.0)
    start = best_scales(lasting, lasting.summarise(points))
    trials = itertools.count(1)

    def shifted(shift: Array) -> Tuning:
        """With the logarithms of the two precisions moved from their `start`."""
        prior_change, noise_change = np.exp(shift).tolist()
        noise = None if start.noise_precision is None else start.noise_precision * noise_change
        return Tuning(start.prior_factor * prior_change, noise)

    def loss(shift: Array) -> float:
        done = min(next(trials) / _USUAL_TRIALS_IN_SERIES, 1.0)
        trial = engine.rescaled(*shifted(shift))
        return -float(np.nansum(trial.log_scores(trial.empty(), points, lambda _: progress(done))))

    options = {"initial_simplex": [[0, 0], [1, 0], [0, 1]], "xatol": 1e-3, "fatol": 1e-6}
    shift = minimize(
        loss, [0, 0], method="Nelder-Mead", bounds=[(-_FURTHEST_SHIFT, _FURTHEST_SHIFT)] * 2, options=options
    ).x
    if engine.prior.flat == engine.basis.size:
        return shifted(shift)._replace(prior_factor=1.0)
    if loss(np.array([_FURTHEST_SHIFT, shift[1]])) < loss(shift) + _LEVEL:
        raise ValueError(NO_SIGNAL)
    return shifted(shift)
