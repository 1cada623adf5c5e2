"""Under learned noise, a gross outlier has its true density and tail probability, however it is predicted."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import bayescope as bs
from bayescope.inference.observations import Observations
from bayescope.progress import unwatched
from bayescope.study.fit import Fit
from bayescope.study.history import history
from bayescope.study.lessons import load_lesson

SDS = np.array([0.5, -3, 6, -10, 30, -100, 1e4, -1e8])
LINE = bs.Polynomial(1)
PLACE = 0.5


def line(count=30):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, count)
    return x, 1 + 2 * x + rng.normal(0, 0.1, count)


def student(x, y, forgetting=1.0):
    """The textbook prediction at PLACE, under a flat prior on the line and Gamma(3, 0.03) on the precision."""
    shares = forgetting ** np.arange(len(x))[::-1]
    features = np.vander(x, 2)
    inverse = np.linalg.inv(features.T * shares @ features)
    weights = inverse @ (features.T * shares) @ y
    free = 6 + shares.sum() - 2
    variance = (0.06 + shares @ (y - features @ weights) ** 2) / free
    row = np.array([PLACE, 1])
    return stats.t(free, row @ weights, np.sqrt(variance * (1 + row @ inverse @ row)))


def flat(forgetting=1.0):
    return bs.Belief(LINE, 0, noise_precision=bs.Gamma(3, 0.03), forgetting=forgetting)


def streamed(belief, x, y):
    for point in zip(x, y, strict=True):
        if belief.count > 3:
            belief.predict(point[0])
        belief = belief.update(*point)
    return belief


@pytest.mark.parametrize("forgetting", [1.0, 0.97])
def test_arrays_single_points_and_replay_give_the_student_t(forgetting):
    x, y = line()
    truth = student(x, y, forgetting)
    values = truth.mean() + SDS * truth.std()
    belief = flat(forgetting).update(x, y)
    together = belief.predict(np.full(len(values), PLACE))
    stream = streamed(flat(forgetting), x, y)
    single = stream.predict(PLACE)
    assert stream._stream.carried() is not None  # or else no tracker has been tested
    stream.update(0.3, 50.0).predict(PLACE)  # later points leave the prediction as it is
    replayed = flat(forgetting).replay(np.append(x, PLACE), np.append(y, 0.0))
    for name, expected, close in [
        ("log_density", truth.logpdf(values), {"rtol": 0, "atol": 1e-8}),
        ("cdf", truth.cdf(values), {"rtol": 1e-6}),
    ]:
        assert_allclose(getattr(together, name)(values), expected, **close)
        assert_allclose([getattr(single, name)(value) for value in values], expected, **close)
        assert_allclose([getattr(replayed, name)(np.append(y, value))[-1] for value in values], expected, **close)
    for prediction in (single, together):
        assert_allclose(pickle.loads(pickle.dumps(prediction)).log_density(1000), truth.logpdf(1000))


def test_an_outlier_of_any_size_gives_a_number_and_no_warning():
    x, y = line()
    belief = flat().update(x, y)
    for prediction in (belief.predict(PLACE), belief.predict([PLACE, PLACE])):
        assert_allclose(prediction.log_density(1e60), student(x, y).logpdf(1e60))
        assert np.all(prediction.log_density(1e300) < prediction.log_density(1e60))
        assert_allclose(prediction.cdf(-np.inf), 0)
        assert_allclose(prediction.cdf(np.inf), 1)
        assert np.isnan(prediction.log_density(np.nan)).all()


def dense_log_evidence(features, y, prior_variance, support, last_weight=1.0, last_rest=0.0):
    """ln p(y) up to a constant, by the N × N covariance, on an even grid of a uniformly distributed ln τ."""
    u = np.linspace(*support, 4001)
    noise = np.exp(-u)[:, None] / np.append(np.ones(len(y) - 1), last_weight)
    noise[:, -1] += last_rest
    covariances = prior_variance * features @ features.T + noise[..., None] * np.eye(len(y))
    squares = np.linalg.solve(covariances, y) @ y
    return special.logsumexp(-(np.linalg.slogdet(2 * np.pi * covariances)[1] + squares) / 2)


def dense_log_density(basis, x, y, value, weight=1.0, support=(-40, 12)):
    features = basis.features(np.append(x, PLACE))
    rest = basis.unexplained(features)
    after = dense_log_evidence(features, np.append(y, value), 1.0, support, weight, 0 if rest is None else rest[-1])
    return after - dense_log_evidence(features[:-1], y, 1.0, support)


@pytest.mark.parametrize("value", [2.1, 5.0, -40.0, 3000.0])
def test_a_proper_prior_and_a_weight_give_the_dense_integral(value):
    x, y = line(20)
    belief = bs.Belief(LINE, 1.0, noise_precision=bs.LogUniform()).update(x, y)
    expected = dense_log_density(LINE, x, y, value)
    assert belief.predict(PLACE).log_density(value) == pytest.approx(expected, abs=1e-7)
    assert_allclose(belief.predict([PLACE, PLACE]).log_density(value), expected, rtol=0, atol=1e-7)
    weighted = belief.replay([PLACE], [value], [4.0]).log_density(value)
    assert_allclose(weighted, dense_log_density(LINE, x, y, value, 4.0), rtol=0, atol=1e-7)


@pytest.mark.parametrize("value", [1.5, -40.0])
def test_a_gaussian_process_gives_the_dense_integral(value):
    x, y = line(20)
    basis = bs.GaussianProcess(0.02, 1.0, (0, 0.45))
    x *= 0.45
    assert basis.unexplained(basis.features(np.array([PLACE]))) > 1e-3
    belief = bs.Belief(basis, 1.0, noise_precision=bs.LogUniform(0.01, 1e6)).update(x, y)
    expected = dense_log_density(basis, x, y, value, support=belief.engine.noise.support)
    assert_allclose(belief.predict([PLACE, PLACE]).log_density(value), expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("log_value", [-30.0, 12.0])
def test_log_y_gives_the_log_student_t(log_value):
    x, y = line()
    belief = bs.fit(x, np.exp(y), log_y=True, prior_precision=0, noise_precision=bs.Gamma(3, 0.03))
    value = np.exp(log_value)
    truth = student(x, y)
    for prediction in (belief.predict(PLACE), belief.predict([PLACE, PLACE]), belief.replay([PLACE], [value])):
        assert_allclose(prediction.log_density(value), truth.logpdf(log_value) - log_value, rtol=0, atol=1e-8)
        assert_allclose(prediction.cdf(value), truth.cdf(log_value), rtol=1e-6)


@pytest.mark.parametrize("sds", SDS)
def test_the_scores_for_pictures_are_near_the_student_t(sds):
    x, y = line()
    truth = student(x, y)
    value = truth.mean() + sds * truth.std()
    points = Observations(np.append(x, PLACE), np.append(y, value))
    engine = flat().engine
    scores = engine.running(engine.empty(), points, coarse=True).log_scores(points)
    assert scores[-1] == pytest.approx(truth.logpdf(value), abs=0.005)


@pytest.mark.parametrize("lesson", ["nile", "batches"])
def test_the_history_for_pictures_has_the_exact_evidence_and_surprise(lesson):
    fit = Fit(load_lesson(lesson))
    pictured, exact = (history(fit, fit.engine.conversion, unwatched, coarse=coarse) for coarse in (True, False))
    assert_allclose(pictured.log_evidence, exact.log_evidence, rtol=0, atol=1e-8)
    assert_allclose(pictured.surprise, exact.surprise, rtol=0, atol=0.005)
