import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

import bayescope as bs
from bayescope.inference.gaussian.joint import GaussianLikelihood
from tests.core import direct


def log_density(joint, theta):
    return joint.standard_log_density(joint.standardise(theta)) - np.log(joint.root.diagonal()).sum()


@given(direct.bases, direct.noises, direct.seeds, st.integers(1, 25))
def test_evidence_matches_direct_integration_over_the_noise(basis, noise, seed, count):
    x, y = direct.points(seed, count)
    belief = bs.Belief(basis, 0.7, 0.2, noise_precision=noise).update(x, y)
    design = basis(x)
    expected = direct.log_density_over_noise(y - design.sum(axis=1) * 0.2, design @ design.T / 0.7, noise)
    assert belief.log_evidence == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("count", [3, 4, 5, 12, 500, 200_000])
def test_flat_weights_and_log_uniform_noise_give_students_t(count):
    x, y = direct.points(count, count)
    belief = bs.Belief(bs.Polynomial(1), 0, noise_precision=bs.LogUniform()).update(x, y)
    line, free = stats.linregress(x, y), count - 2
    slope = belief.posterior.estimates(np.eye(2), ("1", "x"))[1]
    assert_allclose([slope.q025, slope.q975], stats.t(free, line.slope, line.stderr).interval(0.95), rtol=1e-7)
    assert slope.sd == (pytest.approx(stats.t(free, scale=line.stderr).std()) if free > 2 else None)
    squares = ((y - line.intercept - line.slope * x) ** 2).sum()
    noise = belief.posterior.noise.estimate()
    assert_allclose([noise.q025, noise.q975], np.sqrt(squares / stats.chi2(free).ppf([0.975, 0.025])), rtol=1e-4)
    assert noise.mode == pytest.approx(np.sqrt(squares / (free + 1)), rel=1e-4)


def test_a_table_of_a_gamma_prior_acts_like_it():
    u = np.linspace(-6, 6, 600)
    table = bs.Tabulated(u, 2 * u - 0.5 * np.exp(u) + 17)
    x, y = direct.points(0, 15)
    one, other = (bs.Belief(bs.Polynomial(1), 1, noise_precision=n).update(x, y) for n in (table, bs.Gamma(2, 0.5)))
    assert_allclose(one.covariance, other.covariance, rtol=1e-4)
    assert one.log_evidence == pytest.approx(other.log_evidence, abs=1e-3)


def test_a_confident_wrong_prior_is_explained_by_large_noise():
    x = np.linspace(-1, 1, 10)
    y = 1000 + x + 1e-7 * np.cos(9 * x)
    noise = bs.LogUniform(1e-9, 1e6)
    belief = bs.Belief(bs.Polynomial(1), 1.0, noise_precision=noise).update(x, y)
    design = belief.basis(x)
    assert belief.log_evidence == pytest.approx(direct.log_density_over_noise(y, design @ design.T, noise), abs=1e-4)


@pytest.mark.parametrize("known", [True, False])
def test_intervals_cover_at_their_stated_rates(known):
    rng, basis, trials = np.random.default_rng(5), bs.Polynomial(2), 1500
    prior = bs.Belief(basis, 2.0, noise_precision=9.0 if known else bs.Gamma(2.0, 0.5))
    hits = np.zeros((2, 2))
    for _ in range(trials):
        x, precision = rng.uniform(-1, 1, 6), 9.0 if known else rng.gamma(2.0, 2.0)
        function = basis(x) @ rng.normal(0, 0.5**0.5, 3)
        y = function + rng.standard_normal(6) / precision**0.5
        prediction = prior.update(x[1:], y[1:]).predict(x[0])
        for i, level in enumerate((0.5, 0.95)):
            bands = prediction.interval(level), prediction.function_interval(level)
            hits[i] += [low < value < high for (low, high), value in zip(bands, (y[0], function[0]), strict=True)]
    for row, level in zip(hits, (0.5, 0.95), strict=True):
        assert_allclose(row / trials, level, atol=3.3 * np.sqrt(level * (1 - level) / trials))


@given(direct.bases, direct.noises, direct.seeds, st.integers(0, 12), st.sampled_from([1, 2, 30]), st.integers(1, 2))
def test_before_times_likelihood_is_proportional_to_after(basis, noise, seed, earlier, chunk, shown):
    x, y = direct.points(seed, earlier + chunk)
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(basis.size)[:shown]
    prior = bs.Belief(basis, 1.5, noise_precision=noise)
    before, after = prior.update(x[:earlier], y[:earlier]), prior.update(x, y)
    axes = basis.conversion()[chosen]
    theta = after.sample(4, rng)[:, chosen].T
    likelihood = GaussianLikelihood(before.posterior.joint(axes), after.posterior.joint(axes)).log_value(theta)
    ratio = log_density(after.posterior.joint(axes), theta) - log_density(before.posterior.joint(axes), theta)
    assert_allclose(ratio - likelihood, before.log_evidence - after.log_evidence, atol=1e-5)

    def direct_density(count, weights):
        rest = np.delete(basis(x[:count]), chosen, axis=1)
        return direct.log_density_over_noise(
            y[:count] - basis(x[:count])[:, chosen] @ weights, rest @ rest.T / 1.5, noise
        )

    assert_allclose(likelihood, [direct_density(len(x), w) - direct_density(earlier, w) for w in theta.T], atol=1e-5)


