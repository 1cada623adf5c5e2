"""Power laws and the like, chosen in the window."""

import numpy as np
import pytest

import bayescope as bs

X = np.linspace(1, 50, 30)
Y = 3 * X**1.5 * np.exp(np.random.default_rng(0).normal(0, 0.1, len(X)))


@pytest.fixture
def opened(start, home):
    def opened(y=Y):
        np.savetxt(home / "a.csv", np.column_stack([X, y]), delimiter=",", header="size,mass", comments="")
        return start(home / "a.csv")

    return opened


def test_a_power_law_is_one_choice_and_one_undo(opened):
    user = opened()
    user.choose("Axes", "log-log")
    assert user.session.fit.belief().mean == pytest.approx(bs.fit(np.log(X), np.log(Y)).mean)
    user.press("Ctrl+Z")
    assert user.session.fit.belief().mean == pytest.approx(bs.fit(X, Y).mean)


def test_any_formula_can_be_typed(opened):
    user = opened()
    user.choose("Axes", "formula")
    user.type("x as", "x^1.5")
    assert user.session.fit.belief().mean == pytest.approx(bs.fit(X**1.5, Y).mean)


def test_a_y_without_a_logarithm_is_named_and_changes_nothing(opened):
    user = opened(Y - 100)
    user.choose("Axes", "log y")
    assert "no value where mass is -96.96" in user.window.model.notice.text()
    assert user.control("Axes").currentData() == "linear"
    assert not user.study.columns.log_y
