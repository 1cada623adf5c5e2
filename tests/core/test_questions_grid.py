"""Answers that are much finer than the grid on which they are sought: at steps, and on well-known bends."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayescope as bs

SHARES = [0.025, 0.5, 0.975]
X = np.arange(40.0)
WOBBLE = 0.02 * (-1) ** X
FAMILIES = ["gaussian", "student"]


def test_a_median_dose_on_a_logarithmic_axis_is_that_of_the_samples():
    dose = np.logspace(-9, -3, 13)
    belief = bs.fit(dose, np.round(20000 / (1 + (1.15e-6 / dose) ** 2)), family="binomial", trials=20000, x_as="log(x)")
    intercept, slope = belief.sample(20000, np.random.default_rng(0)).T
    expected = np.quantile(np.exp(-intercept / slope), SHARES)
    assert belief.invert(0.5).quantile(SHARES) == pytest.approx(expected, abs=0.03 * np.ptp(expected))


@pytest.mark.parametrize(
    ("basis", "x_as", "shape", "place"),
    [("poly:1", "log(x)", np.log, 1150.0), ("poly:1", "log(x)", np.log, 1e20), ("poly:2", None, np.square, 500.0)],
)
def test_a_bend_between_two_places_does_not_bias_a_crossing(basis, x_as, shape, place):
    belief = bs.fit(X + 1, shape(X + 1) + WOBBLE / 10, basis, x_as=x_as, family="student")
    answer = belief.crossing(shape(place))
    function = belief.predict(answer.quantile(SHARES))
    lower, upper = function.function_interval()
    assert [upper[0], function.mean[1], lower[2]] == pytest.approx([shape(place)] * 3, abs=0.03 * (upper - lower)[1])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("x_as", [None, "1/(x+7)"])
def test_a_limit_inside_a_step_is_reached_at_the_step(family, x_as):
    belief = bs.fit(X, X / 100 + 10 * (X >= 30.3) + WOBBLE, "poly:1+step:30.3", family=family, x_as=x_as)
    answer = belief.crossing(5)
    assert answer.quantile(SHARES) == pytest.approx(30.3, rel=1e-11)
    assert answer.cdf([30.2999, 30.3]) == pytest.approx([0, 1], abs=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("limit", [97, 98, 99])
def test_a_limit_just_before_a_planned_service_is_not_missed(family, limit):
    prior = {"prior_sd": [10, 10, 0.01], "prior_mean": [0, 0, -30]}
    belief = bs.fit(X, X + WOBBLE, "poly:1+step:100", family=family, **prior)
    assert belief.crossing(limit).quantile(0.5) == pytest.approx(limit, abs=0.05)


def test_no_x_has_a_rate_that_a_step_skips():
    counts = np.random.default_rng(0).poisson(np.where(X >= 30, 200, 20))
    assert bs.fit(X, counts, "poly:1+step:30", family="poisson").invert(60).problem == "beyond"


def test_a_formula_is_not_followed_past_its_pole():
    answer = bs.fit(X, 100 / (50 - X) + WOBBLE, x_as="1/(50-x)").crossing(-1)
    assert (answer.probability, answer.problem) == (pytest.approx(0), "never")
    assert answer.horizon < 50


def test_a_date_is_the_moment_in_the_zone_of_the_data():
    hours = pd.Series(pd.date_range("2026-01-01", periods=len(X), freq="h", tz="Asia/Tokyo"))
    assert abs(bs.fit(hours, X + WOBBLE).crossing(10).date() - hours[10]) < pd.Timedelta(minutes=1)


def test_what_cannot_be_answered_names_its_cause():
    with pytest.raises(ValueError, match="one number"):
        bs.fit(X, X + WOBBLE).invert([5, 6])
    with pytest.raises(ValueError, match="without the range of its x"):
        bs.Belief.load(Path(__file__).parent / "saved/0.1.0/beliefs/polynomial.json").crossing(50)
