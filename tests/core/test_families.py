"""The weighted engine against sums over a dense grid, which use SciPy's distributions and none of its code."""

from typing import NamedTuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import bayescope as bs
from bayescope.inference.observations import Observations
from bayescope.inference.weighted import solution
from bayescope.inference.weighted.nodes import Nodes

LINE = bs.Polynomial(1)
LOG_PMFS = {
    "binomial": lambda y, eta, size: stats.binom.logpmf(y, size, special.expit(eta)),
    "poisson": lambda y, eta, size: stats.poisson.logpmf(y, size * np.exp(eta)),
}
SIZE_KEYWORDS = {"binomial": "trials", "poisson": "exposure"}


class Grid(NamedTuple):
    axes: list
    masses: np.ndarray
    log_evidence: float

    @property
    def values(self):
        return np.meshgrid(*self.axes, indexing="ij")

    def mean_of(self, values):
        return float((self.masses * values).sum())

    def row(self, index):
        masses = self.masses.sum(axis=tuple(set(range(len(self.axes))) - {index}))
        axis = self.axes[index]
        mean = masses @ axis
        quantiles = np.interp([0.025, 0.5, 0.975], masses.cumsum() - masses / 2, axis)
        return mean, np.sqrt(masses @ (axis - mean) ** 2), quantiles


def summed(log_density, *ranges, cells=301):
    axes = [np.linspace(low, high, cells) for low, high in ranges]
    logs = log_density(*np.meshgrid(*axes, indexing="ij"))
    total = special.logsumexp(logs)
    return Grid(axes, np.exp(logs - total), total + sum(np.log(axis[1] - axis[0]) for axis in axes))


def assert_matches(belief, grid, weights=None):
    for index in range(weights or belief.basis.size):
        mean, sd, quantiles = grid.row(index)
        ours = belief.marginal(index)
        assert ours.mean == pytest.approx(mean, abs=0.03 * sd)
        assert ours.sd == pytest.approx(sd, rel=0.03)
        assert_allclose(ours.quantile([0.025, 0.5, 0.975]), quantiles, atol=0.1 * sd)
    if belief.log_evidence is not None:
        assert belief.log_evidence == pytest.approx(grid.log_evidence, abs=0.03)


def around(belief, sds=12):
    return [
        (mean - sds * sd, mean + sds * sd)
        for mean, sd in zip(belief.mean, belief.covariance.diagonal() ** 0.5, strict=True)
    ]


def count_grid(belief, family, x, y, size, prior_sd, shares=1.0):
    def log_density(level, slope):
        rows = zip(*np.broadcast_arrays(x, y, size, shares), strict=True)
        logs = sum(share * LOG_PMFS[family](y, np.clip(level + slope * x, -30, 30), n) for x, y, n, share in rows)
        return logs + stats.norm.logpdf(level, 0, prior_sd) + stats.norm.logpdf(slope, 0, prior_sd)

    return summed(log_density, *around(belief), cells=201)


COUNTS = {
    "one yes": ("binomial", [0.5], [1], 1),
    "separated": ("binomial", [-1, -0.5, 0.5, 1], [0, 0, 1, 1], 1),
    "all no": ("binomial", [-1, 0, 1], [0, 0, 0], 20),
    "unequal trials": ("binomial", [-1, 0, 1, 2], [0, 2, 30, 3], [4, 9, 40, 3]),
    "millions of trials": ("binomial", [-1, 0, 1], [10**6, 3 * 10**6, 6 * 10**6], 10**7),
    "no events": ("poisson", [-1, 0, 1], [0, 0, 0], 1),
    "exposures": ("poisson", [-1, 0, 0.5, 1], [0, 3, 1, 14], [0.5, 2, 0.1, 3]),
    "large counts": ("poisson", [-1, 0, 1], [1000, 2800, 7300], 1),
}


def fitted(family, x, y, size, **keywords):
    return bs.Belief(LINE, 1 / 9, family=family, **keywords).update(x, y, **{SIZE_KEYWORDS[family]: size})