def test_the_likelihood_exists_while_a_flat_prior_is_still_undetermined():
    flat = bs.Belief(bs.Polynomial(1), 0, noise_precision=4.0)
    theta = np.array([[0.0, 1.0], [2.0, -1.0]])
    likelihood = flat.update(0.5, 1.2).posterior.likelihood(
        flat.posterior, np.eye(2), np.eye(2), lambda side: side.joint(np.eye(2))
    )
    assert_allclose(likelihood.log_value(theta), stats.norm(theta[0] + 0.5 * theta[1], 0.5).logpdf(1.2))


@pytest.mark.parametrize("count", [3, 4, 8, 100, 20_000])
def test_pictures_stay_within_a_percent_of_the_peak(count):
    x, y = direct.points(1, count)
    belief = bs.Belief(bs.Polynomial(1), 0.01, noise_precision=bs.LogUniform(1e-12, 1e3)).update(x, y)
    exact = belief.posterior.joint(np.eye(2))
    coarse = belief.engine.posterior(belief.statistics, coarse=True).joint(np.eye(2))
    theta = exact.centre[:, None] + exact.root @ np.outer([1, 0.5], np.linspace(-6, 6, 61))
    densities = np.exp([log_density(exact, theta), log_density(coarse, theta)])
    assert np.ptp(densities, axis=0).max() < 0.01 * densities.max()


@pytest.mark.parametrize("noise", [1.0, bs.Gamma(1, 1)])
def test_tuning_finds_the_greatest_evidence(noise):
    x, y = direct.points(4, 40)
    basis = bs.Gaussian(np.linspace(-1, 1, 6), 0.4)
    tuned = bs.Belief(basis, 1.0, noise_precision=noise).update(x, y).tuned()
    best = optimize.minimize(
        lambda p: -direct.log_evidence(basis(x), y, np.exp(p[0]) * np.eye(7), np.zeros(7), np.full(40, np.exp(p[1]))),
        [0, 0],
    )
    assert_allclose([tuned.prior_precision[0, 0], tuned.noise_precision], np.exp(best.x), rtol=1e-4)
    assert tuned.log_evidence == pytest.approx(-best.fun)


def test_tuning_keeps_flat_weights_flat():
    x, y = direct.points(4, 40)
    partly = bs.Belief(bs.Polynomial(1), [0, 1], noise_precision=1.0).update(x, y).tuned()
    line = stats.linregress(x, y)
    assert partly.prior_precision[0, 0] == 0
    assert 1 / partly.prior_precision[1, 1] == pytest.approx(line.slope**2 - line.stderr**2, rel=1e-5)
    wholly = bs.Belief(bs.Polynomial(1), 0, noise_precision=1.0).update(x, y).tuned()
    assert 1 / wholly.noise_precision == pytest.approx(((y - line.intercept - line.slope * x) ** 2).sum() / 38)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([1, 3, 5, 7], "noise shrinks"),
        ([1, -1, -1, 1], "prior narrows"),
        ([0, 0, 0, 0], "no maximum"),
        ([1], "too few"),
    ],
)
def test_an_optimum_that_does_not_exist_is_reported(y, cause):
    with pytest.raises(ValueError, match=cause):
        bs.Belief(bs.Polynomial(1), 1.0, noise_precision=1.0).update(range(len(y)), y).tuned()


@pytest.mark.parametrize("kind", [bs.Gamma, bs.LogUniform, bs.UniformSd])
def test_a_prior_in_single_precision_gives_the_evidence_of_the_same_numbers_in_double(kind):
    x, y = direct.points(0, 20)
    numbers = np.float32([0.1, 7.3])

    def evidence(noise):
        return bs.Belief(bs.Polynomial(1), 1.0, noise_precision=noise).update(x, y).log_evidence

    assert evidence(kind(*numbers)) == evidence(kind(*numbers.tolist()))


@pytest.mark.parametrize("kind", [bs.Gamma, bs.LogUniform, bs.UniformSd])
def test_a_prior_refuses_several_numbers_in_place_of_one(kind):
    with pytest.raises(ValueError, match="must be one number"):
        kind([1, 2], [3, 4])


@pytest.mark.parametrize("start", [1e-12, 1e-2, 1.0, 1e3])
@pytest.mark.parametrize("seed", range(5))
def test_tuning_finds_the_greatest_evidence_from_any_prior_in_the_data_s_own_units(seed, start):
    x = np.arange(0, 200, 10.0)
    y = 1 + 0.01 * x + np.random.default_rng(seed).normal(0, 0.2, len(x))
    design = np.vander(x, 2)

    def loss(logs):
        prior, noise = np.exp(logs)
        return -stats.multivariate_normal(cov=design @ design.T / prior + np.eye(len(x)) / noise).logpdf(y)

    best = optimize.minimize(loss, [0.0, 3.0], method="Nelder-Mead")
    tuned = bs.Belief(bs.Polynomial(1), start, noise_precision=25.0).update(x, y).tuned()
    assert_allclose(tuned.log_evidence, -best.fun, atol=1e-6)
    assert_allclose([tuned.prior_precision[0, 0], tuned.noise_precision], np.exp(best.x), rtol=1e-2)
