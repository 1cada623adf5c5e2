"""Agreement with published answers."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.inference.estimates import noise_estimate, weight_estimates

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("with_domain", [True, False])
@pytest.mark.parametrize("singly", [True, False])
@pytest.mark.parametrize("noise", [1.0, bs.LogUniform()])
def test_nist_weights_have_their_certified_digits(reference, name, with_domain, singly, noise):
    certified = json.loads((reference / "nist/certified.json").read_text())[name]
    table = np.loadtxt(reference / f"nist/{name}.csv", delimiter=",", skiprows=1)
    x, y, expected = table[:, :-1].squeeze(), table[:, -1], np.array(certified["weights"], float)
    slope, domain = certified["basis"] == "slope", (x.min(), x.max()) if with_domain else None
    basis = bs.Linear(6) if x.ndim == 2 else bs.Polynomial(len(expected) - 1 + slope, not slope, domain)
    belief = bs.Belief(basis, 0, noise_precision=noise)
    for point in zip(x, y, strict=True) if singly else [(x, y)]:
        belief = belief.update(*point)
        assert belief.summary.count == belief.count  # asking for the summary factors each point in at once
    assert_allclose(belief.mean, expected, rtol=1e-8 if with_domain or x.ndim == 2 else 1e-6)


@pytest.fixture
def batches(reference):
    tables = [np.loadtxt(reference / f"batches/batch{i}.csv", delimiter=",", skiprows=1).T for i in (1, 2)]
    prior = bs.Belief(bs.Polynomial(1), [0, 0.001], noise_precision=bs.Gamma(1, 5e-5))
    return prior, *tables, json.loads((reference / "lessons.json").read_text())["batches"]


def estimates(belief):
    rows = weight_estimates(
        belief.posterior, np.array([[1, 0], [0, 1], [1, 50.5]]), ("intercept", "slope", "line_at_50_5")
    )
    return {row.name: row for row in rows} | {"noise_sd": noise_estimate(belief.posterior)}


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
