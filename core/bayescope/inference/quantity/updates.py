"""From a prior and tallies to posteriors: in closed form, over point hypotheses, or on a grid."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.beta_gamma import BetaDistribution, GammaDistribution
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.outcomes import Events, Measurements, OutcomeFamily, Tally, Trials
from bayescope.inference.mixture import Mixture
from bayescope.inference.posterior import Arithmetic, Term
from bayescope.inference.quantity.grid import COARSE, FINE, ROUGH, Grid, follow_mass, log_integrals
from bayescope.inference.quantity_priors import Beta, GammaPrior, Normal, QuantityPrior
from bayescope.inference.tabulated import Discrete, Piecewise

_PRIOR_SHARES = (1e-14, 1e-8, 1e-4, 0.02, 0.16, 0.5, 0.84, 0.98, 1 - 1e-4, 1 - 1e-8, 1 - 1e-14)
_LIKELIHOOD_WIDTHS = np.array([-30.0, -4.0, -1.0, 0.0, 1.0, 4.0, 30.0])
"""Where about the peak of a likelihood the first grid has nodes."""
_LEAST_CELLS = 4
_TOWARDS_AN_END = 3.0 ** -np.arange(1, 17)
_SHARING_CELLS = 1024  # tallies that are alike
_MOST_RETRIED = 0.75  # of the tallies
_MOST_SOLVED = 96  # tallies, up to which sharing cells saves nothing


class Updated(NamedTuple):
    """R posteriors, and the log evidence of each, less the `log_constants`. That is −∞ for outcomes that cannot be."""

    marginals: Distribution
    log_evidence: Array


class Update(ABC):
    """A way to work out the posteriors under one prior and one family.

    Attributes
    ----------
    seconds : float
        Roughly what one posterior among many takes.
    rows_at_once : int
        How many posteriors are best worked out together.
    scored_at_once : int
        And how many scores.
    """

    seconds = 1e-5
    rows_at_once = 4096
    scored_at_once = 2**16

    def __init__(self, prior: QuantityPrior, family: OutcomeFamily) -> None:
        self.prior = prior
        self.family = family

    @abstractmethod
    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        """The posterior for each of a row of tallies."""

    def in_runs(self, tally: Tally, coarse: bool) -> Iterator[Updated]:
        """The posteriors for a long row of tallies, some at a time."""
        for start in range(0, len(tally.size), self.rows_at_once):
            yield self(tally.pick(slice(start, start + self.rows_at_once)), coarse)

    def log_evidence(self, tally: Tally, coarse: bool) -> Array:
        """That of `Updated` alone, for a long row of tallies."""
        return np.concatenate([run.log_evidence for run in self.in_runs(tally, coarse)])

    def arithmetic(self, before: Tally, after: Tally) -> Arithmetic | None:
        """The step between two single tallies, if it has a closed form."""
        return None


class _Conjugate(Update):
    """The posterior has the prior's form, and the tally adds to its two parameters."""

    form: str
    symbols: tuple[str, str]
    added: tuple[str, str]

    @abstractmethod
    def parameters(self, tally: Tally) -> tuple[Array, Array]:
        """Those of the posterior."""

    def arithmetic(self, before: Tally, after: Tally) -> Arithmetic:
        rows = zip(self.symbols, self.added, self.parameters(before), self.parameters(after), strict=True)
        return Arithmetic(
            self.form, tuple(Term(symbol, added, float(old), float(new)) for symbol, added, old, new in rows)
        )


class _BetaBinomial(_Conjugate):
    form = "Beta(a, b)"
    symbols = ("a", "b")
    added = ("successes", "failures")

    def parameters(self, tally: Tally) -> tuple[Array, Array]:
        a, b = self.prior.numbers
        return a + tally.total, b + np.maximum(tally.size - tally.total, 0.0)

    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        from scipy.special import betaln

        a, b = self.parameters(tally)
        return Updated(BetaDistribution(a, b), betaln(a, b) - betaln(*self.prior.numbers))


