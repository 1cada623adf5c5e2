import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from tests.core import direct


@given(direct.bases, direct.seeds, st.integers(1, 30))
def test_posterior_and_evidence_match_the_textbook_formulas(basis, seed, count):
    x, y = direct.points(seed, count)
    rng = np.random.default_rng(seed)
    root = rng.standard_normal((basis.size, basis.size))
    precision, mean = root @ root.T + np.eye(basis.size), rng.standard_normal(basis.size)
    weight = rng.uniform(0.2, 3, count)
    belief = bs.Belief(basis, precision, mean, noise_precision=7.0).update(x, y, weight)
    expected = direct.gaussian_posterior(basis(x), y, precision, mean, 7 * weight)
    assert_allclose(belief.mean, expected[0], atol=1e-10)
    assert_allclose(belief.covariance, expected[1], atol=1e-10)
    assert_allclose(belief.prior_precision, precision, atol=1e-9)
    assert belief.log_evidence == pytest.approx(direct.log_evidence(basis(x), y, precision, mean, 7 * weight))
    at = basis([0.3, 1.2])
    variance = np.diag(at @ expected[1] @ at.T)
    prediction = belief.predict([0.3, 1.2])
    assert_allclose(prediction.function_sd**2, variance)
    assert_allclose(prediction.interval(0.9), stats.norm(at @ expected[0], np.sqrt(variance + 1 / 7)).interval(0.9))


@given(direct.bases, direct.noises, direct.seeds)
def test_order_and_grouping_do_not_change_the_posterior(basis, noise, seed):
    x, y = direct.points(seed, 25)
    prior = bs.Belief(basis, 0.5, noise_precision=noise)
    whole, pieces = prior.update(x, y), prior
    for group in np.split(np.random.default_rng(seed).permutation(25), [1, 2, 9, 10]):
        pieces = pieces.update(*(column[group[0]] if len(group) == 1 else column[group] for column in (x, y)))
    assert pieces.count == 25
    assert prior.count == 0
    assert_allclose(pieces.mean, whole.mean, atol=1e-10)
    assert_allclose(pieces.covariance, whole.covariance, atol=1e-10)
    assert pieces.log_evidence == pytest.approx(whole.log_evidence, abs=1e-9)


@given(direct.bases, direct.noises, st.sampled_from([1.0, 0.9]), direct.seeds)
def test_replay_equals_predicting_then_updating(basis, noise, forgetting, seed):
    x, y = direct.points(seed, 40)
    belief = bs.Belief(basis, 0.5, 0.1, noise_precision=noise, forgetting=forgetting).update(0.1, 0.2)
    replayed, first = belief.replay(x, y), belief.log_evidence
    rows = []
    for point in zip(x.tolist(), y.tolist(), strict=True):
        one = belief.predict(point[0])
        rows.append([one.mean, one.function_sd, one.sd, one.interval(0.8)[1]])
        belief = belief.update(*point)
    assert_allclose(
        np.transpose(rows), [replayed.mean, replayed.function_sd, replayed.sd, replayed.interval(0.8)[1]], atol=1e-7
    )
    assert belief.log_evidence == pytest.approx(first + replayed.log_density(y).sum(), abs=1e-6)


@pytest.mark.parametrize("precision", [1e-14, 1.0, 1e12])
@pytest.mark.parametrize("basis", [bs.Polynomial(4), bs.Linear(3)])
def test_long_streams_and_replays_agree_with_fresh_fits(basis, precision):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0, 5, (3000, *basis.input_shape)), 100 + rng.standard_normal(3000)
    weight = rng.uniform(0.5, 2, 3000)
    belief = prior = bs.Belief(basis, precision, noise_precision=4.0)
    replayed = prior.replay(x, y, weight)
    for i in range(3000):
        streamed = belief.predict(x[i])
        if i in (5, 6, 20, 300, 511, 514, 2999):
            fresh = prior.update(x[:i], y[:i], weight[:i]).predict(x[i : i + 1])
            assert_allclose([streamed.mean, replayed.mean[i]], fresh.mean[0], rtol=1e-8, atol=1e-12)
            assert_allclose([streamed.function_sd, replayed.function_sd[i]], fresh.function_sd[0], rtol=1e-8)
        belief = belief.update(x[i], y[i], weight[i])


