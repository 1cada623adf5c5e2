"""The evidence under forgetting, whose long series are scored without a posterior for each point."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, roots_legendre

import bayescope as bs
from bayescope.inference.gaussian import faded_scores
from bayescope.inference.observations import Observations

COUNT = 700


def series(kind):
    rng = np.random.default_rng(3)
    x = rng.uniform(-1, 1, COUNT)
    noise = rng.standard_cauchy(COUNT) / 30 if kind == "outliers" else rng.normal(0, 0.1, COUNT)
    if kind == "in order":
        x.sort()
    if kind == "quiet, then loud":
        noise[:400] /= 1000
    return Observations(x, 2 + x + noise, rng.uniform(0.5, 2, COUNT) if kind == "weights" else None)


def one_by_one(engine, points):
    """Runs so short that each point gets a posterior."""
    starts = range(0, len(points.y), 100)
    runs = [(engine.summarise(points.pick(slice(start))), points.pick(slice(start, start + 100))) for start in starts]
    return np.concatenate([engine.log_scores(*run) for run in runs])


NODES, NODE_WEIGHTS = roots_legendre(2000)


def integrated_score(engine, points, index):
    """The score of one point from two dense integrals over u = ln τ, under a noise that is uniform in u."""
    x, y, weight = points.pick(slice(index + 1))
    weight = np.ones(len(y)) if weight is None else weight
    root, target = engine.prior.rows[:, :-1], engine.prior.rows[:, -1]
    features = engine.basis.features(x) @ np.linalg.inv(root)
    shares = np.append(engine.forgetting ** np.arange(index - 1, -1, -1), 1)
    u = max(engine.noise.support[0], -30) + 25 * (NODES + 1)
    tau = np.exp(u)[:, None]
    integrals = []
    for count in (index + 1, index):
        rows = (np.column_stack([features, y - features @ target]) * np.sqrt(shares * weight)[:, None])[:count]
        left, singular, _ = np.linalg.svd(rows[:, :-1], full_matrices=False)
        along = rows[:, -1] @ left
        residual = np.sum((rows[:, -1] - left @ along) ** 2)
        deviance = (np.log1p(tau * singular**2) + tau * along**2 / (1 + tau * singular**2)).sum(axis=1)
        joint = shares[:count].sum() * (u - np.log(2 * np.pi)) - deviance - np.exp(u) * residual
        integrals.append(logsumexp(joint / 2, b=NODE_WEIGHTS))
    return integrals[0] - integrals[1] + np.log(weight[-1]) / 2


@pytest.mark.parametrize("forgetting", [0.5, 0.95, 0.99999])
@pytest.mark.parametrize("kind", ["plain", "in order", "outliers", "quiet, then loud", "weights"])
@pytest.mark.parametrize("basis", ["poly:1", "rbf:9"])
def test_a_long_series_scores_as_its_short_runs_and_dense_integrals_do(basis, kind, forgetting):
    points = series(kind)
    engine = bs.fit(points.x, points.y, basis, forgetting=forgetting).engine
    assert np.isfinite(faded_scores.log_scores(engine, engine.empty(), points)).mean() > 0.95
    scores = engine.log_scores(engine.empty(), points)
    assert_allclose(scores[3:], one_by_one(engine, points)[3:], rtol=0, atol=1e-4)
    chosen = [20, 101, 400, 622, int(scores[20:].argmin()) + 20]
    assert_allclose(scores[chosen], [integrated_score(engine, points, index) for index in chosen], rtol=0, atol=1e-8)


@pytest.mark.parametrize("noise", [50.0, bs.Gamma(2, 0.1), bs.LogUniform(0.2, 0.5), bs.Tabulated([0, 9], [0, -3])])
@pytest.mark.parametrize("precision", [1e-30, 1e-6, 1.0, 1e8, [[2, 1, 0], [1, 2, 0], [0, 0, 1e-3]]])
def test_any_prior_and_noise_score_alike_both_ways(noise, precision):
    points = series("plain")
    engine = bs.Belief(bs.Polynomial(2), precision, -3.0, noise_precision=noise, forgetting=0.9).engine
    assert_allclose(engine.log_scores(engine.empty(), points), one_by_one(engine, points), rtol=1e-4, atol=1e-8)


@pytest.mark.parametrize("outlier", [0.0, 1.0, 300.0])
def test_even_an_outlier_scores_as_the_integral_over_the_noise(outlier):
    x, y, _ = series("plain").pick(slice(300))
    y[-1] += outlier
    prior = bs.Belief(bs.Polynomial(1), 1.0, noise_precision=bs.LogUniform(), forgetting=0.98)
    expected = integrated_score(prior.engine, Observations(x, y), 299)
    before = prior.update(x[:-1], y[:-1])
    for after in (prior.update(x, y), before.update(x[-1], y[-1])):
        assert after.log_evidence - before.log_evidence == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("y", [np.zeros(COUNT), np.repeat([0.0, 1.0, 5.0, 1.0, 0.0, 2.0, 2.0], 100)])
def test_points_without_any_noise_have_an_evidence(y):
    points = Observations(np.linspace(0, 1, COUNT), y)
    engine = bs.Belief(bs.Polynomial(1), 1.0, noise_precision=bs.LogUniform(1e-6, 10), forgetting=0.6).engine
    assert_allclose(engine.log_scores(engine.empty(), points), one_by_one(engine, points), rtol=0, atol=1e-6)


def test_a_series_longer_than_one_pass_scores_as_its_halves_do():
    rng = np.random.default_rng(4)
    x, y = rng.standard_normal((2, 40_000))
    engine = replace(bs.fit(x, y).engine, forgetting=0.999)
    first, second = Observations(x[:20_000], y[:20_000]), Observations(x[20_000:], y[20_000:])
    halves = engine.log_scores(engine.empty(), first), engine.log_scores(engine.summarise(first), second)
    assert_allclose(engine.log_scores(engine.empty(), Observations(x, y)), np.concatenate(halves), rtol=0, atol=1e-9)


@pytest.mark.parametrize("forgetting", [0.5, 0.97, 0.9999])
@pytest.mark.parametrize("trials", [1, 500])
def test_tosses_under_a_drawn_prior_score_as_under_the_same_beta(trials, forgetting):
    rng = np.random.default_rng(5)
    successes = rng.binomial(trials, np.repeat([0.02, 0.7, 1.0], 200))
    groups = rng.choice(["a", "b", "c"], 600, p=[0.8, 0.18, 0.02])
    drawn, beta = (
        bs.Proportion(prior, forgetting=forgetting).update(successes, trials=trials, by=groups).log_evidence
        for prior in (bs.DensityTable([0, 1], [0, 2]), bs.Beta(2, 1))
    )
    assert drawn == pytest.approx(beta, abs=1e-5)


@pytest.mark.parametrize("forgetting", [0.6, 0.99])
def test_measurements_score_as_a_regression_on_a_constant(forgetting):
    x, y, _ = series("outliers")
    shared = {"noise_precision": bs.Gamma(2, 0.5), "forgetting": forgetting}
    mean = bs.Mean(bs.Normal(1, 4), **shared).update(y)
    constant = bs.Belief(bs.Polynomial(0), 1 / 16, 1.0, **shared).update(x, y)
    assert mean.log_evidence == pytest.approx(constant.log_evidence, abs=1e-6)