class _GammaPoisson(_Conjugate):
    form = "Gamma(shape, rate)"
    symbols = ("shape", "rate")
    added = ("events", "exposure")

    def parameters(self, tally: Tally) -> tuple[Array, Array]:
        shape, rate = self.prior.numbers
        return shape + tally.total, rate + tally.size

    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        from scipy.special import gammaln

        prior_shape, prior_rate = self.prior.numbers
        shape, rate = self.parameters(tally)
        log_evidence = gammaln(shape) - math.lgamma(prior_shape) - tally.total * np.log(rate)
        return Updated(GammaDistribution(shape, rate), log_evidence - prior_shape * np.log1p(tally.size / prior_rate))


class _NormalNormal(_Conjugate):
    form = "Normal(m, 1 / √λ)"
    symbols = ("λ", "m")
    added = ("n / σ²", "(ȳ − m) n / σ²λ′")

    def parameters(self, tally: Tally) -> tuple[Array, Array]:
        prior_mean, sd = self.prior.numbers
        gained = tally.size * cast(Measurements, self.family).noise
        precision = sd**-2 + gained
        return precision, prior_mean * (sd**-2 / precision) + tally.mean * (gained / precision)

    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        prior_mean, sd = self.prior.numbers
        precision, mean = self.parameters(tally)
        # Bayes' rule, solved for the evidence at the posterior's peak.
        log_ratio = -(((mean - prior_mean) / sd) ** 2 + np.log(precision)) / 2 - math.log(sd)
        log_evidence = self.family.log_likelihood(mean, tally) + log_ratio
        return Updated(Mixture(np.ones(1), mean[:, None], 1 / precision[:, None]), log_evidence)


class _OverHypotheses(Update):
    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        prior = self.prior.distribution
        logs = prior.log_density(prior.knots) + self.family.log_likelihood(prior.knots, tally.pick(np.s_[:, None]))
        top = logs.max(axis=1)
        possible = np.isfinite(top)[:, None]
        chances = np.exp(np.where(possible, logs, 0.0) - np.where(possible, top[:, None], 0.0))
        return Updated(Discrete(prior.knots, chances), top + np.log(chances.sum(axis=1)))


