"""One point at a time, against river's BayesianLinearRegression."""

from datetime import datetime, timedelta
from functools import partial
from operator import attrgetter, methodcaller

import numpy as np
import pandas as pd
from river.linear_model import BayesianLinearRegression

import bayescope as bs
from tests.benchmarks.timing import duration, faster, take_turns

POINTS = 5000
FITTED = 100
"""Points from which `fit` takes its defaults, before the stream begins."""
FORGETTING = 0.99
SD = attrgetter("sd")
INTERVAL = methodcaller("interval")


def predict_then_update(belief, inputs, targets, read=SD):
    for x, y in zip(inputs, targets, strict=True):
        read(belief.predict(x))
        belief = belief.update(x, y)


def reading_the_belief(belief, inputs, targets, read):
    for x, y in zip(inputs, targets, strict=True):
        SD(belief.predict(x))
        belief = belief.update(x, y)
        read(belief)


def with_own_sd(belief, inputs, targets):
    for x, y in zip(inputs, targets, strict=True):
        SD(belief.predict(x, sd=1.5))
        belief = belief.update(x, y, sd=1.5)


def update_only(belief, inputs, targets):
    for x, y in zip(inputs, targets, strict=True):
        belief = belief.update(x, y)
    return belief.mean


def one_outcome_at_a_time(belief, outcomes):
    for outcome in outcomes:
        belief = belief.update(outcome)
    return belief.marginal().mean


def river_loop(rows, targets, smoothing=None, predicts=True):
    model = BayesianLinearRegression(smoothing=smoothing)
    for row, target in zip(rows, targets, strict=True):
        if predicts:
            model.predict_dist_one(row)
        model.learn_one(row, target)


def river_on(features, targets, **options):
    return partial(river_loop, [dict(enumerate(row)) for row in features.tolist()], targets, **options)


def against(peer, name, jobs):
    """A row for each job. All take turns with the peer, and the quickest round of each counts."""
    theirs, *ours = (min(taken) / POINTS for taken in take_turns(peer, *jobs.values(), rounds=4))
    for work, seconds in zip(jobs, ours, strict=True):
        yield faster(work, seconds, theirs, name)


def linear_problem(size, rng):
    x = rng.standard_normal((POINTS, size))
    y = x @ rng.standard_normal(size) + rng.standard_normal(POINTS)
    return x, y.tolist(), partial(bs.Belief, bs.Linear(size, intercept=False), 1.0)


def linear(size, rng):
    x, y, prior = linear_problem(size, rng)
    rows = list(x)
    known = prior(noise_precision=1.0)
    learned = prior(noise_precision=bs.LogUniform())
    named = [{f"input {place}": value for place, value in enumerate(row)} for row in x.tolist()]
    loop = partial(predict_then_update, targets=y)
    jobs = {
        "a 1-D array, known noise": partial(loop, known, rows),
        "a list": partial(loop, known, x.tolist()),
        "a tuple of NumPy's scalars": partial(loop, known, [tuple(row) for row in x]),
        "an array of one row": partial(loop, known, list(x[:, None]), targets=list(np.array(y)[:, None])),
        "a dict": partial(loop, known.update(pd.DataFrame(named[:1]), y[:1]), named),
        "each with its own sd": partial(with_own_sd, known, rows, y),
        "reading the interval": partial(loop, known, rows, read=INTERVAL),
        "reading the belief's mean": partial(reading_the_belief, known, rows, y, attrgetter("mean")),
        "reading its covariance": partial(reading_the_belief, known, rows, y, attrgetter("covariance")),
        "learned noise": partial(loop, learned, rows),
    }
    yield from against(river_on(x, y), "river", sized(jobs, size))
    jobs = {
        "forgetting": partial(loop, prior(noise_precision=1.0, forgetting=FORGETTING), rows),
        "forgetting, learned noise": partial(loop, prior(noise_precision=bs.LogUniform(), forgetting=FORGETTING), rows),
    }
    yield from against(river_on(x, y, smoothing=FORGETTING), "river's smoothing", sized(jobs, size))
    jobs = {"update alone, learned noise": partial(update_only, learned, rows, y)}
    yield from against(river_on(x, y, predicts=False), "river's learn_one", sized(jobs, size))


def sized(jobs, size):
    return {f"{work}, {size} weights": job for work, job in jobs.items()}


def many_weights(rng):
    x, y, prior = linear_problem(50, rng)
    jobs = {"a 1-D array, known noise": partial(predict_then_update, prior(noise_precision=1.0), list(x), y)}
    yield from against(river_on(x, y), "river", sized(jobs, 50))


def default_model(basis, rng):
    x = rng.uniform(0, 10, FITTED + POINTS)
    x[:2] = 0, 10  # bumps refuse points beyond the range that they were placed for
    y = (np.sin(x) if basis.startswith("rbf") else 5 + 4 * x) + rng.normal(0, 0.3, len(x))
    belief = bs.fit(x[:FITTED], y[:FITTED], basis)
    targets = y[FITTED:].tolist()
    loop = partial(predict_then_update, belief, x[FITTED:].tolist(), targets)
    jobs = {f"`fit`'s default model, {basis}": loop, "the same, reading the interval": partial(loop, read=INTERVAL)}
    yield from against(river_on(belief.basis(x[FITTED:]), targets), "river", jobs)


def dates(rng):
    hours = np.arange(FITTED + POINTS)
    x = [datetime(2024, 1, 1) + timedelta(hours=hour) for hour in hours.tolist()]
    y = (hours / 100 + rng.standard_normal(len(hours))).tolist()
    fitted = partial(bs.fit, x[:FITTED], y[:FITTED])
    loop = partial(predict_then_update, inputs=x[FITTED:], targets=y[FITTED:])
    river = partial(river_on, np.column_stack([np.ones(POINTS), hours[FITTED:] / POINTS]), y[FITTED:])
    yield from against(river(), "river", {"`fit`'s default model, on dates": partial(loop, fitted())})
    jobs = {"the same with a half-life": partial(loop, fitted(half_life="3d"))}
    yield from against(river(smoothing=FORGETTING), "river's smoothing", jobs)


def quantities(rng):
    tosses = rng.binomial(1, 0.3, POINTS).tolist()
    beliefs = (bs.Proportion(), bs.Rate(), bs.Mean())
    times = take_turns(*(partial(one_outcome_at_a_time, belief, tosses) for belief in beliefs), rounds=2)
    for belief, taken in zip(beliefs, times, strict=True):
        yield f"`{type(belief).__name__}`, one outcome at a time", duration(min(taken) / POINTS), "", ""


def run():
    rng = np.random.default_rng()
    for size in (2, 10):
        yield from linear(size, rng)
    yield from many_weights(rng)
    for basis in ("poly:1", "rbf:9"):
        yield from default_model(basis, rng)
    yield from dates(rng)
    yield from quantities(rng)
