"""After any number of single points, every number is that of one fresh fit."""

import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs

NOISES = {"known": 4.0, "vague": bs.LogUniform(), "gamma": bs.Gamma(3, 1)}
FADINGS = {"lasting": {}, "forgetting": {"forgetting": np.float64(0.98)}, "half-life": {"half_life": 1.0}}


def assert_same(streamed, fresh, x, tolerance=1e-9):
    """Means and intervals agree to this share of an sd, beyond their own rounding, and sds to this share."""
    ours = streamed.predict(x)
    theirs = fresh.predict(np.array([x, x]))
    for name in ("sd", "function_sd"):
        assert_allclose(getattr(ours, name), getattr(theirs, name)[0], rtol=tolerance, err_msg=name)
    close = {
        "rtol": 1e-12,
        "atol": 1e-140 + tolerance * min(theirs.function_sd[0], np.ptp(theirs.function_interval(0.7))),
    }
    assert_allclose(ours.mean, theirs.mean[0], **close)
    assert_allclose(ours.function_interval(0.8), np.array(theirs.function_interval(0.8))[:, 0], **close)
    interval = np.array(theirs.interval())[:, 0]
    assert_allclose(ours.interval(), interval, rtol=1e-12, atol=tolerance * np.ptp(interval))
    assert ours.log_density(interval[1]) == pytest.approx(theirs.log_density(interval[1])[0], abs=100 * tolerance)
    if np.isfinite(fresh.covariance).all():
        sds = np.sqrt(fresh.covariance.diagonal())
        assert (abs(streamed.mean - fresh.mean) <= tolerance * sds + 1e-12 * abs(fresh.mean)).all()
        assert (abs(streamed.covariance - fresh.covariance) <= tolerance * np.outer(sds, sds)).all()


def assert_stream_matches(prior, x, y, weight=None, every=23, tolerance=1e-9, first=0):
    """Predicts and updates in turn. Fresh fits start from `first` points, and that many have no prediction."""
    belief = prior
    for count, point in enumerate(zip(x, y, np.ones(len(y)) if weight is None else weight, strict=True)):
        if count >= first:
            belief.predict(point[0])
        if count > first and count % every == 0:
            fresh = prior.update(x[:count], y[:count], None if weight is None else weight[:count])
            assert_same(belief, fresh, point[0], tolerance)
        belief = belief.update(*point)
    return belief, prior.update(x, y, weight)


def line(rng, count):
    x = np.linspace(0, 6, count) + rng.uniform(-1, 1, count)
    return x, 0.5 - 0.3 * x + rng.normal(0, 0.5, count)


@pytest.mark.parametrize("fading", FADINGS)
@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("precision", [0.0, 0.5])
def test_a_stream_equals_a_fresh_fit(noise, fading, precision):
    rng = np.random.default_rng(1)
    x, y = line(rng, 300)
    basis = bs.Polynomial(2) + bs.Fourier(1, 2.5)
    prior = bs.Belief(basis, precision, 0.1, noise_precision=NOISES[noise], **FADINGS[fading])
    belief, fresh = assert_stream_matches(prior, x, y, rng.uniform(0.5, 2, 300), first=6)
    assert belief._stream.carried() is not None  # or else the quick way has not been tested
    if noise != "vague" or fading == "lasting":  # the first scores of a vague prior rest on the ends of its range
        assert belief.log_evidence == pytest.approx(fresh.log_evidence, abs=1e-8)
    assert_same(bs.Belief.from_json(belief.to_json()), fresh, 2.0)


def wild_points(rng):
    x, y = line(rng, 400)
    y[[120, 200, 300]] += [4, -30, 1e7]
    return bs.Polynomial(1), 1e-3, x, y


def far_inputs(rng):
    x, y = line(rng, 400)
    x[[120, 200, 300]] = [30, -1e3, 1e6]
    return bs.Polynomial(1), 1e-3, x, y


def narrowing_noise(rng):
    x = np.linspace(0, 40, 600)
    return bs.Polynomial(1), 1e-3, x, 0.1 * x + rng.standard_normal(600) * np.geomspace(1, 1e-5, 600)


def growing_noise(rng):
    x = np.linspace(0, 10, 400)
    return bs.Polynomial(1), 1e-3, x, rng.standard_normal(400) * np.geomspace(1e-3, 1e3, 400)


