"""How a belief about one quantity judges a new batch."""

import numpy as np
import pytest
from scipy import stats

import bayescope as bs
from bayescope.inference.observations import Observations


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


def test_a_batch_is_judged_by_the_tail_of_its_total():
    belief = bs.Proportion().update(30, 100)
    batch = Observations(np.zeros(2), np.array([30.0, 28.0]), np.array([50.0, 50.0]))
    verdict = belief.engine.consistency(belief.statistics, batch)
    assert verdict.chance == pytest.approx(4 * stats.betabinom(100, 31, 71).sf(57), rel=1e-3)
    assert verdict.coverage == 0
