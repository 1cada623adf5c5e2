"""Curves of any distribution, against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from bayescope.arrays import Span
from bayescope.inference.distribution import Distribution
from bayescope.inference.mixture import Mixture
from bayescope.inference.quantity_priors import Beta, DensityTable, GammaPrior, Hypotheses, Normal, Uniform
from bayescope.scene.shapes import density_curve

SMOOTH = {
    "flat": (Beta(1, 1).distribution, stats.beta(1, 1), (-0.1, 1.1)),
    "skewed": (Beta(1.2, 40).distribution, stats.beta(1.2, 40), (0.0, 1.0)),
    "no success in millions": (Beta(1, 5e6).distribution, stats.beta(1, 5e6), (0.0, 1.0)),
    "narrow": (Beta(6e6, 4e6).distribution, stats.beta(6e6, 4e6), (0.0, 1.0)),
    "exponential": (GammaPrior(1, 2).distribution, stats.gamma(1, scale=0.5), (-1.0, 9.0)),
    "part of a normal": (Normal(3, 2).distribution, stats.norm(3, 2), (4.0, 5.0)),
    "uniform": (Uniform(2, 3).distribution, stats.uniform(2, 1), (0.0, 5.0)),
    "corner": (DensityTable([0, 0.3, 1], [0, 1, 0]).distribution, stats.triang(0.3), (0.1, 2.0)),
}


@pytest.mark.parametrize("name", SMOOTH)
def test_the_area_under_a_curve_is_the_probability(name: str) -> None:
    distribution, known, span = SMOOTH[name]
    x, y = density_curve(distribution, span)
    assert (x[0], x[-1]) == span
    assert (np.diff(x) >= 0).all()
    areas = np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2)
    assert areas == pytest.approx(known.cdf(x[1:]) - known.cdf(x[0]), abs=0.01)


@pytest.mark.parametrize("distribution", [Beta(0.5, 0.5).distribution, GammaPrior(0.001, 0.001).distribution])
def test_an_infinite_density_leaves_the_rest_of_the_curve_in_sight(distribution: Distribution) -> None:
    x, y = density_curve(distribution, (0.0, 1.0))
    assert y.argmax() == 0
    assert y.max() < 200 * np.interp(0.5, x, y)


def test_humps_far_apart_are_both_drawn() -> None:
    humps = Mixture(np.array([0.3, 0.7]), np.array([-50.0, 50.0]), np.ones(2))
    x, y = density_curve(humps, (-60.0, 60.0))
    assert np.interp([-50, 50], x, y) == pytest.approx(np.array([0.3, 0.7]) * stats.norm.pdf(0), rel=0.02)
    assert np.interp([-40, 0, 40], x, y).max() < 0.002


def test_a_peak_narrower_than_a_float_is_a_spike() -> None:
    x, y = density_curve(Mixture(np.ones(1), np.array([1e6]), np.array([1e-40])), (0.0, 2e6))
    assert y.max() > 0
    assert not np.interp([9.9e5, 1.01e6], x, y).any()


@pytest.mark.parametrize("span", [(-2.0, -1.0), (1.0, 2.0)])
def test_a_curve_is_zero_outside_the_support(span: Span) -> None:
    assert not density_curve(Beta(1, 1).distribution, span).y.any()


def test_hypotheses_are_spikes_as_high_as_their_chances() -> None:
    x, y = density_curve(Hypotheses([0.2, 0.5, 3], [1, 2, 1]).distribution, (0.0, 1.0))
    assert x[y > 0].tolist() == [0.2, 0.5]
    assert y[y > 0] == pytest.approx([0.25, 0.5])