def input_that_falls_silent(rng):
    x = rng.standard_normal((900, 2))
    x[:, 0] += np.linspace(0, 8, 900)
    x[60:880, 1] = 0
    return bs.Linear(2), 1e-9, x, x @ [1, 2] + rng.normal(0, 0.5, 900)


def inputs_that_fall_into_step(rng):
    """Under fading, all that was known of their difference drains away."""
    x = rng.standard_normal((1500, 2))
    x[60:, 1] = x[60:, 0] + 1e-5 * x[60:, 1]
    return bs.Linear(2), 1e-9, x, x @ [1, 2] + rng.normal(0, 0.5, 1500)


def prior_at_odds_with_later_points(rng):
    """The second slope is 100 prior sds out. Once that shows, a second peak at a large noise takes over."""
    x = rng.standard_normal((300, 2))
    x[:200, 1] = 0
    x[200:, 1] = 10
    return bs.Linear(2), 1.0, x, x @ [1, 100] + rng.normal(0, 0.5, 300)


def prior_at_odds_with_one_point(rng):
    """As that, from a point so telling that it hardly moves the first peak, yet not enough to renew the tracker."""
    x = rng.standard_normal((300, 2))
    x[:, 1] = 0
    x[81, 1] = 5
    return bs.Linear(2), 1.0, x, x @ [1, 22] + rng.normal(0, 0.5, 300)


def prior_that_gives_way(rng):
    """At first the noise takes the blame for a slope that the prior rules out. Then a peak at a small noise wins."""
    x = rng.standard_normal((500, 1))
    return bs.Linear(1, intercept=False), 1.0, x, 40 * x[:, 0] + rng.normal(0, 0.5, 500)


def pinned_weight(rng):
    x, y = line(rng, 300)
    return bs.Polynomial(2), [1e-2, 1e20, 1e-2], x, y


@pytest.mark.parametrize("fading", ["lasting", "forgetting"])
@pytest.mark.parametrize("noise", ["known", "vague"])
@pytest.mark.parametrize(
    "case",
    [
        wild_points,
        far_inputs,
        narrowing_noise,
        growing_noise,
        input_that_falls_silent,
        inputs_that_fall_into_step,
        prior_at_odds_with_later_points,
        prior_at_odds_with_one_point,
        prior_that_gives_way,
        pinned_weight,
    ],
)
def test_hard_streams_equal_fresh_fits(case, noise, fading):
    basis, precision, x, y = case(np.random.default_rng(2))
    prior = bs.Belief(basis, precision, noise_precision=NOISES[noise], **FADINGS[fading])
    assert_stream_matches(prior, x, y, every=41, tolerance=1e-8, first=20)


@pytest.mark.parametrize("fading", FADINGS)
@pytest.mark.parametrize("noise", ["known", "vague"])
def test_ill_conditioned_features_lose_no_more_than_in_a_fresh_fit(noise, fading):
    """The powers have a condition number of about 1e8, so two orders of summing differ by about 1e-8."""
    rng = np.random.default_rng(3)
    x = rng.uniform(20, 24, 300)
    prior = bs.Belief(bs.Polynomial(5), 0, noise_precision=NOISES[noise], **FADINGS[fading])
    assert_stream_matches(prior, x, np.sin(x) + rng.normal(0, 0.5, 300), every=59, tolerance=3e-6, first=30)


