"""Under Student-t noise, an overload code leaves the default scales useful."""

import numpy as np
import pytest

import bayescope as bs

X = np.linspace(0, 10, 40)
NOISE = np.random.default_rng(0).normal(0, 0.1, 40)


def test_one_huge_spike_changes_neither_the_line_nor_the_noise():
    y = 2 * X + NOISE
    clean = bs.fit(X, y, family="student")
    at_once = bs.fit(np.append(X, 5), np.append(y, 1e40), family="student")
    for belief in (at_once, clean.update(5.0, 1e40)):
        assert belief.mean == pytest.approx(clean.mean, abs=0.02)
        assert belief.marginal("noise scale").mean == pytest.approx(clean.marginal("noise scale").mean, rel=0.25)


def test_one_huge_spike_leaves_a_gaussian_process_on_the_curve():
    belief = bs.fit(np.append(X, 5), np.append(np.sin(X) + NOISE, 1e40), "gp", family="student")
    assert belief.predict(X).mean == pytest.approx(np.sin(X), abs=0.2)
