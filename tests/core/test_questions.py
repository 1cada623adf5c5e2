"""The x behind a reading, and the x at which a limit is reached, against direct answers."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import brentq
from scipy.signal import fftconvolve

import bayescope as bs
from bayescope.models.columns import Columns
from bayescope.models.questions.wording import place_text

SHARES = [0.025, 0.5, 0.975]
X = np.linspace(0, 10, 15)
NOISE = np.random.default_rng(4).standard_normal(15)
Y = 1 + 2 * X + 0.5 * NOISE


def classical(x, y):
    """The line at any x, its variance over that of the noise, the noise sd, and the degrees of freedom."""
    design = np.column_stack([np.ones(len(x)), x])
    weights, (squares,), *_ = np.linalg.lstsq(design, y, rcond=None)
    (a, b), (_, c) = np.linalg.inv(design.T @ design)
    free = len(x) - 2
    return lambda at: weights[0] + weights[1] * at, lambda at: a + 2 * b * at + c * at**2, (squares / free) ** 0.5, free


def quantiles_of(grid, density):
    below = np.cumsum(density) - density / 2
    return np.interp(SHARES, below / density.sum(), grid)


def assert_near(answer, expected, share=0.002):
    assert answer.quantile(SHARES) == pytest.approx(expected, abs=share * (expected[2] - expected[0]))


@pytest.mark.parametrize("replicates", [1, 5])
def test_a_reading_follows_the_students_t_of_a_new_mean(replicates):
    line, leverage, sd, free = classical(X, Y)
    grid = np.linspace(0, 10, 100_001)
    density = stats.t(free, line(grid), sd * np.sqrt(leverage(grid) + 1 / replicates)).pdf(12.0)
    answer = bs.fit(X, Y, prior_precision=0).invert(12.0, replicates)
    assert_near(answer, quantiles_of(grid, density))
    assert answer.mean == pytest.approx(np.average(grid, weights=density), abs=1e-3)
    assert answer.sd == pytest.approx(np.cov(grid, aweights=density, ddof=0) ** 0.5, rel=0.005)
    assert answer.cdf(answer.interval(0.8)[1]) == pytest.approx(0.9)
    assert answer.note is None


@pytest.mark.parametrize("sign", [1, -1])
def test_a_lines_crossing_has_fiellers_limits_whether_it_rises_or_falls(sign):
    line, leverage, sd, free = classical(X, Y)
    chance = lambda at: stats.t(free).cdf((line(at) - 40) / (sd * leverage(at) ** 0.5))  # noqa: E731
    answer = bs.fit(X, sign * Y, prior_precision=0).crossing(sign * 40)
    assert_near(answer, [brentq(lambda at, p=p: chance(at) - p, 10, 100) for p in SHARES])
    assert answer.cdf(19.0) == pytest.approx(chance(19.0), abs=2e-4)
    assert (answer.rising, answer.note) == (sign > 0, None)


def test_very_precise_data_gives_an_interval_as_narrow_as_it_should():
    belief = bs.fit(X, 1 + 2 * X, noise_sd=1e-7, prior_precision=0)
    assert belief.invert(11.0).sd == pytest.approx(1e-7 / 2 * (1 + 1 / 15) ** 0.5, rel=0.01)
    assert belief.crossing(41.0).sd == pytest.approx(belief.predict(20.0).function_sd / 2, rel=0.01)


def test_a_doubtful_slope_may_never_reach_the_limit():
    y = 0.03 * X + 0.5 * NOISE
    belief = bs.fit(X, y, prior_precision=0)
    answer = belief.crossing(5.0)
    assert answer.probability == pytest.approx(1 - belief.marginal(1).cdf(0.0), abs=1e-3)
    assert 0.1 < answer.probability < 0.97
    assert (answer.problem, answer.interval()[1], answer.mean) == ("never", np.inf, np.inf)


def test_a_limit_behind_the_data_is_passed_and_one_below_it_is_never_reached():
    belief = bs.fit(X, Y)
    passed = belief.crossing(11.0)
    assert (passed.problem, passed.passed) == ("passed", pytest.approx(1))
    assert passed.quantile(0.5) == pytest.approx(5, abs=0.2)
    assert belief.crossing(-10.0).probability < 1e-6


@pytest.mark.parametrize(("basis", "limit"), [("poly:2", 40.0), ("poly:1+fourier:1,3", 30.0), ("gp:se,3,8", 22.0)])
def test_a_curves_first_crossing_matches_drawn_functions(basis, limit):
    belief = bs.fit(X, Y + np.sin(2 * np.pi * X / 3), basis)
    grid = np.linspace(10, 25, 301)
    reached = np.maximum.accumulate(belief.sample_functions(grid, 3000, np.random.default_rng(0)) >= limit, axis=1)
    assert reached[:, -1].mean() > 0.3
    assert belief.crossing(limit).cdf(grid) == pytest.approx(reached.mean(axis=0), abs=0.035)


def test_a_flat_curve_a_second_place_and_a_reading_beyond_the_range_are_named():
    assert bs.fit(X, NOISE).invert(0.0).problem == "flat"
    twice = bs.fit(X, (X - 5) ** 2 + 0.2 * NOISE, "poly:2").invert(9.0)
    assert twice.problem == "twice"
    assert twice.interval() == pytest.approx((2, 8), abs=0.2)
    line = bs.fit(X, Y)
    assert [line.invert(y).problem for y in (20.4, 21.6, 30.0)] == ["edge", "beyond", "beyond"]
    assert np.isnan(line.invert(30.0).interval()).all()


def test_x_is_uniform_in_its_own_units_and_a_formula_may_reverse_it():
    x = np.linspace(1, 5, 15)
    logs = 3 - 4 / x + 0.1 * NOISE
    belief = bs.fit(x, np.exp(logs), x_as="1/x", log_y=True, prior_precision=0)
    line, leverage, sd, free = classical(1 / x, logs)
    grid = np.linspace(1, 5, 100_001)
    density = stats.t(free, line(1 / grid), sd * np.sqrt(leverage(1 / grid) + 1)).pdf(np.log(5))
    assert_near(belief.invert(5.0), quantiles_of(grid, density))
    chance = stats.t(free).cdf((line(1 / 9) - np.log(13)) / (sd * leverage(1 / 9) ** 0.5))
    assert belief.crossing(13.0).cdf(9.0) == pytest.approx(chance, abs=1e-3)
    assert belief.crossing(40.0).probability < 1e-3


@pytest.mark.parametrize("replicates", [1, 2])
def test_students_noise_is_averaged_over_the_replicates(replicates):
    x = np.linspace(0, 10, 2000)
    belief = bs.fit(x, 2 * x + 0.3 * np.random.default_rng(1).standard_t(3, 2000), family="student:3", noise_sd=0.3)
    errors = np.linspace(-20, 20, 40_001)
    one = stats.t(3, scale=0.3 / replicates).pdf(errors)
    grid = np.linspace(0, 10, 20_001)
    density = np.interp(
        10 - belief.mean[0] - belief.mean[1] * grid, errors, fftconvolve(one, one, "same") if replicates > 1 else one
    )
    assert_near(belief.invert(10.0, replicates), quantiles_of(grid, density), 0.015)


def test_for_counts_it_is_where_the_probability_has_the_value():
    belief = bs.fit(np.arange(6.0), [0, 2, 7, 13, 18, 20], family="binomial", trials=np.full(6, 20))
    intercept, slope = belief.sample(100_000, np.random.default_rng(0)).T
    assert_near(belief.invert(0.5), np.quantile(-intercept / slope, SHARES), 0.02)
    assert_near(belief.crossing(0.9999), np.quantile((np.log(9999) - intercept) / slope, SHARES), 0.02)
    with pytest.raises(ValueError, match="between 0 and 1"):
        belief.invert(2)


def test_points_with_their_own_sd_need_that_of_the_reading():
    belief = bs.fit(X, Y, sd=np.full(15, 0.5))
    with pytest.raises(ValueError, match="own sd"):
        belief.invert(12.0)
    assert_near(belief.invert(12.0, sd=0.5), bs.fit(X, Y, noise_sd=0.5).invert(12.0).quantile(SHARES))


def test_other_inputs_are_held_by_name():
    groups = np.array(["a", "b", "a"] * 5)
    belief = bs.fit(pd.DataFrame({"x": X, "kind": groups}), Y + 4 * (groups == "b"))
    first, second = (belief.crossing(40.0, held={"kind": kind}).quantile(0.5) for kind in "ab")
    assert first - second == pytest.approx(belief.mean[2] / belief.mean[1], rel=0.01)
    with pytest.raises(ValueError, match="hold kind"):
        belief.invert(12.0)


def test_the_range_grows_with_later_points_and_is_saved():
    whole = bs.fit(X, Y, prior_precision=0)
    chunks = bs.fit(X[:5], Y[:5], prior_precision=0).update(X[5:], Y[5:])
    singly = bs.Belief(bs.Polynomial(1), 0.0, noise_precision=bs.LogUniform())
    for x, y in zip(X.tolist(), Y.tolist(), strict=True):
        singly = singly.update(x, y)
    for belief in (chunks, singly):
        saved = bs.Belief.from_json(belief.to_json())
        assert_near(saved.invert(18.0), whole.invert(18.0).quantile(SHARES))
        assert saved.crossing(18.0).problem == "passed"


def test_dates_go_in_and_come_out():
    answer = bs.fit(pd.Timestamp("2024-01-01") + pd.to_timedelta(X, "D"), Y).crossing(40.0)
    in_days = bs.fit(X, Y).crossing(40.0)
    assert answer.cdf(datetime(2024, 1, 20, 12)) == pytest.approx(in_days.cdf(19.5), abs=1e-3)
    assert (answer.date() - datetime(2024, 1, 1)).total_seconds() / 86400 == pytest.approx(in_days.quantile(0.5), 1e-4)


def test_intervals_cover_at_their_rate():
    rng = np.random.default_rng(12)
    x = np.linspace(0, 10, 8)
    runs = 600
    ranks = np.empty((runs, 2))
    for run in range(runs):
        slope = rng.choice([-1, 1]) * rng.uniform(0.5, 2)
        belief = bs.fit(x, slope * x + rng.normal(0, 0.5, len(x)))
        unknown = rng.uniform(0, 10)
        reached = rng.uniform(10, 30)
        replicates = int(rng.integers(1, 5))
        reading = slope * unknown + rng.normal(0, 0.5, replicates).mean()
        ranks[run] = belief.invert(reading, replicates).cdf(unknown), belief.crossing(slope * reached).cdf(reached)
    for level in (0.5, 0.95):
        covered = (np.abs(ranks - 0.5) < level / 2).mean(axis=0)
        assert covered == pytest.approx(level, abs=3 * (level * (1 - level) / runs) ** 0.5)


@pytest.mark.parametrize(("days", "text"), [(1.5, "2024-10-04"), (0.5, "2024-10-04 19:00"), (0.01, "2024-10-04 18:43")])
def test_a_date_is_written_no_finer_than_its_doubt(days, text):
    assert place_text(20_000.78, days, Columns(time_unit="day")) == text