@pytest.mark.parametrize("case", COUNTS)
def test_counts_agree_with_a_grid(case):
    belief = fitted(*COUNTS[case])
    assert_matches(belief, count_grid(belief, *COUNTS[case], prior_sd=3))


@pytest.mark.parametrize("case", ["unequal trials", "exposures"])
def test_a_new_count_has_the_distribution_that_the_grid_gives(case):
    family = COUNTS[case][0]
    belief = fitted(*COUNTS[case])
    grid = count_grid(belief, *COUNTS[case], prior_sd=3)
    level, slope = grid.values
    counts = np.arange(31 if family == "binomial" else 200)
    chances = np.array([grid.mean_of(np.exp(LOG_PMFS[family](k, level + 0.3 * slope, 30))) for k in counts])
    prediction = belief.predict(np.full(len(counts), 0.3), **{SIZE_KEYWORDS[family]: 30})
    assert_allclose(np.exp(prediction.log_density(counts)), chances, atol=0.02 * chances.max())
    assert_allclose(prediction.cdf(counts), chances.cumsum(), atol=0.005)
    ends = [end[0] for end in (*prediction.interval(0.8), prediction.median)]
    assert ends == np.searchsorted(chances.cumsum(), [0.1, 0.9, 0.5]).tolist()
    assert 30 * prediction.mean[0] == pytest.approx(chances @ counts, rel=0.01)
    assert prediction.sd[0] == pytest.approx(np.sqrt(chances @ counts**2 - (chances @ counts) ** 2), rel=0.02)


def test_forgetting_raises_each_likelihood_to_its_share():
    family, x, y, size = COUNTS["unequal trials"]
    belief = fitted(family, x[:1], y[:1], size[:1], forgetting=0.5).update(x[1:], y[1:], trials=size[1:])
    assert_matches(belief, count_grid(belief, family, x, y, size, 3, shares=0.5 ** np.arange(3, -1, -1)))
    assert belief.log_evidence is None


@pytest.mark.parametrize(("family", "level"), [("binomial", -0.5), ("binomial", -9), ("poisson", -9), ("poisson", 2)])
def test_many_points_agree_with_a_grid_even_where_events_are_rare(family, level):
    rng = np.random.default_rng(1)
    levels = np.linspace(-1, 1, 25)
    x = rng.choice(levels, 40_000)
    y = rng.binomial(1, special.expit(level + x)) if family == "binomial" else rng.poisson(np.exp(level + x))
    belief = bs.Belief(LINE, 1 / 100, family=family).update(x, y)
    totals = [y[x == at].sum() for at in levels]
    sizes = [np.count_nonzero(x == at) for at in levels]
    grid = count_grid(belief, family, levels, totals, sizes, prior_sd=10)
    # The evidence of single rows and of their totals differ by the number of ways to deal the totals out.
    ways = LOG_PMFS[family](y, 0.0, 1).sum() - LOG_PMFS[family](np.array(totals), 0.0, np.array(sizes)).sum()
    assert_matches(belief, grid._replace(log_evidence=grid.log_evidence + ways))


def student_grid(x, y, degrees, ranges):
    def log_density(level, slope, log_scale):
        points = zip(x, y, strict=True)
        logs = sum(stats.t.logpdf(y, degrees, level + slope * x, np.exp(log_scale)) for x, y in points)
        return logs + stats.norm.logpdf(level, 0, 5) + stats.norm.logpdf(slope, 0, 5) - np.log(np.log(1e4))

    return summed(log_density, *ranges, cells=81)


