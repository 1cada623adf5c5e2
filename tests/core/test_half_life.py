"""Points that fade with their distance below the largest x."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import bayescope as bs
from bayescope.inference.observations import Observations
from bayescope.inference.weighted.statistics import merge

RNG = np.random.default_rng(0)
X = RNG.uniform(0, 100, 90)
Y = 1 + 3e-4 * X**2 + RNG.normal(0, 0.2, len(X))
COUNTS = RNG.poisson(np.exp(Y)).astype(float)
HALF_LIFE = 15.0
SHARES = 0.5 ** ((X.max() - X) / HALF_LIFE)
DESIGN = np.column_stack([np.ones(len(X)), X])
FAMILIES = {"gaussian": Y, "student": Y, "poisson": COUNTS, "binomial": (2.5 + np.sin(X) < Y).astype(float)}


def weighted_fit(design, y, weights):
    covariance = np.linalg.inv(design.T * weights @ design)
    return covariance @ (design.T * weights) @ y, covariance


def prior(family="gaussian", half_life=HALF_LIFE):
    noise = bs.LogUniform() if family in ("gaussian", "student") else None
    return bs.Belief(bs.Polynomial(1), 0.01, noise_precision=noise, family=family, half_life=half_life)


def test_with_own_sds_and_two_inputs_it_is_weighted_least_squares():
    other = np.cos(X)
    sd = 0.1 + X / 500
    belief = bs.fit(np.column_stack([X, other]), Y, sd=sd, prior_precision=0, half_life=HALF_LIFE)
    mean, covariance = weighted_fit(np.column_stack([DESIGN, other]), Y, SHARES / sd**2)
    assert_allclose(belief.mean, mean)
    assert_allclose(belief.covariance, covariance)


def test_the_noise_is_learned_from_the_sum_of_the_shares():
    mean, covariance = weighted_fit(DESIGN, Y, SHARES)
    free = SHARES.sum() - 2
    scale = np.sqrt(SHARES @ (Y - DESIGN @ mean) ** 2 / free * covariance[1, 1])
    belief = bs.fit(X, Y, prior_precision=0, half_life=HALF_LIFE)
    assert belief.marginal(1).interval() == pytest.approx(stats.t(free, mean[1], scale).interval(0.95))
    assert bs.fit(X, Y, half_life=HALF_LIFE).log_evidence is None


def test_counts_peak_where_their_weighted_likelihood_does():
    belief = bs.fit(X, COUNTS, family="poisson", prior_precision=0, half_life=HALF_LIFE)
    peak = optimize.root(lambda w: DESIGN.T @ (SHARES * (COUNTS - np.exp(DESIGN @ w))), belief.mean).x
    sd = np.sqrt(weighted_fit(DESIGN, COUNTS, SHARES * np.exp(DESIGN @ peak))[1].diagonal())
    assert np.abs((belief.mean - peak) / sd).max() < 0.1
    assert_allclose(np.sqrt(belief.covariance.diagonal()), sd, rtol=0.03)


@pytest.mark.parametrize("half_life", [HALF_LIFE, 0.8])
@pytest.mark.parametrize("family", FAMILIES)
def test_order_batches_and_saving_do_not_change_the_posterior(family, half_life):
    y = FAMILIES[family]
    whole = prior(family, half_life).update(X, y)
    newest, middle, oldest = np.array_split(np.argsort(-X), 3)
    belief = bs.Belief.from_json(prior(family, half_life).update(X[middle], y[middle]).to_json())
    for row in newest[::-1]:
        belief = belief.update(X[row], y[row])
    belief = bs.Belief.from_json(belief.to_json()).update(X[oldest], y[oldest])
    assert belief.count == len(X)
    assert_allclose(belief.marginal(1).interval(), whole.marginal(1).interval(), rtol=1e-3)


@pytest.mark.parametrize("half_life", [HALF_LIFE, 1e-3])
def test_each_posterior_of_a_series_is_that_of_its_points(half_life):
    start = bs.Belief(bs.Polynomial(1), 0.01, noise_precision=25.0, half_life=half_life).update(X[:3], Y[:3])
    weight = 1 + X / 50
    series = start.engine.running(start.statistics, Observations(X, Y, weight))
    beliefs = [start.update(X[:stop], Y[:stop], weight[:stop]) for stop in range(len(X) + 1)]
    assert_allclose(series.trace(np.eye(2)).mean, [belief.mean for belief in beliefs], atol=1e-9)
    assert_allclose(series.log_evidence, [belief.posterior.log_evidence for belief in beliefs])
    predicted = [belief.predict(x).mean for belief, x in zip(beliefs, X, strict=False)]
    assert_allclose(start.replay(X, Y, weight).mean, predicted, atol=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
def test_nothing_is_left_across_a_gap_of_thousands_of_half_lives(family):
    y = FAMILIES[family]
    recent = prior(family).update(X, y)
    for belief in (recent.update(X - 1e5, y[::-1]), prior(family).update(X - 1e5, y[::-1]).update(X, y)):
        assert_allclose(belief.mean, recent.mean, rtol=1e-6)


@pytest.mark.parametrize("family", ["gaussian", "student"])
def test_one_point_after_such_a_gap_does_not_tell_the_noise(family):
    belief = bs.fit(np.append(1e5, X), np.append(2.0, Y), family=family, half_life=HALF_LIFE)
    with pytest.raises(ValueError, match="learning the noise needs"):
        belief.marginal(1)


def test_a_process_is_the_exact_one_with_each_noise_over_its_share():
    faded = bs.fit(X, Y, "gp:se,30,1", noise_sd=0.2, half_life=HALF_LIFE)
    scaled = bs.prior_belief(bs.Model("gp:se,30,1", noise=25.0), faded.record.scales, bs.Columns())
    assert_allclose(faded.predict(X).mean, scaled.update(X, Y, SHARES).predict(X).mean)
    for half_life in (HALF_LIFE, 0.1):
        found, reordered = (bs.fit(X[rows], Y[rows], "gp", half_life=half_life) for rows in (slice(None), X.argsort()))
        assert found.basis.process.length == pytest.approx(reordered.basis.process.length, rel=0.01)


@pytest.mark.parametrize("half_life", ["15d", "360 h", "15 days", timedelta(15), np.timedelta64(15, "D")])
def test_among_dates_it_has_a_unit(half_life):
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(X, "D")
    belief = bs.fit(dates, Y, prior_precision=0, noise_sd=1, half_life=half_life)
    assert belief.mean[1] == pytest.approx(weighted_fit(DESIGN, Y, SHARES)[0][1])


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"half_life": 0}, "above 0"),
        ({"half_life": -3}, "above 0"),
        ({"half_life": np.nan}, "not a finite number"),
        ({"half_life": "30d"}, "no unit"),
        ({"half_life": 3, "forgetting": 0.9}, "not both"),
        ({"half_life": 3, "x_as": "log(x)"}, "formula for x"),
    ],
)
def test_a_bad_half_life_is_refused_with_the_cause(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit(X, Y, **keywords)


def test_the_likelihood_of_an_older_point_is_that_of_its_share():
    """Half of 8 events in an exposure of 1 says as much as 4 in an exposure of ½."""
    keywords = {"family": "poisson", "half_life": HALF_LIFE}
    before = bs.Belief(bs.Polynomial(2, domain=(0, 100)), 0.01, **keywords).update(X, COUNTS)
    older = X.max() - HALF_LIFE
    halved = before.update(older, 8).posterior
    lasting = bs.Belief(before.basis, 0.01, family="poisson").update(older, 4, exposure=0.5)
    whole = before.engine.posterior(merge([before.statistics, lasting.statistics]))
    rows = np.eye(3)[:2]
    marginals = halved.marginals(rows)
    spans = np.column_stack(marginals.interval())
    ours, theirs = (
        np.diff(after.likelihood(before.posterior, rows, spans, lambda side: side.joint(rows)).log_value(spans))
        for after in (halved, whole)
    )
    assert ours == pytest.approx(theirs, rel=1e-3)


@pytest.mark.parametrize("rule", ["forgetting", "half_life"])
def test_fading_in_single_precision_gives_the_results_of_the_same_number_in_double(rule):
    x = np.linspace(0, 1, 40)

    def results(value):
        belief = bs.Belief(bs.Polynomial(1), 1.0, noise_precision=4.0, **{rule: value}).update(x, x * x)
        return belief.mean.tolist(), float(belief.score)

    assert results(np.float32(0.875)) == results(0.875)


@pytest.mark.parametrize("rule", ["forgetting", "half_life"])
def test_fading_refuses_several_numbers_in_place_of_one(rule):
    with pytest.raises(ValueError, match="must be one number"):
        bs.Belief(bs.Polynomial(1), 1.0, noise_precision=4.0, **{rule: [0.8, 0.9]})
