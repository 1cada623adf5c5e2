"""Numbers that stand for outcomes, and plausible slips, which raise ValueError with their cause."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import bayescope as bs

X = np.arange(10.0)
Y = 2 * X + np.sin(X)
DAYS = pd.date_range("2024-01-01", periods=10)
ONES = np.array([0, 0, 0, 1, 0, 1, 0, 1, 1, 1])
CODES = [(0, 1), (2, 1), (1, 2), (False, True), (True, False), (1, 0), (-1.0, 1.0), (0.5, 1.5)]


@pytest.mark.parametrize(("success", "failure"), CODES)
def test_a_number_that_counts_as_the_success_goes_on_counting_against_x(success, failure):
    y = np.where(ONES, success, failure)
    plain = bs.fit(X, ONES)
    belief = bs.Belief.from_json(bs.fit(X, y, success=success).to_json())
    assert belief.update(X, y).mean == pytest.approx(plain.update(X, ONES).mean)
    assert belief.update(3.0, success).mean == pytest.approx(plain.update(3.0, 1).mean)
    assert belief.consistency(X, y) == pytest.approx(plain.consistency(X, ONES))
    assert belief.predict(9.0).log_density(1) == pytest.approx(np.log(plain.predict(9.0).mean))


@pytest.mark.parametrize(("success", "failure"), CODES)
def test_a_number_that_counts_as_the_success_goes_on_counting_in_a_proportion(success, failure):
    belief = bs.Belief.from_json(bs.Proportion().update([success, success], success=success).to_json())
    assert belief.update([failure] * 3).marginal().mean == pytest.approx(3 / 7)
    assert belief.update(failure).update(success).update(success).marginal().mean == pytest.approx(5 / 7)
    assert belief.update(3, trials=4).marginal().mean == pytest.approx(6 / 8)


def test_after_words_1_is_a_success():
    assert bs.Proportion().update(["yes", "no"]).update([1, 1]).marginal().mean == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: bs.fit(DAYS, Y).predict(pd.NaT), "must be finite"),
        (lambda: bs.fit(DAYS, Y).update(pd.NaT, 3.0), "must be finite"),
        (lambda: bs.fit(DAYS.tz_localize("UTC"), Y).update([DAYS.tz_localize("UTC")[0], pd.NaT], [1, 2]), "finite"),
        (lambda: bs.fit(pd.DataFrame({"day": DAYS, "u": X % 3}), Y).predict((pd.NaT, 1.0)), "must be finite"),
        (lambda: bs.fit(X + 1, Y, x_as=np.log), "x_as as text"),
        (lambda: bs.Belief("poly:1", 1, noise_precision=1), r"such as Polynomial\(1\)"),
        (lambda: bs.fit(DAYS, Y).crossing(30).date([0.1, 0.5]), "p must be one number"),
        (lambda: bs.fit(np.c_[X, X % 3], Y).crossing(30, held=[1]), "held must give"),
        (lambda: bs.plot(bs.fit(np.c_[X, X % 3], Y), held=[1]), "held must give"),
        (lambda: bs.plot(bs.fit(X, Y).predict(X)), "takes a belief"),
        (lambda: bs.plot(bs.fit(X, Y), X, Y, ax=Figure()), "ax must be"),
        (lambda: bs.fit(DAYS, Y, "rbf:3").update("2025-01-01", 1), "2024-01-01 to 2024-01-10, .* from 2025-01-01 to"),
        (lambda: bs.fit(X + 1, Y, "rbf:3", x_as="1/x").update([0.1, 0.2], [1, 2]), "from 1 to 10, .* 0.1 to 0.2:"),
        (lambda: bs.fit(X - 3, Y, "rbf:3", x_as="x^2").update(9, 1), r"from x\^2 = 0 to 36, .* x\^2 = 81 to"),
    ],
)
def test_a_slip_is_refused_with_its_cause(slip, cause):
    with pytest.raises(ValueError, match=cause):
        slip()


def test_inputs_that_are_named_by_numbers_can_be_held_and_plotted_along():
    belief = bs.fit(pd.DataFrame(np.c_[X, X % 3]), Y)
    assert belief.crossing(30, held={1: 0.0}).mean == belief.crossing(30, held={"1": 0.0}).mean
    assert bs.plot(belief, along=1, held={0: 4.0}, ax=Figure().gca()).get_xlabel().startswith("1")


def test_a_half_life_of_a_month_is_a_twelfth_of_a_year():
    belief = bs.fit(DAYS, Y, half_life=np.timedelta64(1, "M"))
    assert belief.mean == pytest.approx(bs.fit(DAYS, Y, half_life=timedelta(365.2425 / 12)).mean)
