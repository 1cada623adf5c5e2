"""The posterior of one quantity, against closed forms, SciPy's distributions and direct integration."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import bayescope as bs
from bayescope.inference.observations import Observations
from tests.core.quantity_studies import TWO_HUMPS

SHARES = [0.001, 0.025, 0.5, 0.975]
FLAT = bs.Uniform(0, 1)


def assert_like(marginal, frozen, tolerance=2e-5):
    sd = frozen.std()
    assert_allclose([marginal.mean, marginal.sd], [frozen.mean(), sd], rtol=0, atol=tolerance * sd)
    assert_allclose(marginal.quantile(SHARES), frozen.ppf(SHARES), rtol=0, atol=10 * tolerance * sd)
    assert_allclose(marginal.cdf(frozen.ppf(SHARES)), SHARES, rtol=0, atol=tolerance)


def integrated(log_joint, low, high, points=200_001):
    """The log evidence, the mean and the sd, by Simpson's rule."""
    theta = np.linspace(low, high, points)
    with np.errstate(divide="ignore"):
        logs = log_joint(theta)
    density = np.exp(logs - logs.max())
    area = integrate.simpson(density, x=theta)
    mean = low + integrate.simpson(density * (theta - low), x=theta) / area
    variance = integrate.simpson(density * (theta - mean) ** 2, x=theta) / area
    return logs.max() + math.log(area), mean, math.sqrt(variance)


def assert_integrates_to(belief, expected, tolerance=2e-5):
    log_evidence, mean, sd = expected
    assert belief.log_evidence == pytest.approx(log_evidence, abs=tolerance, rel=1e-12)
    assert_allclose([belief.marginal().mean, belief.marginal().sd], [mean, sd], rtol=0, atol=tolerance * sd)


def test_a_coin_has_a_beta_posterior_and_each_row_its_own_binomial_coefficient():
    coin = bs.Proportion(bs.Beta(1, 1)).update([1, 0, 1]).update(4, trials=10)
    assert_like(coin.marginal(), stats.beta(7, 8), 1e-10)
    assert coin.marginal().interval(0.89) == pytest.approx(stats.beta(7, 8).interval(0.89))
    assert coin.log_evidence == pytest.approx(math.log(math.comb(10, 4)) + special.betaln(7, 8))
    assert coin.count == 4


def test_a_rate_has_a_gamma_posterior():
    rate = bs.Rate(bs.Gamma(2, 1)).update([3, 0], exposure=[2, 0.5])
    assert_like(rate.marginal(), stats.gamma(5, scale=1 / 3.5), 1e-10)
    assert rate.log_evidence == pytest.approx(stats.nbinom(2, 1 / 3).logpmf(3) + stats.nbinom(5, 3 / 3.5).logpmf(0))


def test_a_mean_with_known_noise_has_the_evidence_of_a_multivariate_normal():
    y = np.array([3.0, 5.5, 4.1])
    belief = bs.Mean(bs.Normal(1, 2), noise_sd=0.5).update(y)
    precision = 1 / 4 + 3 / 0.25
    assert_like(belief.marginal(), stats.norm((1 / 4 + y.sum() / 0.25) / precision, precision**-0.5), 1e-10)
    assert belief.log_evidence == pytest.approx(stats.multivariate_normal(np.ones(3), 4 + 0.25 * np.eye(3)).logpdf(y))


@pytest.mark.parametrize("noise", [bs.Gamma(2, 3), bs.LogUniform(1e-12, 1e6)])
@pytest.mark.parametrize("y", [[3.0, 5.5, 4.1, 7.0], [40.0, 40.1, 39.9]], ids=["near the prior", "at odds with it"])
def test_a_mean_with_learned_noise_is_a_regression_on_a_constant(noise, y):
    belief = bs.Mean(bs.Normal(1, 8), noise_precision=noise).update(y)
    regression = bs.Belief(bs.Polynomial(0), 1 / 64, 1, noise_precision=noise).update(np.zeros(len(y)), y)
    assert belief.log_evidence == pytest.approx(regression.log_evidence, abs=1e-5)
    ours, theirs = belief.summary().to_numpy(), regression.summary().to_numpy()
    assert_allclose(ours[0], theirs[0], rtol=0, atol=2e-3 * theirs[0, 1])
    assert_allclose(ours[1], theirs[1], rtol=5e-3)


@pytest.mark.parametrize(
    ("successes", "trials"), [(0, 1), (6, 9), (0, 5_000_000), (5_000_000, 5_000_000), (1, 10**9), (3_141_592, 10**7)]
)
def test_the_grid_gives_the_closed_form_under_a_flat_prior(successes, trials):
    belief = bs.Proportion(FLAT).update(successes, trials)
    assert_like(belief.marginal(), stats.beta(successes + 1.0, trials - successes + 1.0))
    assert belief.log_evidence == pytest.approx(-math.log(trials + 1), abs=2e-5)


