"""Priors and noise at the far ends of what is accepted give their limits, which are known."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from tests.core import direct

X, Y = direct.points(0, 30)


@pytest.mark.parametrize("precision", [1e-40, 1e-150, 1e-300])
@pytest.mark.parametrize("noise", [9.0, bs.Gamma(1, 5e-5), bs.LogUniform()])
def test_an_ever_weaker_prior_gives_the_flat_priors_result(precision, noise):
    weak, flat = (bs.Belief(bs.Polynomial(1), a, noise_precision=noise).update(X, Y) for a in (precision, 0))
    assert_allclose(weak.mean, flat.mean, rtol=1e-9)
    assert_allclose(weak.covariance, flat.covariance, rtol=1e-8)
    assert_allclose(weak.posterior.noise.estimate().numbers, flat.posterior.noise.estimate().numbers, rtol=1e-5)


@pytest.mark.parametrize("precision", [1e34, 1e100, 1e299])
@pytest.mark.parametrize("mean", [0.5, 1e9, 1e40])
@pytest.mark.parametrize("y", [Y, 2 * X], ids=["noisy", "exact"])
def test_an_ever_stronger_prior_leaves_all_the_misfit_to_the_noise(precision, mean, y):
    """With the weights pinned, the noise precision has a Gamma posterior."""
    precision = min(precision, 1e299 / mean**2)
    shape, rate = 2.0, 1e-20
    belief = bs.Belief(bs.Polynomial(1), precision, mean, noise_precision=bs.Gamma(shape, rate)).update(X, y)
    later_shape = shape + len(y) / 2
    later_rate = rate + np.sum((y - mean * (1 + X)) ** 2) / 2
    noise_sd = math.sqrt(later_rate) * math.gamma(later_shape - 0.5) / math.gamma(later_shape)
    log_evidence = shape * math.log(rate) - later_shape * math.log(later_rate) - len(y) / 2 * math.log(2 * math.pi)
    log_evidence += math.lgamma(later_shape) - math.lgamma(shape)
    assert_allclose(belief.mean, mean, rtol=1e-12)
    assert belief.posterior.noise.estimate().mean == pytest.approx(noise_sd, rel=1e-7)
    assert belief.log_evidence == pytest.approx(log_evidence, abs=1e-6)


def test_noise_that_would_exceed_its_priors_range_lies_at_the_end_of_it():
    belief = bs.Belief(bs.Polynomial(1), 1.0, 1e17, noise_precision=bs.LogUniform(0.1, 10)).update(X, Y)
    noise = belief.posterior.noise.estimate()
    assert_allclose([noise.q025, noise.q50, noise.q975], 10, rtol=1e-6)


def test_the_information_of_a_point_is_finite_under_the_weakest_prior():
    belief = bs.Belief(bs.Polynomial(0), 1e-300, noise_precision=1e100)
    assert belief.information_gain([0.0]) == pytest.approx(200 * math.log(10))


def test_a_precision_too_small_to_have_a_variance_is_refused():
    with pytest.raises(ValueError, match="use 0 for a flat prior"):
        bs.Belief(bs.Polynomial(1), [1.0, 1e-310], noise_precision=1.0)