def test_a_flat_prior_has_no_mean_until_the_data_gives_one():
    flat = bs.Belief(bs.Polynomial(1), 0, noise_precision=1.0)
    with pytest.raises(ValueError, match="needs 1 more point"):
        _ = flat.update(1, 1).mean
    with pytest.raises(ValueError, match="more values of x"):
        flat.update([0.3] * 5000, np.arange(5000)).predict(1.0)
    line = flat.update([1, 2], [3, 5])
    assert_allclose(line.mean, [1, 2])
    assert line.log_evidence is None
    replayed = flat.replay([1, 1, 2, 3], [3, 3, 5, 0])
    assert_allclose(replayed.mean, [np.nan, np.nan, np.nan, 7])
    assert np.isinf(replayed.sd[:3]).all()


def test_a_singular_precision_matrix_is_flat_along_its_null_space():
    belief = bs.Belief(bs.Polynomial(1), [[1, 1], [1, 1]], [1, 1], noise_precision=1.0)
    with pytest.raises(ValueError, match="undetermined"):
        _ = belief.mean
    assert_allclose(belief.update(0, 5).mean, [5, -3])


@pytest.mark.parametrize("noise", [4.0, bs.Gamma(3, 1)])
def test_samples_have_the_posterior_moments(noise):
    belief = bs.Belief(bs.Polynomial(2, domain=(0, 3)), 1.0, noise_precision=noise).update(*direct.points(1, 8))
    samples = belief.sample(200_000, np.random.default_rng(0))
    assert_allclose(samples.mean(axis=0), belief.mean, atol=0.006)
    assert_allclose(np.cov(samples.T), belief.covariance, atol=0.006)


def test_forgetting_weights_old_points_and_never_fades_the_prior():
    x, y = direct.points(2, 5000)
    belief = (
        bs.Belief(bs.Polynomial(2), 3.0, noise_precision=5.0, forgetting=0.98)
        .update(x[:10], y[:10])
        .update(x[10:], y[10:])
    )
    expected = direct.gaussian_posterior(
        belief.basis(x), y, 3 * np.eye(3), np.zeros(3), 5 * 0.98 ** np.arange(5000)[::-1]
    )
    assert_allclose(belief.mean, expected[0])
    assert_allclose(belief.covariance, expected[1])


def test_a_million_updates_at_one_x_leave_the_covariance_right():
    x, y = direct.points(3, 1_000_000)
    x[1000:] = 0.7
    belief = bs.Belief(bs.Polynomial(1), 2.0, noise_precision=25.0, forgetting=0.98).update(x[:-3000], y[:-3000])
    for point in zip(x[-3000:], y[-3000:], strict=True):
        belief = belief.update(*point)
    row = np.array([1, 0.7])
    assert_allclose(belief.covariance, np.linalg.inv(2 * np.eye(2) + 25 * 50 * np.outer(row, row)), rtol=1e-9)
    assert np.linalg.eigvalsh(belief.covariance).min() > 0


@pytest.mark.parametrize(
    ("x", "y", "weight", "cause"),
    [
        (np.nan, 1, None, "NaN"),
        (1, np.inf, None, "infinity"),
        ([1, 2], [1], None, "differ in length"),
        ([1, 2], [1, 2], [1, 2, 3], "differ in length"),
        (1, 1, -1, "negative"),
        (1, 1, 0, "above 0"),
        ([0, 1], np.ma.masked_values([1, -999], -999), None, "masked"),
        ("a", 1, None, "real numbers"),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], None, "one value per point"),
        (1e200, 1, None, "overflow"),
    ],
)
def test_bad_points_are_refused_with_the_cause(x, y, weight, cause):
    with pytest.raises(ValueError, match=cause):
        bs.Belief(bs.Polynomial(2), 1.0, noise_precision=1.0).update(x, y, weight)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"prior_precision": -1}, "negative"),
        ({"prior_precision": [1, 2, 3]}, "one per weight"),
        ({"prior_precision": [[1, 2], [2, 1]]}, "semi-definite"),
        ({"prior_precision": [[1, 0.5], [0, 1]]}, "symmetric"),
        ({"prior_mean": [1, 2, 3]}, "one per weight"),
        ({"noise_precision": 0}, "positive"),
        ({"forgetting": 1.5}, "forgetting"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        bs.Belief(bs.Polynomial(1), **{"prior_precision": 1, "noise_precision": 1, **change})


def test_pandas_columns_empty_chunks_and_pickling_work():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [2.0, 4.0, 6.0]}, index=[7, 8, 9])
    belief = bs.Belief(bs.Polynomial(1), 0, noise_precision=1).update(frame[["x"]], frame["y"]).update([], [])
    assert_allclose(pickle.loads(pickle.dumps(belief)).predict(frame["x"]).mean, frame["y"])
    assert belief.replay([], []).mean.shape == belief.predict([]).sd.shape == (0,)