@given(st.integers(0, 9), st.floats(0, 1), st.floats(-8, 8))
def test_the_grid_gives_the_closed_form_for_a_rate_in_any_units(digits, share, log_unit):
    events = round(share * 10**digits)
    exposure = 10**log_unit
    belief = bs.Rate(bs.Uniform(0, 1e12 / exposure)).update(events, exposure)
    assert_like(belief.marginal(), stats.gamma(events + 1, scale=1 / exposure))


@pytest.mark.parametrize(
    ("successes", "low", "high"),
    [
        (7_500_000, 0.748, 0.752),
        (8_000_000, 0.798, 0.802),
        (4_500_000, 0.39997, 0.4),
        (5_500_000, 0.6, 0.60003),
        (0, 0, 6e-6),
    ],
    ids=["inside", "at a corner", "in the gap, low", "in the gap, high", "at an end"],
)
def test_a_drawn_prior_against_ten_million(successes, low, high):
    def log_joint(theta):
        prior = np.interp(theta, TWO_HUMPS.values, TWO_HUMPS.heights)
        return np.log(prior) + stats.binom(10**7, theta).logpmf(successes)

    assert_integrates_to(bs.Proportion(TWO_HUMPS).update(successes, 10**7), integrated(log_joint, low, high))


def test_data_midway_between_two_humps_keeps_both():
    marginal = bs.Proportion(TWO_HUMPS).update(5_000_000, 10**7).marginal()
    assert marginal.cdf([0.3999, 0.5, 0.6001]) == pytest.approx([0, 0.4, 1], abs=1e-5)
    assert marginal.density(0.5) == 0


@pytest.mark.parametrize("count", [3, 10_000])
def test_a_mean_beyond_the_edge_of_its_prior_piles_up_there(count):
    belief = bs.Mean(bs.Uniform(0, 10), noise_sd=2).update(np.full(count, 10.5))
    sd = 2 / math.sqrt(count)
    assert_like(belief.marginal(), stats.truncnorm(-10.5 / sd, -0.5 / sd, 10.5, sd))


def test_a_sharp_normal_prior_at_odds_with_the_data_meets_it_halfway():
    def log_joint(theta):
        return stats.norm(0.5, 1e-4).logpdf(theta) + stats.binom(10**7, theta).logpmf(2_000_000)

    assert_integrates_to(bs.Proportion(bs.Normal(0.5, 1e-4)).update(2_000_000, 10**7), integrated(log_joint, 0.3, 0.5))


def test_a_normal_prior_on_a_rate_is_cut_off_at_zero():
    def log_joint(theta):
        return stats.truncnorm(-0.5, np.inf, 1, 2).logpdf(theta) + stats.poisson(3 * theta).logpmf(2)

    assert_integrates_to(bs.Rate(bs.Normal(1, 2)).update(2, 3), integrated(log_joint, 0, 20))


def test_hypotheses_follow_bayes_rule():
    belief = bs.Proportion(bs.Hypotheses([0.9, 0.05], [1, 999])).update([1, 1])
    sick = 0.001 * 0.9**2
    healthy = 0.999 * 0.05**2
    assert belief.marginal().density(0.9) == pytest.approx(sick / (sick + healthy))
    assert belief.log_evidence == pytest.approx(math.log(sick + healthy))
    assert belief.marginal().interval(0.4) == (0.05, 0.05)


MAKERS = {
    "beta": lambda **options: bs.Proportion(bs.Beta(2, 3), **options),
    "drawn": lambda **options: bs.Proportion(TWO_HUMPS, **options),
    "hypotheses": lambda **options: bs.Proportion("points:0.2,1,0.7,2", **options),
    "gamma": lambda **options: bs.Rate(bs.Gamma(2, 1), **options),
    "known noise": lambda **options: bs.Mean(bs.Normal(0, 3), noise_sd=2, **options),
    "learned noise": lambda **options: bs.Mean(bs.Normal(0, 3), noise_precision=bs.Gamma(2, 2), **options),
}
OUTCOMES = np.array([1, 0, 0, 1, 1, 1, 0, 1, 1, 0, 1, 1])
GROUPS = np.array(list("abaabcbaacba"))


@pytest.mark.parametrize("forgetting", [1, 0.9])
@pytest.mark.parametrize("name", MAKERS)
def test_batches_and_saving_change_nothing(name, forgetting, tmp_path):
    whole = MAKERS[name](forgetting=forgetting).update(OUTCOMES, by=GROUPS)
    belief = MAKERS[name](forgetting=forgetting)
    for part in np.split(np.arange(len(OUTCOMES)), [1, 2, 7]):
        belief.update(OUTCOMES[part], by=GROUPS[part]).save(tmp_path / "belief.json")
        belief = bs.Belief.load(tmp_path / "belief.json")
    assert type(belief) is type(whole)
    assert list(belief.summary().index) == ["a", "b", "c"]
    assert_allclose(belief.summary().iloc[:, :5], whole.summary().iloc[:, :5], atol=1e-5)
    assert belief.log_evidence == pytest.approx(whole.log_evidence, abs=1e-5)