@pytest.mark.parametrize(
    ("noise", "fading", "count"),
    [("known", "lasting", 100_000), ("vague", "lasting", 100_000), ("known", "forgetting", 20_000)],
)
def test_rounding_does_not_add_up(noise, fading, count):
    x, y = line(np.random.default_rng(4), count)
    prior = bs.Belief(bs.Polynomial(2), 0.1, noise_precision=NOISES[noise], **FADINGS[fading])
    belief, fresh = assert_stream_matches(prior, x, y, every=count // 2 - 1, tolerance=1e-10, first=10)
    assert belief.log_evidence == pytest.approx(fresh.log_evidence, rel=1e-12)


@pytest.mark.parametrize("basis", ["poly:1", "rbf:9", "spline:8", "gp"])
def test_the_default_model_goes_on_point_by_point(basis):
    rng = np.random.default_rng(5)
    x = rng.uniform(0, 10, 260)
    y = np.sin(x) + rng.normal(0, 0.3, 260)
    x[:2] = 0, 10
    belief, fresh = assert_stream_matches(bs.fit(x[:60], y[:60], basis), x[60:], y[60:], every=37)
    assert belief._stream.carried() is not None
    assert belief.record.covered == fresh.record.covered
    assert belief.log_evidence == pytest.approx(fresh.log_evidence, abs=1e-8)


@pytest.mark.parametrize("fading", FADINGS)
@pytest.mark.parametrize("noise", ["known", "gamma"])
def test_any_mix_of_questions_and_branches_equals_fresh_fits(noise, fading):
    rng = np.random.default_rng(6)
    prior = bs.Belief(bs.Polynomial(1), 0.1, noise_precision=NOISES[noise], **FADINGS[fading])
    beliefs = [(prior, [])]
    for _ in range(60):
        belief, seen = beliefs[-1 if rng.random() < 0.7 else rng.integers(len(beliefs))]
        x, y = line(rng, rng.choice([1, 1, 3, 40]))
        question = rng.choice(["", "mean", "log_evidence", "predict"])
        for point in zip(x, y, strict=True):
            belief = belief.update(*point)
        belief.predict(rng.random()) if question == "predict" else getattr(belief, question, None)
        beliefs.append((belief, [*seen, *zip(x, y, strict=True)]))
    for belief, seen in beliefs[1::4]:
        fresh = prior.update(*np.transpose(seen))
        assert belief.count == len(seen)
        assert_same(belief, fresh, 1.5)
        assert belief.log_evidence == pytest.approx(fresh.log_evidence, abs=1e-7)


def test_threads_may_go_on_from_one_belief():
    x, y = line(np.random.default_rng(7), 1500)
    prior = bs.Belief(bs.Polynomial(1), 0.1, noise_precision=4.0, forgetting=0.99)
    shared = prior.update(x[:99], y[:99]).update(x[99], y[99])

    def go_on(shift):
        belief = shared
        for place, value in zip(x[100:], y[100:] + shift, strict=True):
            shared.predict(place + shift)
            belief.predict(place)
            belief = belief.update(place, value)
        return belief

    with ThreadPoolExecutor(4) as pool:
        for shift, belief in enumerate(pool.map(go_on, range(4))):
            fresh = prior.update(x, np.append(y[:100], y[100:] + shift))
            assert_same(belief, fresh, 1.0)
            assert belief.log_evidence == pytest.approx(fresh.log_evidence, rel=1e-11)
    assert_same(shared, prior.update(x[:100], y[:100]), 1.0)


def test_a_belief_is_changed_neither_by_later_points_nor_through_its_results():
    row = [1.0, 2.0]
    belief = bs.Belief(bs.Linear(2), 1.0, noise_precision=1.0).update(row, 3.0)
    row[0] = 50.0
    belief.update([7.0, 8.0], 123456.789)
    belief.mean[:] = 0
    assert np.float64(123456.789).byteswap().tobytes() not in pickle.dumps(belief)
    for same in (belief, pickle.loads(pickle.dumps(belief))):
        assert same.count == 1
        assert_allclose(same.mean, np.array([1, 1, 2]) * 3 / 7)


def test_nist_weights_keep_their_digits_while_each_point_is_predicted(reference):
    certified = json.loads((reference / "nist/certified.json").read_text())
    for name, noise in itertools.product(certified, [1.0, bs.LogUniform()]):
        table = np.loadtxt(reference / f"nist/{name}.csv", delimiter=",", skiprows=1)
        weights = np.array(certified[name]["weights"], float)
        x = table[:, :-1].squeeze()
        intercept = certified[name]["basis"] != "slope"
        basis = (
            bs.Linear(x.shape[1])
            if x.ndim == 2
            else bs.Polynomial(len(weights) - intercept, intercept, (min(x), max(x)))
        )
        belief = bs.Belief(basis, 0, noise_precision=noise)
        for place, y in zip(x, table[:, -1], strict=True):
            if belief.count >= basis.size + 1:
                belief.predict(place)
            belief = belief.update(place, y)
        assert_allclose(belief.mean, weights, rtol=1e-8, err_msg=f"{name}, noise {noise}")


@pytest.mark.parametrize("case", [wild_points, prior_at_odds_with_later_points, prior_at_odds_with_one_point])
def test_the_evidence_under_forgetting_counts_a_wild_point_as_a_fresh_fit_does(case):
    basis, precision, x, y = case(np.random.default_rng(2))
    prior = bs.Belief(basis, precision, noise_precision=bs.Gamma(3, 1), forgetting=0.98)
    belief, fresh = assert_stream_matches(prior, x, y, every=len(y))
    assert belief.log_evidence == pytest.approx(fresh.log_evidence, abs=1e-6)
