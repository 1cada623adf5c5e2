"""Triangular factors and replays of many wide rows, where whitened products stand in for reflections."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.inference.gaussian.factors import in_lanes, triangle_of
from bayescope.inference.gaussian.products import gram, product


def collinear(count, size, condition):
    """Inputs in very unlike units, with this condition number once the units are taken out."""
    rng = np.random.default_rng(size)
    rotation, _ = np.linalg.qr(rng.standard_normal((size, size)))
    x = rng.standard_normal((count, size)) * np.geomspace(1, 1 / condition, size) @ rotation
    units = np.geomspace(1e-6, 1e6, size)
    return x * units, rng.uniform(1, 2, size) / units, rng


@pytest.mark.parametrize("shape", [(5, 3), (9000, 11), (1001, 51), (700, 200)])
def test_pieces_give_the_products_and_the_factor_of_the_whole(shape):
    rng = np.random.default_rng(0)
    rows = rng.standard_normal(shape)
    square = rng.standard_normal((shape[1], shape[1]))
    triangle = triangle_of(rows)
    assert_allclose(product(rows, square), rows @ square, atol=1e-12)
    assert_allclose(gram(rows), rows.T @ rows, atol=1e-10)
    assert_allclose(triangle.T @ triangle, rows.T @ rows, atol=1e-10)
    assert not np.tril(triangle, -1).any()


@pytest.mark.parametrize("length", [2, 30])
def test_lanes_hold_the_factor_before_each_row(length):
    rows = np.random.default_rng(1).standard_normal((400, 4))
    rows[:50, 1] = 0
    places = [factors.copy() for factors in in_lanes(np.zeros((4, 4)), rows, np.full(400, 0.9), length)]
    expected = np.zeros((4, 4))
    for triangle, row in zip(np.stack(places, axis=1).reshape(-1, 4, 4), rows, strict=False):
        assert_allclose(triangle.T @ triangle, expected, atol=1e-12)
        expected = 0.9 * expected + np.outer(row, row)


@pytest.mark.parametrize("condition", [1, 1e2, 1e4, 1e5, 1e9])
def test_a_large_update_keeps_the_digits_of_one_householder_factorisation(condition):
    x, weights, rng = collinear(20_000, 30, condition)
    y = x @ weights + rng.normal(0, 1e-3, len(x))
    exact = np.linalg.qr(np.column_stack([x, y]), mode="r")
    belief = bs.Belief(bs.Linear(30, intercept=False), 0, noise_precision=1e6).update(x, y)
    error_in_sds = exact[:-1] @ np.append(belief.mean, -1) * 1e3
    assert np.abs(error_in_sds).max() < 1e-9 + 1e-14 * condition
    assert_allclose(
        np.abs(belief.statistics.triangle.diagonal()), np.abs(exact.diagonal()), rtol=1e-11 + 1e-15 * condition
    )


@pytest.mark.parametrize("precision", [0, 1e-20, 1.0])
@pytest.mark.parametrize("condition", [1, 1e6])
def test_a_long_replay_ends_as_the_belief_before_each_point_predicts(condition, precision):
    x, weights, rng = collinear(30_000, 20, condition)
    x[20_000] *= 1e4
    y = x @ weights + rng.standard_normal(len(x))
    prior = bs.Belief(bs.Linear(20, intercept=False), precision, noise_precision=1.0)
    replayed = prior.replay(x, y)
    for index in (70, 3001, 19_999, 20_000, 20_001, 29_999):
        expected = prior.update(x[:index], y[:index]).predict(x[index])
        assert replayed.mean[index] == pytest.approx(expected.mean, abs=1e-7 * expected.function_sd)
        assert replayed.function_sd[index] == pytest.approx(expected.function_sd, rel=1e-8)
