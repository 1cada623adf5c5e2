"""The Python interface, against river and scikit-learn."""

import tracemalloc
from functools import partial

import numpy as np
from river.linear_model import BayesianLinearRegression
from scipy import stats
from sklearn.linear_model import BayesianRidge

import bayescope as bs
from tests.benchmarks.timing import as_long, faster, side_by_side


def problem(count, size):
    rng = np.random.default_rng()
    x = rng.standard_normal((count, size))
    return x, x @ rng.standard_normal(size) + rng.standard_normal(count)


def prior(size, noise=1.0):
    return bs.Belief(bs.Linear(size, intercept=False), 1.0, noise_precision=noise)


def river_loop(rows, targets):
    model = BayesianLinearRegression()
    for row, target in zip(rows, targets, strict=True):
        model.predict_dist_one(row)
        model.learn_one(row, target)


def one_update(size, x, y):
    return prior(size, bs.LogUniform()).update(x, y).covariance


def proportions():
    rng = np.random.default_rng()
    drawn = bs.DensityTable(np.linspace(0, 1, 101), rng.random(101))

    def ours(prior, tosses, forgetting=1.0):
        return bs.Proportion(prior, forgetting=forgetting).update(tosses).marginal().interval()

    def theirs(tosses):
        return stats.beta(1 + tosses.sum(), 1 + len(tosses) - tosses.sum()).interval(0.95)

    for count in (100, 1_000_000):
        tosses = rng.binomial(1, 0.3, count)
        flat, on_grid, peer = side_by_side(
            *(partial(ours, prior, tosses) for prior in (None, drawn)), partial(theirs, tosses)
        )
        yield faster(f"a proportion and its interval, {count:,} tosses", flat, peer, "scipy.stats")
        yield as_long("the same under a drawn prior", on_grid, flat, "flat")
    times = side_by_side(*(partial(ours, prior, tosses[:2000], 0.99) for prior in (drawn, None)), rounds=2)
    yield as_long("2,000 tosses with forgetting, under a drawn prior", *times, "flat")


def run():
    yield from proportions()
    for size in (2, 10, 50):
        x, y = problem(100_000, size)
        rows, targets = [dict(enumerate(row)) for row in x.tolist()], y.tolist()
        times = side_by_side(partial(prior(size).replay, x, y), partial(river_loop, rows, targets), rounds=3)
        yield faster(f"replay of 100,000 points, {size} weights", *times, "river's loop")
    for count, size in ((1_000_000, 2), (1_000_000, 10), (200_000, 50)):
        x, y = problem(count, size)
        times = side_by_side(partial(one_update, size, x, y), partial(BayesianRidge().fit, x, y), rounds=3)
        peaks = []
        for part in (count, count // 10):
            tracemalloc.start()
            one_update(size, x[:part], y[:part])
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
        memory = "{:.1f} MB extra; {:.1f} MB for a tenth".format(*peaks)
        yield faster(f"update with {count:,} points, {size} weights ({memory})", *times, "BayesianRidge")
