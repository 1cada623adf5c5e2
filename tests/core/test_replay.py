"""`replay` gives what `predict` and `update` give in turn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs


def numbers_of(prediction, y):
    return [prediction.mean, prediction.function_sd, prediction.sd, *prediction.interval(), prediction.log_density(y)]


def assert_replays(belief, x, y, **sd):
    replayed = np.transpose(numbers_of(belief.replay(x, y, **sd), y))
    for row, one_x, one_y in zip(replayed, x, y, strict=True):
        assert_allclose(row, numbers_of(belief.predict(one_x, **sd), one_y), rtol=1e-5)
        belief = belief.update(one_x, one_y, **sd)


@pytest.mark.parametrize("options", [{}, {"noise_sd": 0.5}, {"forgetting": 0.9}, {"half_life": 5}, {"log_y": True}])
@pytest.mark.parametrize("y", [[9, 100], [900, 11, 13, 14, 4e4, 9e6, 20], [9, 11, 12]])
def test_no_point_shapes_the_prior_under_which_it_or_an_earlier_one_is_predicted(y, options):
    belief = bs.fit([-2, -1, 0, 1], [1, 3.5, 5, 7], **options)
    assert_replays(belief, 2.0 + np.arange(len(y)), np.array(y, float))


@pytest.mark.parametrize("basis", ["poly:1", "rbf:3"])
def test_a_first_other_x_is_predicted_before_it_sets_the_range(basis):
    belief = bs.fit([1, 1], [5, 5], basis, noise_sd=0.5)
    assert_replays(belief, [1.0, 1.0, 8.0, 3.0, 5.0], [5.0, 5.5, 9.0, 6.0, 7.0])


@pytest.mark.parametrize("options", [{"sd": 2.0}, {"noise_sd": 0.1}, {"sd": 2.0, "forgetting": 0.9}])
def test_under_log_y_the_band_does_not_depend_on_the_y_that_comes(options):
    x = np.linspace(1, 10, 20)
    belief = bs.fit(x, 2 + 3 * x + np.random.default_rng(0).normal(0, 0.5, 20), log_y=True, **options)
    assert_replays(belief, [11.0, 12.0, 13.0], [15.0, 60.0, 40.0], sd=2.0)