def test_student_noise_agrees_with_a_grid():
    x = np.linspace(-1, 1, 12)
    y = 1 + 2 * x + 0.2 * np.random.default_rng(0).standard_normal(12) + 5 * (x > 0.9)
    belief = bs.Belief(LINE, 1 / 25, noise_precision=bs.LogUniform(0.01, 100), family="student:3").update(x, y)
    grid = student_grid(x, y, 3, [*around(belief, 9), (-3.2, 1.2)])
    assert_matches(belief, grid)
    level, slope, log_scale = grid.values
    scale = belief.marginal("noise scale")
    assert scale.mean == pytest.approx(grid.mean_of(np.exp(log_scale)), abs=0.03 * scale.sd)
    assert scale.quantile(0.5) == pytest.approx(np.exp(grid.row(2)[2][1]), abs=0.1 * scale.sd)
    prediction = belief.predict(0.5)
    new = stats.t(3, level + 0.5 * slope, np.exp(log_scale))
    assert [grid.mean_of(new.cdf(end)) for end in prediction.interval()] == pytest.approx([0.025, 0.975], abs=0.003)
    assert prediction.log_density(3.0) == pytest.approx(np.log(grid.mean_of(new.pdf(3.0))), abs=0.03)


@pytest.mark.parametrize("counts", [(5, 5), (4, 5)])
def test_two_separate_modes_both_show_with_their_own_mass(counts):
    y = np.append(np.linspace(-0.5, 0.5, counts[0]), 8 + np.linspace(-2, 2, counts[1]))
    belief = bs.Belief(bs.Polynomial(0), 0.01, noise_precision=4.0, family="student:1").update(0 * y, y)
    grid = summed(
        lambda w: stats.cauchy.logpdf(y[:, None], w, 0.5).sum(0) + stats.norm.logpdf(w, 0, 10), (-9, 17), cells=4001
    )
    assert_matches(belief, grid)
    marginal = belief.marginal()
    assert marginal.cdf(4.0) == pytest.approx(grid.masses[grid.axes[0] < 4].sum(), abs=0.005)
    left, between, right = marginal.density([0.0, 4.0, 8.0])
    assert between < min(left, right) / 5


def test_a_cluster_with_leverage_gives_two_lines():
    x = np.append(np.linspace(-1, 1, 14), [4, 4.1])
    y = np.append(x[:14] + 0.1 * np.sin(7 * x[:14]), [-3.0, -3.2])
    belief = bs.Belief(LINE, 1 / 25, noise_precision=bs.LogUniform(0.01, 100), family="student").update(x, y)
    grid = student_grid(x, y, 4, [(-2.2, 2.2), (-1.8, 1.6), (-4.4, 1.4)])
    rising = grid.mean_of(grid.values[1] > 0.3)
    assert 0.1 < rising < 0.9
    assert 1 - belief.marginal(1).cdf(0.3) == pytest.approx(rising, abs=0.015)
    assert belief.log_evidence == pytest.approx(grid.log_evidence, abs=0.03)


def test_one_spike_leaves_an_exact_line_alone():
    x = np.arange(12.0)
    y = np.where(x == 5, 100, 2 * x + 1)
    assert_allclose(bs.fit(x, y, family="student").mean, [1, 2], atol=1e-9)


def test_many_degrees_of_freedom_give_the_gaussian_answer_with_twelve_weights():
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 1, 3000)
    y = np.sin(6 * x) + 0.1 * rng.standard_normal(3000)
    ours, exact = (bs.fit(x, y, "spline:12", family=family) for family in ("student:1e6", "gaussian"))
    sd = exact.covariance.diagonal() ** 0.5
    assert_allclose(ours.mean / sd, exact.mean / sd, atol=0.03)
    assert_allclose(ours.covariance.diagonal() ** 0.5, sd, rtol=0.03)
    assert ours.log_evidence == pytest.approx(exact.log_evidence, abs=0.03)


