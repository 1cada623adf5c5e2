"""One unknown quantity, against closed forms, SciPy's distributions and direct integration."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, special, stats

import bayescope as bs
from bayescope.inference.observations import Observations

SHARES = [0.001, 0.025, 0.5, 0.975]
TWO_HUMPS = bs.DensityTable([0, 0.2, 0.4, 0.6, 0.8, 1], [0, 2, 0, 0, 3, 0])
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


def test_the_outlook_is_the_predictive_distribution():
    counts = np.arange(11)
    coin = bs.Proportion().update(6, 9).predict(trials=10)
    assert_allclose(coin.density(counts), stats.betabinom(10, 7, 4).pmf(counts), atol=1e-6)
    rate = bs.Rate(bs.Gamma(2, 1)).update(3, 2)
    assert_allclose(rate.predict(exposure=2).cdf(counts), stats.nbinom(5, 3 / 5).cdf(counts), atol=1e-5)
    assert rate.predict(3000).cdf(5000.5) == pytest.approx(stats.nbinom(5, 3 / 3003).cdf(5000), abs=5e-3)
    y = np.array([3.0, 5.5, 4.1, 7.0, 6.2, 5.0, 4.4])
    student = stats.t(6, y.mean(), y.std(ddof=1) * math.sqrt(8 / 7))
    assert_allclose(bs.Mean().update(y).predict().cdf([3, 6]), student.cdf([3, 6]), atol=2e-3)


@pytest.mark.parametrize("shape", [0.5, 1, 40])
def test_a_wide_prediction_of_a_count_has_the_right_quantiles(shape):
    exact = stats.nbinom(shape, 1 / 5001)
    belief = bs.Rate(bs.Gamma(shape, 1))
    predicted = belief.predict(5000)
    shares = [0.025, 0.5, 0.975]
    assert_allclose(predicted.quantile(shares), exact.ppf(shares), rtol=1e-5, atol=1)
    assert (predicted.mean, predicted.sd) == pytest.approx((exact.mean(), exact.std()))
    assert_allclose(predicted.cdf([-1, 0, 70.5]), exact.cdf([-1, 0, 70]), atol=1e-8)
    drawn = belief.engine.posterior(belief.statistics, coarse=True).outlook(0, 5000)
    assert_allclose(drawn.quantiles(shares), exact.ppf(shares), rtol=0.03, atol=1)


def test_a_wide_prediction_of_successes_is_right_at_its_ends():
    predicted = bs.Proportion("beta:0.5,0.5").predict(trials=1000)
    counts = [0, 1, 500, 1000, 1001, 2.5]
    assert_allclose(predicted.density(counts), stats.betabinom(1000, 0.5, 0.5).pmf(counts), rtol=1e-6)
    assert (predicted.cdf(1000), *predicted.interval(0.999)) == pytest.approx((1, 0, 1000))


def test_the_prediction_from_three_measurements_has_the_tails_of_students_t():
    y = np.array([3.0, 5.5, 4.1])
    predicted = bs.Mean(bs.Normal(4, 1e4)).update(y).predict()
    assert predicted.interval() == pytest.approx(
        stats.t(2, y.mean(), y.std(ddof=1) * math.sqrt(4 / 3)).interval(0.95), abs=0.03
    )


def test_the_next_toss_has_the_chance_of_the_mean_under_a_prior_with_a_gap():
    belief = bs.Proportion(TWO_HUMPS).update(1, 3)
    assert belief.predict().density(1) == pytest.approx(belief.marginal().mean, abs=1e-5)


def chance_of(belief, y, size=None, x=0):
    batch = Observations(np.zeros(len(y)) + x, np.array(y, float), size and np.full(len(y), float(size)))
    return belief.engine.consistency(belief.statistics, batch).chance


def test_a_batch_with_the_right_total_and_the_wrong_scatter_is_surprising():
    assert chance_of(bs.Proportion().update(500, 1000), [0, 1000], 1000) < 1e-9
    assert chance_of(bs.Mean(noise_sd=1).update([49, 51]), [48, 52]) == pytest.approx(2 * stats.chi2(1).sf(8))
    learned = bs.Mean(bs.Normal(50, 1e4)).update([49, 51, 50, 52, 48])
    assert chance_of(learned, [40, 60, 50]) == pytest.approx(2 * stats.f(2, 4).sf(100 / 2.5), rel=1e-3)


@pytest.mark.parametrize("quantity", ["proportion", "rate", "mean"])
def test_batches_that_do_fit_are_seldom_called_unusual(quantity):
    rng = np.random.default_rng(0)
    draw = {
        "proportion": lambda: rng.random(12) < 0.3,
        "rate": lambda: rng.poisson(4, 12),
        "mean": lambda: rng.normal(size=12),
    }
    chances = [chance_of(bs.fit(draw[quantity](), quantity=quantity), draw[quantity]()) for _ in range(200)]
    assert np.mean(np.less(chances, 0.05)) < 0.08


def test_a_group_that_predicts_nothing_does_not_spare_the_others():
    belief = bs.Mean().update([50.1, 49.2, 50.7, 49.9, 7.0], by=list("aaaab"))
    assert chance_of(belief, [5000, 5010, 8], x=np.array([0, 0, 1])) < 1e-4


def test_groups_that_are_numbers_or_differ_only_in_spelling_are_found_by_their_labels():
    belief = bs.Proportion().update([90, 10], trials=100, by=[1, 0]).update(0, by=1.0)
    assert belief.difference(1, 0).mean == pytest.approx(91 / 103 - 11 / 102, abs=1e-3)
    assert bs.Proportion().update([1, 0], by=[False, True]).marginal(True).mean == pytest.approx(1 / 3)
    assert bs.Proportion().update([1, 0, 1], by=["a", "b", "A "]).marginal("A").mean == pytest.approx(3 / 4)


def test_words_count_as_they_do_in_tables():
    assert bs.fit(["no", "Yes", "yes"], quantity="proportion").update("no").marginal().mean == pytest.approx(3 / 6)
    globe = bs.fit(list("WLW"), quantity="proportion", success="W").update(["w", "W"])
    assert globe.marginal().mean == pytest.approx(5 / 7)


def test_the_noise_of_a_mean_has_a_marginal_and_samples():
    y = np.array([3.0, 5.5, 4.1, 7.0, 6.2, 5.0, 4.4])
    belief = bs.Mean(bs.Normal(5, 1e4)).update(y)
    quantiles = np.sqrt(6 * y.var(ddof=1) / stats.chi2(6).isf([0.1, 0.5, 0.9]))
    assert_allclose(belief.marginal("noise sd").quantile([0.1, 0.5, 0.9]), quantiles, rtol=1e-4)
    means, sds = belief.sample_with_noise(20_000, np.random.default_rng(0))
    assert_allclose(np.quantile(sds, [0.1, 0.5, 0.9]), quantiles, rtol=0.02)
    assert np.std((means[:, 0] - y.mean()) / sds) == pytest.approx(7**-0.5, rel=0.02)


def test_a_batch_is_judged_by_the_tail_of_its_total():
    belief = bs.Proportion().update(30, 100)
    batch = Observations(np.zeros(2), np.array([30.0, 28.0]), np.array([50.0, 50.0]))
    verdict = belief.engine.consistency(belief.statistics, batch)
    assert verdict.chance == pytest.approx(4 * stats.betabinom(100, 31, 71).sf(57), rel=1e-3)
    assert verdict.coverage == 0


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: bs.Proportion().update(7, trials=5), "7 successes out of 5"),
        (lambda: bs.Proportion().update(4), "give the number of trials"),
        (lambda: bs.Proportion().update(0.5), "whole number"),
        (lambda: bs.Proportion().update(1, trials=1e15), "whole number from 0 to 1e"),
        (lambda: bs.Proportion().update([1, 0], trials=[1, 2, 3]), "differ in length"),
        (lambda: bs.Rate().update(-1), "not -1"),
        (lambda: bs.Rate().update(2, exposure=0), "impossible"),
        (lambda: bs.Rate().update(2, exposure=-1), "negative"),
        (lambda: bs.Mean().update([1, np.nan]), "NaN"),
        (lambda: bs.Proportion("points:0,1,1,1").update([1, 0]), "rules these outcomes out"),
        (lambda: bs.Rate("points:0,1").update(1), "rules these outcomes out"),
        (lambda: bs.Proportion(bs.Uniform(0, 100)), "between 0 and 1"),
        (lambda: bs.Proportion(bs.Normal(50, 1)), "next to no mass"),
        (lambda: bs.Rate("points:-1,1"), "cannot be negative"),
        (lambda: bs.Mean(bs.Gamma(0.5, 1)), "infinity"),
        (lambda: bs.Proportion("table:0,0,1,0"), "above 0 somewhere"),
        (lambda: bs.Proportion("points:0.5,1,0.5,2"), "twice"),
        (lambda: bs.Proportion("beta:1"), "beta:A,B"),
        (lambda: bs.Proportion().update(["W", "L"]), "success="),
        (lambda: bs.Proportion().update(["yes", "no", "maybe"]), "two outcomes"),
        (lambda: bs.Proportion().update(["yes", "no"]).update("no", success="no"), "did not count"),
        (lambda: bs.Proportion().update([1, 0], by=[1, 2]).marginal(0), "no marginal '0'"),
        (lambda: bs.Beta(0, 1), "a must be"),
        (lambda: bs.Normal(0, -1), "sd must be"),
        (lambda: bs.Proportion().update([1, 0], by=["a", None]), "missing"),
        (lambda: bs.Proportion().update([1, 0], by=["a", " "]), "by is missing at position 1"),
        (lambda: bs.Proportion().update(["yes", "", "no"]), "y is missing at position 1"),
        (lambda: bs.fit(range(9), ["yes", "no", ""] * 3), "y is missing at position 2"),
        (lambda: bs.Proportion().update(1, by="a").update(1), "give by="),
        (lambda: bs.Proportion().update(np.ones(13), by=np.arange(13)), "limit is 12"),
        (lambda: bs.Proportion().update([1, 0], by=["a", "b"]).marginal(), "which marginal"),
        (lambda: bs.Proportion().update(1).predict(0.5), "whole number"),
    ],
)
def test_what_cannot_be_is_refused_with_the_cause(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()


def test_hypotheses_take_their_names_from_an_array():
    assert bs.Hypotheses([0.2, 0.1], [1, 1], np.array(["a", "b"])).named_values == {0.1: "b", 0.2: "a"}


def test_hypotheses_from_the_columns_of_a_sorted_table_keep_their_names():
    table = pd.DataFrame({"value": [0.9, 0.1], "chance": [1, 3], "name": ["ill", "healthy"]}).sort_values("value")
    prior = bs.Hypotheses(table["value"], table["chance"], table["name"])
    assert prior.named_values == {0.1: "healthy", 0.9: "ill"}


def test_hypotheses_that_are_written_as_text_keep_their_names():
    assert bs.Hypotheses(["10", "9"], [1, 1], ["ten", "nine"]).named_values == {9: "nine", 10: "ten"}
