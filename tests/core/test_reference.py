"""Agreement with published answers, and with exact ones for ill-conditioned problems."""

import itertools
import json
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


def assert_every_route_gives(weights, x, y, intercept=True):
    """Under a flat prior: 8 digits in each weight, or 6 for a polynomial with no domain."""
    if x.ndim == 2:
        tolerances = {bs.Linear(x.shape[1]): 1e-8}
    else:
        degree = len(weights) - intercept
        tolerances = {bs.Polynomial(degree, intercept): 1e-6, bs.Polynomial(degree, intercept, (min(x), max(x))): 1e-8}
    for basis, noise in itertools.product(tolerances, [1.0, bs.LogUniform()]):
        prior = bs.Belief(basis, 0, noise_precision=noise)
        singly = prior
        for point in zip(x, y, strict=True):
            singly = singly.update(*point)
            assert singly.statistics.count == singly.count  # asking for the summary factors each point in at once
        for belief in (singly, prior.update(x, y)):
            assert_allclose(belief.mean, weights, rtol=tolerances[basis], err_msg=f"{basis}, noise {noise}")


def test_nist_weights_have_their_certified_digits(reference):
    certified = json.loads((reference / "nist/certified.json").read_text())
    for name in NIST:
        table = np.loadtxt(reference / f"nist/{name}.csv", delimiter=",", skiprows=1)
        weights = np.array(certified[name]["weights"], float)
        assert_every_route_gives(weights, table[:, :-1].squeeze(), table[:, -1], certified[name]["basis"] != "slope")


def exact_least_squares(design, y):
    """The normal equations, solved by Gauss–Jordan elimination on fractions, so that nothing is rounded."""
    rows = design.T @ np.column_stack([design, y])
    for pivot in range(len(rows)):
        unit_row = rows[pivot] / rows[pivot, pivot]
        rows = rows - np.outer(rows[:, pivot], unit_row)
        rows[pivot] = unit_row
    return rows[:, -1].astype(float)


def scatter(count, stride):
    """Numbers from −1 to 1 in no order, the same on every machine."""
    return (np.arange(count) ** 2 * stride % 101 - 50) / 50


def high_degree():
    x = np.linspace(4, 11, 70)
    return x, 1 / (1 + (x - 7) * (x - 7)) + scatter(70, 37) / 100, 9


def far_from_zero():
    x = 2000 + np.arange(30) / 8
    return x, (x - 2001) * (x - 2002) + scatter(30, 11), 2


def large_residuals():
    x = np.arange(40.0, 65.0)
    return x, np.polyval([1, -2, 3, -4, 5, -6], x) + 1e6 * scatter(25, 23), 5


def nearly_collinear():
    trend = np.arange(20.0)
    x = np.column_stack([1990 + trend, 5e4 + 900 * trend + scatter(20, 7), 80 + 3 * trend + scatter(20, 29) / 100])
    return x, 3 * trend + scatter(20, 41), None


@pytest.mark.parametrize("problem", [high_degree, far_from_zero, large_residuals, nearly_collinear])
def test_ill_conditioned_weights_agree_with_rational_arithmetic(problem):
    x, y, degree = problem()
    exact = np.frompyfunc(Fraction, 1, 1)
    if degree:
        design = np.column_stack([exact(x) ** power for power in range(degree + 1)])
    else:
        design = exact(np.column_stack([np.ones(len(x)), x]))
    assert np.linalg.cond(design.astype(float)) > 1e9
    assert_every_route_gives(exact_least_squares(design, exact(y)), x, y)


@pytest.fixture
def batches(known_answers):
    tables = [np.loadtxt(known_answers / f"batches/batch{i}.csv", delimiter=",", skiprows=1).T for i in (1, 2)]
    prior = bs.Belief(bs.Polynomial(1), [0, 0.001], noise_precision=bs.Gamma(1, 5e-5))
    return prior, *tables, json.loads((known_answers / "lessons.json").read_text())["batches"]


def estimates(belief):
    rows = belief.posterior.estimates(np.array([[1, 0], [0, 1], [1, 50.5]]), ("intercept", "slope", "line_at_50_5"))
    return {row.name: row for row in rows} | {"noise_sd": belief.posterior.noise.estimate()}


def test_batch_one_reproduces_the_table_of_inla(batches):
    prior, first, _, answers = batches
    found = estimates(prior.update(*first))
    for name, row in answers["inla_after_batch1"].items():
        for statistic, value in row.items():
            tolerance = {"mean": 2e-5, "sd": 0.002 * row["sd"]}.get(statistic, 0.01 * row["sd"])
            assert getattr(found[name], statistic) == pytest.approx(value, abs=tolerance)


def test_both_batches_give_the_exact_values(batches):
    belief, first, second, answers = batches
    for number, batch in enumerate((first, second), 1):
        belief = belief.update(*batch)
        found = estimates(belief)
        for name, row in answers[f"exact_after_batch{number}"].items():
            for statistic, value in row.items():
                tolerance = 0.002 if name == "noise_sd" else 5e-4 * row["sd"]
                assert getattr(found[name], statistic) == pytest.approx(value, abs=tolerance)


def test_a_saved_belief_updated_later_equals_one_fit(batches, tmp_path):
    prior, first, second, _ = batches
    prior.update(*first).save(tmp_path / "belief.json")
    resumed, whole = (
        bs.Belief.load(tmp_path / "belief.json").update(*second),
        prior.update(*np.hstack([first, second])),
    )
    assert_allclose(resumed.covariance, whole.covariance, rtol=1e-10)
    for one, other in zip(estimates(resumed).values(), estimates(whole).values(), strict=True):
        assert_allclose(one.numbers, other.numbers, rtol=1e-8)