class _OnGrid(Update):
    seconds = 1.5e-4
    rows_at_once = 48
    scored_at_once = 2**13

    @cached_property
    def _bounds(self) -> tuple[float, float]:
        lows, highs = zip(self.prior.distribution.support, self.family.support, strict=True)
        return max(lows), min(highs)

    @cached_property
    def log_share_inside(self) -> float:
        """ln of the share of the prior's mass that lies where θ can."""
        prior = self.prior.distribution
        low, high = self._bounds
        share = prior.cdf(high) - prior.cdf(low) if prior.mean > low else prior.above(low) - prior.above(high)
        return math.log(share) if share > 0 else -math.inf

    @cached_property
    def _prior_nodes(self) -> Array:
        prior = self.prior.distribution
        if not prior.knots.size:
            ends = [end for end in self._bounds if math.isfinite(end)]
            return np.concatenate([prior.quantiles(_PRIOR_SHARES), ends])
        # Between two corners at which prior or likelihood is 0, the mass would otherwise go unseen.
        return np.concatenate([prior.knots, prior.knots[:-1] + np.diff(prior.knots) / 2])

    def _log_joint(self, theta: Array, tally: Tally) -> Array:
        likelihood = self.family.log_likelihood(theta, tally.pick(np.s_[:, None]))
        return np.asarray(self.prior.distribution.log_density(theta) + likelihood)

    def _grid(self, tally: Tally, tolerance: float) -> Grid:
        seen = tally.pick(np.s_[tally.size > 0, None])
        near_peaks = seen.mean + self.family.width(seen) * _LIKELIHOOD_WIDTHS
        first = np.unique(np.clip(np.append(self._prior_nodes, near_peaks), *self._bounds))
        if len(first) <= _LEAST_CELLS:
            first = np.union1d(first, np.linspace(first[0], first[-1], _LEAST_CELLS + 1))
        return follow_mass(lambda theta: self._log_joint(theta, tally), first, tolerance)

    def log_evidence(self, tally: Tally, coarse: bool) -> Array:
        """Tallies that are alike share cells. Only those that the cells do not suit get a posterior."""
        if len(tally.size) <= _MOST_SOLVED:
            return super().log_evidence(tally, coarse)
        evidence = np.zeros(len(tally.size))
        seen = np.flatnonzero(tally.size > 0)
        seen = seen[tally.mean[seen].argsort()]
        for start in range(0, len(seen), _SHARING_CELLS):
            alike = seen[start : start + _SHARING_CELLS]
            evidence[alike] = self._on_shared_cells(tally.pick(alike))
        if (unsure := np.isnan(evidence)).any():
            # They may be like each other, as the first tallies of a series are.
            again = self.log_evidence if unsure.mean() < _MOST_RETRIED else super().log_evidence
            evidence[unsure] = again(tally.pick(unsure), coarse)
        return evidence

    def _on_shared_cells(self, tally: Tally) -> Array:
        traits = tally.mean, tally.size, self.family.width(tally)
        extremes = np.unique([pick(trait) for trait in traits for pick in (np.argmin, np.argmax)])
        edges = self._grid(tally.pick(extremes), ROUGH).nodes
        for end in np.intersect1d(edges, self.family.support):
            # Faded counts are fractions, and a fractional power of θ is not smooth at 0.
            edges = np.union1d(edges, end + (np.median(edges) - end) * _TOWARDS_AN_END)
        integrals = log_integrals(
            lambda theta, rows: self.family.log_likelihood(theta, tally.pick(np.s_[rows, None])),
            len(tally.size),
            edges,
            self.prior.distribution.log_density,
        )
        return integrals - self.log_share_inside

    def __call__(self, tally: Tally, coarse: bool) -> Updated:
        nodes, logs = self._grid(tally, COARSE if coarse else FINE)
        top = logs.max(axis=1)
        marginals = Piecewise(nodes, np.exp(logs - top[:, None]))
        log_evidence = top + np.log(marginals.area) - self.log_share_inside
        return Updated(marginals, np.where(tally.size > 0, log_evidence, 0.0))


_CONJUGATE: dict[tuple[type, type], type[Update]] = {(Beta, Trials): _BetaBinomial, (GammaPrior, Events): _GammaPoisson}
_LEAST_LOG_SHARE = math.log(1e-9)


def update_for(prior: QuantityPrior, family: OutcomeFamily) -> Update:
    """The best way for this pair. Raises ValueError if the prior does not suit the quantity."""
    if conjugate := _CONJUGATE.get((type(prior), type(family))):
        return conjugate(prior, family)
    if isinstance(prior, Normal) and isinstance(family, Measurements) and family.known_precision:
        return _NormalNormal(prior, family)
    if not prior.bounded:
        raise ValueError(
            f"a {prior.title} prior on a {family.quantity} must not rise to infinity: use shapes of 1 or more"
        )
    least, most = family.support
    allowed = f"a {family.quantity} lies between 0 and 1" if most == 1 else f"a {family.quantity} cannot be negative"
    low, high = prior.distribution.support
    if (low < least or high > most) and not prior.truncates:
        raise ValueError(f"{allowed}, but the prior runs from {low:g} to {high:g}")
    if prior.distribution.discrete:
        return _OverHypotheses(prior, family)
    on_grid = _OnGrid(prior, family)
    if on_grid.log_share_inside < _LEAST_LOG_SHARE:
        raise ValueError(f"{allowed}, but the prior has next to no mass there")
    return on_grid
