"""The checks: that each names its own fault, and that they keep quiet on sets that fit."""

import math

import numpy as np
import pytest
from scipy import stats

import bayescope as bs
from bayescope.inference.checks.rounding import rounding_steps
from bayescope.inference.checks.tails import f_above
from bayescope.models.goodness import goodness_of
from tests.core.check_cases import FAULTY, FITTING, failed, first_names, grid, line, power_law, wandering


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def names(x, y, **keywords):
    return [check.name for check in failed(x, y, keywords)]


@pytest.mark.parametrize("above", [1, 2.5, 24, 8000])
@pytest.mark.parametrize("below", [1, 7, 8000, math.inf])
def test_tails_agree_with_scipy(above, below):
    distribution = stats.chi2(above, scale=1 / above) if below == math.inf else stats.f(above, below)
    for chance in (0.999, 0.5, 1e-3, 1e-9):
        assert f_above(distribution.isf(chance), above, below) == pytest.approx(chance, rel=5e-3)


def test_the_last_digit_is_found_under_decimals_and_under_significant_digits():
    assert rounding_steps(np.array([0.25, 13.5, -120.07])) == pytest.approx(0.01)
    assert rounding_steps(np.array([0.251, 13.5, -127.0])) == pytest.approx([0.001, 0.1, 1])
    assert rounding_steps(np.array([math.pi, math.e])).max() < 1e-12


@pytest.mark.parametrize("fault", FAULTY)
def test_a_clear_fault_is_named_first(fault):
    name, case = FAULTY[fault]
    assert first_names(case, 300, 5) == {name: 5}


def test_at_most_one_in_fifty_sets_that_fit_sets_off_an_alarm():
    counts = [first_names(case, n, 12) for case in FITTING.values() for n in (6, 25, 200)]
    assert sum(12 - each[None] for each in counts) <= 12 * len(counts) / 50


@pytest.mark.parametrize("kind", ["learned noise", "own sds", "counts", "three digits"])
def test_many_points_that_fit_set_off_no_alarm(kind):
    assert first_names(FITTING[kind], 100_000, 1) == {None: 1}


def test_one_spike_among_many_points_is_found_and_placed(rng):
    x, y = grid(rng, 100_001)
    y[12_340] += 5
    (check,) = failed(x, y, {})
    assert check.message.startswith("One point lies")
    assert "x = 1.234:" in check.message


@pytest.mark.parametrize(
    "keywords", [{}, {"noise_sd": 0.1}, {"family": "student"}, {"basis": "gp"}, {"basis": "poly:3"}]
)
@pytest.mark.parametrize("slope", [0.0, 2.0, math.pi])
def test_exact_data_raises_nothing(keywords, slope):
    x = np.arange(40.0)
    assert names(x, 3 + slope * x, **keywords) == []


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_too_few_points_raise_nothing(count):
    assert names(np.arange(count), np.array([1.3, 7.7, 2.1, 4.9])[:count]) == []


def test_the_result_does_not_depend_on_units(rng):
    for _, case in FAULTY.values():
        x, y, keywords = case(rng, 100)
        if not keywords and y.dtype == float:
            assert names(1e6 + 1e3 * x, 1e-30 * y) == names(x, y)


def test_stated_errors_that_are_far_too_small_are_said_to_be(rng):
    x, y = line(rng, 400)
    (check,) = failed(x, y, {"sd": np.full(400, 0.5 / 90)})
    ratio = np.std(y - np.polyval(np.polyfit(x, y, 1), x), ddof=2) / (0.5 / 90)
    problem = f"The points scatter {ratio:.0f} times as widely as their stated errors say: let the noise be learned"
    assert check.message == f"{problem} (leave out sd=)."
    assert check.worded("command") == f"{problem} (leave out --sd)."
    assert check.worded("window") == f"{problem}."


def test_two_faults_are_both_named(rng):
    x, y = grid(rng, 200, lambda x: x + 4 * (x > 6))
    y[[20, 90, 170]] += 8
    assert names(x, y) == ["shape", "outliers"]


@pytest.mark.parametrize("fault", ["spikes", "parabola", "exponential", "step", "cycle", "counts as Gaussian"])
def test_the_remedy_ends_the_alarm(fault, rng):
    x, y, keywords = FAULTY[fault][1](rng, 100)
    remedy = failed(x, y, keywords)[0].remedy
    assert remedy.give
    assert names(x, y, **dict(remedy.give)) == []


def test_a_power_law_is_sent_to_logarithmic_axes(rng):
    (check,) = failed(*power_law(rng, 100), {})
    assert check.message.endswith('(x_as="log(x)", log_y=True).')


def test_the_remedy_for_a_random_walk_takes_away_its_false_trend(rng):
    x, y, _ = wandering(rng, 500, 1.0)
    (check,) = failed(x, y, {})
    before, after = (bs.fit(x, y, **keywords).marginal(1) for keywords in ({}, dict(check.remedy.give)))
    assert abs(before.mean) > 10 * before.sd
    assert abs(after.mean) < 3 * after.sd


def test_points_that_have_faded_need_not_fit(rng):
    x, y = grid(rng, 300, lambda x: 5 * (x > 3))
    order = rng.permutation(300)
    assert names(x[order], y[order]) == ["shape"]
    assert names(x[order], y[order], half_life=0.3) == []
    y[-5] += 6
    assert names(x[order], y[order], half_life=0.3) == ["outliers"]


def test_the_latest_batch_can_be_checked_alone(rng):
    belief = bs.fit(*line(rng, 200))
    x, y = line(rng, 30)
    assert belief.update(x, y).diagnose(x, y) == []
    y[3] += 6
    (check,) = belief.update(x, y).diagnose(x, y)
    assert check.name == "outliers"
    assert "fitting all the data afresh" in check.message


def test_points_that_were_never_fitted_are_sent_to_consistency(rng):
    with pytest.raises(ValueError, match="use consistency"):
        bs.fit(*line(rng, 5)).diagnose(*line(rng, 6))


def test_consistency_is_the_tail_of_the_prediction(rng):
    belief = bs.fit(*line(rng, 50), noise_sd=0.5)
    prediction = belief.predict(4.0)
    assert belief.consistency([4.0], [prediction.mean + 2 * prediction.sd]) == pytest.approx(2 * stats.norm.sf(2))
    with pytest.raises(ValueError, match="predicts nothing yet"):
        bs.fit([1.0], [2.0]).consistency([2.0], [3.0])


def test_r_squared_and_chi_squared_are_those_of_least_squares_over_all_batches(rng):
    sd = rng.uniform(0.2, 1, 60)
    x, y = line(rng, 60, sd)
    belief = bs.fit(x[:40], y[:40], sd=sd[:40], prior_precision=0).update(x[40:], y[40:], sd=sd[40:])
    chi_squared = (((y - np.polyval(np.polyfit(x, y, 1, w=1 / sd), x)) / sd) ** 2).sum()
    total = (((y - np.average(y, weights=sd**-2)) / sd) ** 2).sum()
    assert tuple(vars(goodness_of(belief)).values()) == pytest.approx((1 - chi_squared / total, chi_squared, 58))


def test_counts_have_pearsons_chi_squared_and_no_r_squared(rng):
    y = rng.poisson(20, 200)
    goodness = goodness_of(bs.fit(np.arange(200), y, "poly:0", family="poisson"))
    assert goodness.r_squared is None
    assert goodness.chi_squared == pytest.approx(stats.chisquare(y).statistic, rel=1e-3)
    assert goodness.degrees_of_freedom == pytest.approx(199, abs=0.01)