def test_a_picture_of_200_weights_rests_on_few_nodes_and_still_has_the_exact_band():
    rng = np.random.default_rng(3)
    x = rng.uniform(0, 1, 1000)
    y = np.sin(6 * x) + 0.1 * rng.standard_normal(1000)
    prior = {"prior_precision": 1.0, "noise_precision": 100.0}
    basis = bs.Gaussian(np.linspace(0, 1, 199), 0.01)
    ours, exact = (bs.Belief(basis, **prior, family=family).update(x, y) for family in ("student:1e6", "gaussian"))
    picture = ours.engine.posterior(ours.statistics, coarse=True)
    at = np.linspace(0, 1, 50)
    band, wanted = picture.function(basis.features(at)), exact.predict(at)
    assert picture.nodes.offsets.size <= solution.COARSE.kept
    assert_allclose(band.mean / wanted.function_sd, wanted.mean / wanted.function_sd, atol=0.1)
    assert_allclose(band.sd, wanted.function_sd, rtol=0.08)


def test_thinned_nodes_keep_their_mean_and_the_mass_of_each_peak():
    rng = np.random.default_rng(0)
    offsets = rng.standard_normal((3000, 2)) + np.repeat([[0.0], [50.0], [99.0]], 1000, axis=0)
    masses = rng.lognormal(size=3000) * np.repeat([3.0, 0.0, 1.0], 1000)
    peaks = (slice(0, 1000), slice(1000, 2000), slice(2000, 3000))
    nodes = Nodes(np.zeros(2), offsets, np.zeros(3000), masses / masses.sum(), peaks, 600.0)
    few = nodes.thinned(500)
    assert few.effective <= len(few.masses) <= 500
    assert_allclose(few.mean_offset, nodes.mean_offset)
    for before, after in zip(nodes.peaks, few.peaks, strict=True):
        assert few.masses[after].sum() == pytest.approx(nodes.masses[before].sum(), abs=1 / 500)
    assert few.offsets[few.peaks[0]].max() < 10 < 90 < few.offsets[few.peaks[2]].min()


@pytest.mark.parametrize("case", ["separated", "exposures"])
def test_chains_agree_with_the_grid_too(case, monkeypatch):
    monkeypatch.setattr(
        "bayescope.inference.weighted.posterior.FINE", solution.FINE._replace(most_nodes=1, wanted=9000)
    )
    belief = fitted(*COUNTS[case])
    assert np.ptp(belief.posterior.nodes.masses) == 0
    assert_matches(belief, count_grid(belief, *COUNTS[case], prior_sd=3))


def test_numbers_that_too_few_nodes_stand_behind_are_withheld(monkeypatch):
    feeble = solution.FINE._replace(most_nodes=1, pilot=256, chains=256, moves=1)
    monkeypatch.setattr("bayescope.inference.weighted.posterior.FINE", feeble)
    belief = fitted(*COUNTS["separated"])
    assert belief.summary().isna().all(axis=None)
    with pytest.raises(ValueError, match="too irregular"):
        belief.predict(0.0)


def drawn_from_prior(family, weights, rng):
    x = rng.standard_normal((3 * weights, weights - 1))
    truth = rng.standard_normal(weights) * (0.5 if family == "poisson" else 1.5)
    eta = truth[0] + x @ truth[1:]
    if family == "student":
        prior = bs.Belief(bs.Linear(weights - 1), 1.5**-2, noise_precision=bs.Gamma(3, 2), family=family)
        return truth, prior.update(x, eta + rng.standard_t(4, len(x)) / np.sqrt(rng.gamma(3, 1 / 2)))
    if family == "poisson":
        return truth, bs.Belief(bs.Linear(weights - 1), 4.0, family=family).update(x, rng.poisson(np.exp(eta)))
    prior = bs.Belief(bs.Linear(weights - 1), 1.5**-2, family=family)
    return truth, prior.update(x, rng.binomial(1, special.expit(eta)))


