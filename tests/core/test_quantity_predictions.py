"""What a belief about one quantity predicts of the next outcomes."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from tests.core.quantity_studies import TWO_HUMPS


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
