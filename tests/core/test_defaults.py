"""The defaults for a user's own data, and going on batch after batch."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from bayescope.inference.observations import Observations
from bayescope.study.report import report
from tests.core import direct

SPECS = [
    "poly:0",
    "poly:1",
    "poly:5",
    "slope",
    "rbf:6",
    "sigmoid:5",
    "spline:7",
    "fourier:2,{}",
    "slope+rbf:3",
    "spline:5+poly:1+fourier:1,{}",
]


@given(direct.seeds, st.integers(20, 200), st.sampled_from([0, 1e-6, 1, 1e6]), st.sampled_from([0, 2000]))
def test_a_straight_line_has_the_classical_intervals(seed, count, slope, offset):
    rng = np.random.default_rng(seed)
    x = offset + rng.lognormal(size=count)
    y = 50 + slope * x + rng.standard_normal(count)
    line, width = stats.linregress(x, y), stats.t(count - 2).ppf(0.975)
    for weight, value, error in zip(
        report(bs.fit(x, y)).weights, (line.intercept, line.slope), (line.intercept_stderr, line.stderr), strict=True
    ):
        assert_allclose(
            [weight.q025, weight.q975],
            [value - width * error, value + width * error],
            rtol=0,
            atol=0.02 * width * error,
        )


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(
    ("stretch", "shift", "gain"), [(1e-9, 0, 1), (1e9, 0, 1), (1, 0, 1e-9), (1, 0, 1e9), (1, 1.7e9, 1)]
)
def test_units_do_not_matter(spec, stretch, shift, gain):
    x, y = direct.points(1, 40)
    x, at = np.round(64 * (x + 2)), np.array([70.0, 130.5, 190.0])
    if shift and spec == "slope":
        shift, stretch = 0, -1.0
    plain = bs.fit(x, y, spec.format(90))
    moved = bs.fit(x * stretch + shift, y * gain, spec.format(90 * abs(stretch)))
    assert_allclose(
        np.divide(moved.predict(at * stretch + shift).interval(0.95), gain), plain.predict(at).interval(0.95), atol=1e-6
    )
    assert moved.log_evidence + 40 * np.log(gain) == pytest.approx(plain.log_evidence, abs=1e-5)
    assert report(moved).noise.q50 == pytest.approx(report(plain).noise.q50 * gain, rel=1e-5)


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (range(30), range(0, 60, 2)),
        (range(30), [7] * 30),
        (range(30), [0] * 30),
        ([3], [4]),
        ([0], [0]),
        ([5] * 30, np.sin(range(30))),
        ([1, 2], [1, 5]),
    ],
)
def test_degenerate_data_gives_numbers_or_says_why_not(spec, x, y):
    result = report(bs.fit(x, y, spec.format(9)), [4.0])
    json.dumps(result.as_json(0), allow_nan=False)
    assert result.forecasts[0].mean is not None or "more point" in result.notes[0]


def test_noise_free_data_gives_the_exact_line_and_equal_x_their_mean():
    exact = report(bs.fit(range(10), range(1, 21, 2)))
    assert_allclose([weight.mean for weight in exact.weights], [1, 2], rtol=1e-12)
    assert exact.noise.q975 < 1e-12
    stacked = report(bs.fit([5] * 4, [1, 2, 3, 4]), [5.0])
    assert (stacked.forecasts[0].mean, "rest on the prior" in stacked.notes[0]) == (pytest.approx(2.5), True)


def test_points_with_their_own_sd_give_weighted_least_squares():
    x, y = direct.points(0, 30)
    sd = np.linspace(0.05, 0.5, 30)
    weights, covariance = np.polyfit(x, y, 1, w=1 / sd, cov="unscaled")
    belief = bs.fit(x, y, sd=sd)
    assert_allclose(belief.mean, weights[::-1], atol=1e-4)
    assert_allclose(belief.covariance, covariance[::-1, ::-1], rtol=1e-3)


def noisy_line(count):
    x = np.linspace(0, 10, count)
    return x, 2000 * x + np.random.default_rng(0).normal(0, 300, count)


def test_a_belief_fitted_with_sds_takes_those_of_new_points():
    x, y = noisy_line(22)
    first = bs.Belief.from_json(bs.fit(x[:20], y[:20], sd=300).to_json())
    weights, covariance = np.polyfit(x, y, 1, w=np.full(22, 1 / 300), cov="unscaled")
    singly = first.update(x[20], y[20], sd=300).update(x[21], y[21], weight=300**-2)
    for belief in (first.update(x[20:], y[20:], sd=300), singly):
        assert belief.mean[1] == pytest.approx(weights[0], rel=1e-4)
        assert belief.covariance[1, 1] == pytest.approx(covariance[0, 0], rel=1e-4)
    function = first.predict(x[20:])
    assert_allclose(first.predict(x[20:], sd=[300, 40]).sd, np.hypot(function.function_sd, [300, 40]))
    single = first.predict(5.0, sd=300)
    assert_allclose(single.interval(0.9), stats.norm(single.mean, np.hypot(single.function_sd, 300)).interval(0.9))
    assert first.replay(x[20:], y[20:], sd=300).sd[0] == pytest.approx(first.predict(x[20], sd=300).sd)
    assert_allclose(first.information_gain(x[20:], sd=300), np.log1p((function.function_sd / 300) ** 2) / 2)
    assert first.suggest([0, 4, 20]) == 20
    assert first.suggest([0, 4, 20], sd=[300, 1, 300]) == 4


@pytest.mark.parametrize(
    "use",
    [
        lambda belief: belief.update(1.0, 2000.0),
        lambda belief: belief.update([1, 2], [2000, 4000]),
        lambda belief: belief.replay([1, 2], [2000, 4000]),
        lambda belief: belief.predict(1.0).sd,
        lambda belief: belief.predict([1.0]).interval(),
        lambda belief: belief.predict(1.0).cdf(0),
        lambda belief: belief.predict(1.0).log_density(0),
        lambda belief: belief.information_gain([1.0]),
        lambda belief: belief.sample_with_noise(3, np.random.default_rng(0)),
    ],
)
def test_a_belief_fitted_with_sds_never_makes_one_up(use):
    with pytest.raises(ValueError, match=r"has its own (noise )?sd"):
        use(bs.fit(*noisy_line(20), sd=300))


def test_tuning_leaves_each_points_own_sd_as_it_is():
    belief = bs.fit(*noisy_line(20), sd=3000)
    assert belief.tuned().covariance[1, 1] == pytest.approx(belief.covariance[1, 1], rel=0.05)
    assert belief.noise_precision is None


def test_an_sd_stands_in_for_known_noise_but_not_for_learned_noise():
    prior = bs.Belief(bs.Polynomial(0), 0, noise_precision=25)
    assert prior.update(0.0, 1.0, sd=3).covariance[0, 0] == pytest.approx(9)
    with pytest.raises(ValueError, match="learns the noise"):
        bs.fit(*noisy_line(20)).update(0.0, 1.0, sd=3)


def test_a_belief_refuses_data_that_its_bumps_do_not_reach():
    x, y = direct.points(0, 30)
    for point in ((5.0, 0.0), ([0.0, 5.0], [0.0, 0.0])):
        with pytest.raises(ValueError, match="does not reach"):
            bs.fit(x, y, "rbf:5").update(*point)


def test_a_default_prior_widens_when_y_outgrows_it():
    x, y = np.arange(40.0), np.append([1.0, 1.0001], 500 * np.arange(2.0, 40))
    later = bs.fit(x[:2], y[:2]).update(x[2:], y[2:])
    assert later.mean[1] == pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-3)


@pytest.mark.parametrize("spec", ["poly:1", "poly:2", "rbf:5"])
@pytest.mark.parametrize(
    ("first", "origin", "unit", "gain"), [(1, 1.7e9, 1, 1), (8, 1000, 0.03, 1), (1, 0, 1e-5, 1e-20)]
)
def test_a_first_batch_at_one_x_does_not_fix_the_scales(spec, first, origin, unit, gain):
    steps = np.append(np.zeros(first), np.arange(1.0, 60))
    x, y = origin + unit * steps, gain * (0.1 * steps + 0.2 * np.sin(7 * np.arange(len(steps))))
    expected, start = bs.fit(x, y, spec).predict(x), bs.Belief.from_json(bs.fit(x[:first], y[:first], spec).to_json())
    streamed = start
    for point in (
        zip(x[first:].tolist(), y[first:].tolist(), strict=True) if "poly" in spec else [(x[first:], y[first:])]
    ):
        streamed = streamed.update(*point)
    for belief in (start.update(x[first:], y[first:]), streamed):
        assert_allclose(belief.predict(x).mean, expected.mean, rtol=0, atol=0.05 * expected.function_sd.min())
        assert_allclose(belief.predict(x).function_sd, expected.function_sd, rtol=0.02)


def test_a_batch_from_the_same_source_is_rarely_called_unusual_and_a_shifted_one_is():
    rng, chances = np.random.default_rng(0), []
    for _ in range(300):
        x, y = rng.random(60), rng.standard_normal(60)
        belief = bs.fit(x[:30], y[:30])
        chances.append(
            [
                belief.engine.consistency(belief.statistics, Observations(x[30:], y[30:] + shift)).chance
                for shift in (0, 1.5)
            ]
        )
    assert 0.01 < np.mean(np.less(chances, 0.05), axis=0)[0] < 0.08
    assert np.mean(np.less(chances, 0.05), axis=0)[1] > 0.97