@pytest.mark.parametrize("family", ["binomial", "poisson", "student"])
@pytest.mark.parametrize("weights", [2, 10])
def test_intervals_cover_at_their_rates_on_data_from_the_prior(family, weights):
    rng = np.random.default_rng(weights)
    shares = []
    for _ in range(800 // weights):
        truth, belief = drawn_from_prior(family, weights, rng)
        shares += belief.posterior.marginals(belief.engine.conversion).cdf(truth).tolist()
    distances = np.abs(np.array(shares) - 0.5)
    assert np.mean(distances < 0.25) == pytest.approx(0.5, abs=0.055)
    assert np.mean(distances < 0.475) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("family", ["binomial", "poisson", "student"])
def test_the_evidence_is_the_product_of_the_predictions_one_step_ahead(family):
    _, belief = drawn_from_prior(family, 3, np.random.default_rng(0))
    run = belief.statistics.whole
    scores = belief.engine.log_scores(belief.engine.empty(), Observations(run.x, run.y))
    assert scores.sum() == pytest.approx(belief.log_evidence, abs=0.06)


def test_laplace_s_approximation_is_at_the_mode_with_its_curvature():
    family, x, y, size = COUNTS["unequal trials"]
    laplace = fitted(family, x, y, size).posterior.approximation
    mode = laplace.marginals(np.eye(2)).mean
    features = LINE(x)
    chance = special.expit(features @ mode)
    assert_allclose(features.T @ (y - size * chance) - mode / 9, 0, atol=0.01)
    precision = features.T * (size * chance * (1 - chance)) @ features + np.eye(2) / 9
    assert_allclose(laplace.covariance(np.eye(2)), np.linalg.inv(precision), rtol=0.03)


@pytest.mark.parametrize("gliding", [False, True])
def test_samples_follow_the_skewed_posterior(gliding):
    belief = fitted(*COUNTS["separated"])
    rng = np.random.default_rng(0)
    posterior = belief.engine.posterior(belief.statistics, coarse=gliding)
    weights, _ = posterior.samples(rng.standard_normal((1500, 2)), rng.random(1500))
    assert stats.kstest(belief.marginal(1).cdf(weights[:, 1]), "uniform").statistic < 0.05


def test_the_gain_from_one_trial_is_the_mutual_information():
    belief = fitted(*COUNTS["separated"])
    grid = count_grid(belief, *COUNTS["separated"], prior_sd=3)
    level, slope = grid.values
    chance = special.expit(level + 0.2 * slope)
    exact = stats.bernoulli.entropy(grid.mean_of(chance)) - grid.mean_of(
        special.entr(chance) + special.entr(1 - chance)
    )
    assert belief.information_gain(0.2) == pytest.approx(exact, rel=0.02)
    assert abs(belief.suggest(np.linspace(-1, 1, 21))) < 0.15


@pytest.mark.parametrize("family", ["binomial", "poisson", "student"])
def test_a_batch_from_the_same_truth_rarely_alarms_and_one_from_another_does(family):
    rng = np.random.default_rng(3)

    def batch(shift, count):
        x = rng.uniform(-1, 1, count)
        eta = shift + x
        draws = {"binomial": rng.binomial(1, special.expit(eta)), "poisson": rng.poisson(np.exp(eta))}
        return Observations(x, draws.get(family, eta + rng.standard_t(4, count)).astype(float))

    def chance(shift, count):
        belief = bs.fit(*batch(0, 60)[:2], family=family)
        return belief.engine.consistency(belief.statistics, batch(shift, count)).chance

    chances = np.array([chance(0, count) for count in [1, 5, 30] * 20])
    assert np.mean(chances < 0.05) <= 0.1
    assert np.mean(chances < 0.5) >= 0.15
    assert chance(3, 100) < 0.001


@pytest.mark.parametrize("family", ["binomial", "poisson", "student"])
def test_the_posterior_before_a_point_follows_from_that_after_it(family):
    rng = np.random.default_rng(4)
    x = rng.uniform(-1, 1, 30)
    earlier = bs.fit(x, rng.binomial(1, special.expit(x)), family=family)
    derived = earlier.update(0.3, 1.0).posterior.without_newest(earlier.statistics)
    ours, theirs = (posterior.marginals(np.eye(2)) for posterior in (derived, earlier.posterior))
    assert_allclose(ours.mean / theirs.sd, theirs.mean / theirs.sd, atol=0.02)
    assert derived.log_evidence == pytest.approx(earlier.log_evidence, abs=0.02)