@pytest.mark.parametrize("name", MAKERS)
def test_the_scores_of_single_points_add_up_to_the_evidence(name):
    belief = MAKERS[name]().update(OUTCOMES, by=GROUPS)
    points = Observations(np.searchsorted(["a", "b", "c"], GROUPS).astype(float), OUTCOMES.astype(float))
    series = belief.engine.running(belief.engine.empty(), points)
    assert series.log_evidence[-1] == pytest.approx(belief.log_evidence, abs=1e-5)
    assert_allclose(np.cumsum(series.log_scores(points)), series.log_evidence[1:], atol=1e-5)
    assert_allclose(series.trace(np.eye(3)).mean[-1], belief.mean, atol=1e-5)


def test_forgetting_fades_the_counts_and_scores_each_toss_from_those_before():
    heads = tails = evidence = 0.0
    for toss in OUTCOMES:
        chance = (2 + heads) / (5 + heads + tails)
        evidence += math.log(chance if toss else 1 - chance)
        heads = 0.8 * heads + toss
        tails = 0.8 * tails + 1 - toss
    belief = bs.Proportion(bs.Beta(2, 3), forgetting=0.8).update(OUTCOMES)
    assert_like(belief.marginal(), stats.beta(2 + heads, 3 + tails), 1e-10)
    assert belief.log_evidence == pytest.approx(evidence)


@pytest.mark.parametrize("name", MAKERS)
def test_before_times_likelihood_is_in_proportion_to_after(name):
    before = MAKERS[name]().update(OUTCOMES[:5])
    after = before.update(OUTCOMES[5:8])
    values = np.array([0.2, 0.7])
    product = before.marginal().density(values) * np.exp(
        after.posterior.step_log_likelihood(before.posterior, 0, values)
    )
    ratios = product / after.marginal().density(values)
    assert ratios[0] == pytest.approx(ratios[1], rel=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e12, 0), (1, 1e9)])
def test_the_default_for_a_mean_does_not_depend_on_units(scale, shift):
    y = np.array([3.0, 5.5, 4.1, 7.0, 6.2])
    plain = bs.Mean().update(y).marginal()
    moved = bs.Mean().update(y * scale + shift).marginal()
    assert_allclose([(moved.mean - shift) / scale, moved.sd / scale], [plain.mean, plain.sd], rtol=1e-5)
    assert plain.interval() == pytest.approx(stats.t(4, y.mean(), stats.sem(y)).interval(0.95), rel=0.01)


def test_the_default_for_a_mean_stays_weak_when_values_come_singly():
    belief = bs.Mean().update(0.001)
    with pytest.raises(ValueError, match="two different values"):
        belief.marginal()
    for value in (900.0, 1100.0, 1000.0, 950.0):
        belief = belief.update(value)
    assert belief.marginal().mean == pytest.approx(790, rel=0.01)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_default_for_a_rate_does_not_depend_on_units(unit):
    marginal = bs.Rate().update([3, 5], exposure=np.array([1, 3]) * unit).marginal()
    assert marginal.mean * unit == pytest.approx(8.5 / 4, rel=1e-3)


def test_the_chance_of_being_highest_and_the_difference_agree_with_integration():
    belief = bs.Proportion().update([48, 66, 2], [1130, 1153, 20], by=["A", "B", "C"])
    a, b, c = stats.beta(49, 1083), stats.beta(67, 1088), stats.beta(3, 19)
    best, _ = integrate.quad(lambda theta: b.pdf(theta) * a.cdf(theta) * c.cdf(theta), 0.02, 0.11)
    assert belief.highest()["B"] == pytest.approx(best, abs=1e-4)
    assert sum(belief.highest().values()) == pytest.approx(1)
    difference = belief.difference("B", "A")
    below, _ = integrate.quad(lambda theta: a.pdf(theta) * b.cdf(theta + 0.01), 0.01, 0.09)
    assert difference.cdf(0.01) == pytest.approx(below, abs=1e-3)
    assert (difference.mean, difference.sd) == pytest.approx((b.mean() - a.mean(), math.hypot(a.std(), b.std())), 5e-3)


def test_groups_that_tie_on_a_hypothesis_share_the_lead():
    belief = bs.Proportion("points:0,1,0.5,1").update([1, 0], by=["a", "b"])
    assert belief.highest() == pytest.approx({"a": 2 / 3 + 1 / 6, "b": 1 / 6})
    assert belief.difference("a", "b").density([0, 0.5]) == pytest.approx([1 / 3, 2 / 3])


def test_the_noise_of_a_mean_has_a_marginal_and_samples():
    y = np.array([3.0, 5.5, 4.1, 7.0, 6.2, 5.0, 4.4])
    belief = bs.Mean(bs.Normal(5, 1e4)).update(y)
    quantiles = np.sqrt(6 * y.var(ddof=1) / stats.chi2(6).isf([0.1, 0.5, 0.9]))
    assert_allclose(belief.marginal("noise sd").quantile([0.1, 0.5, 0.9]), quantiles, rtol=1e-4)
    means, sds = belief.sample_with_noise(20_000, np.random.default_rng(0))
    assert_allclose(np.quantile(sds, [0.1, 0.5, 0.9]), quantiles, rtol=0.02)
    assert np.std((means[:, 0] - y.mean()) / sds) == pytest.approx(7**-0.5, rel=0.02)