def test_a_row_changed_after_its_update_does_not_change_the_belief():
    row = np.array([1.0, 2.0])
    belief = bs.Belief(bs.Linear(2), 1.0, noise_precision=1.0)
    later, expected = belief.update(row, 3.0), belief.update([[1.0, 2.0]], [3.0]).mean
    row[:] = 0
    assert_allclose(later.mean, expected)


def test_suggestions_narrow_the_band_within_eleven_points():
    grid = np.linspace(0, 2 * np.pi, 200)
    belief = bs.Belief(bs.Gaussian(np.linspace(0, 2 * np.pi, 9), 2 * np.pi / 9), 5, noise_precision=100)
    for _ in range(11):
        x = belief.suggest(grid)
        belief = belief.update(x, np.sin(x))
    assert belief.predict(grid).function_sd.max() < 0.1


MARGINALS = {
    "uniform prior": lambda: bs.Proportion(bs.Uniform(0, 1)).update([1, 0]).marginal(),
    "hypotheses": lambda: bs.Proportion("points:0.2,1,0.5,1").update([1, 0]).marginal(),
    "beta": lambda: bs.Proportion("beta:0.5,0.5").marginal(),
    "gamma": lambda: bs.Rate().update(3).marginal(),
    "next count": lambda: bs.Rate().update(3).predict(),
    "weight": lambda: bs.fit(*direct.points(0, 20)).marginal(0),
    "noise": lambda: bs.fit(*direct.points(0, 20)).marginal("noise sd"),
    "sampled weight": lambda: bs.fit(*direct.points(0, 20), family="student").marginal(0),
    "x behind a reading": lambda: bs.fit([0, 1, 2, 3], [0, 1, 2, 3], noise_sd=0.1).invert(1.5),
}


@pytest.mark.parametrize("name", MARGINALS)
def test_a_marginal_gives_nan_for_nan_and_no_density_at_infinity(name):
    marginal = MARGINALS[name]()
    assert np.isnan([marginal.cdf(np.nan), marginal.density(np.nan)]).all()
    values = [-np.inf, np.nan, 0.5, np.inf]
    assert_allclose(marginal.cdf(values), [0, np.nan, marginal.cdf(0.5), 1], atol=1e-12)
    assert_allclose(marginal.density(values), [0, np.nan, marginal.density(0.5), 0])


def test_a_seed_draws_what_its_generator_would():
    belief = bs.fit(*direct.points(0, 20), "gp")
    assert_allclose(belief.sample(3, 7), belief.sample(3, np.random.default_rng(7)))
    assert_allclose(belief.sample_functions(0.5, 3, 7), belief.sample_functions(0.5, 3, np.random.default_rng(7)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda belief: belief.sample(3, None), "rng must be a generator"),
        (lambda belief: belief.sample_functions(0.5, 3, -1), "rng must be a generator"),
        (lambda belief: belief.sample(2.5, 0), "n must be a whole number"),
        (lambda belief: belief.invert(1.0, sd=[1, 2]), "sd must be one number"),
        (lambda _: bs.Mean(noise_sd=[1, 2]), "noise_sd must be one number"),
        (lambda _: bs.Mean(noise_precision=[1, 2]), "noise_precision must be one positive number"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused_by_its_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(bs.fit(*direct.points(0, 20), sd=1))
