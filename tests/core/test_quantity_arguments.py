"""How a belief about one quantity reads words, labels and names, and what it refuses."""

import numpy as np
import pandas as pd
import pytest

import bayescope as bs


def test_groups_that_are_numbers_or_differ_only_in_spelling_are_found_by_their_labels():
    belief = bs.Proportion().update([90, 10], trials=100, by=[1, 0]).update(0, by=1.0)
    assert belief.difference(1, 0).mean == pytest.approx(91 / 103 - 11 / 102, abs=1e-3)
    assert bs.Proportion().update([1, 0], by=[False, True]).marginal(True).mean == pytest.approx(1 / 3)
    assert bs.Proportion().update([1, 0, 1], by=["a", "b", "A "]).marginal("A").mean == pytest.approx(3 / 4)


def test_words_count_as_they_do_in_tables():
    assert bs.fit(["no", "Yes", "yes"], quantity="proportion").update("no").marginal().mean == pytest.approx(3 / 6)
    globe = bs.fit(list("WLW"), quantity="proportion", success="W").update(["w", "W"])
    assert globe.marginal().mean == pytest.approx(5 / 7)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: bs.Proportion().update(7, trials=5), "7 successes out of 5"),
        (lambda: bs.Proportion().update(4), "give the number of trials"),
        (lambda: bs.Proportion().update(0.5), "whole number"),
        (lambda: bs.Proportion().update(1, trials=1e15), "whole number from 0 to 1e"),
        (lambda: bs.Proportion().update([1, 0], trials=[1, 2, 3]), "differ in length"),
        (lambda: bs.Rate().update(-1), "not -1"),
        (lambda: bs.Rate().update(2, exposure=0), "impossible"),
        (lambda: bs.Rate().update(2, exposure=-1), "negative"),
        (lambda: bs.Mean().update([1, np.nan]), "NaN"),
        (lambda: bs.Proportion("points:0,1,1,1").update([1, 0]), "rules these outcomes out"),
        (lambda: bs.Rate("points:0,1").update(1), "rules these outcomes out"),
        (lambda: bs.Proportion(bs.Uniform(0, 100)), "between 0 and 1"),
        (lambda: bs.Proportion(bs.Normal(50, 1)), "next to no mass"),
        (lambda: bs.Rate("points:-1,1"), "cannot be negative"),
        (lambda: bs.Mean(bs.Gamma(0.5, 1)), "infinity"),
        (lambda: bs.Proportion("table:0,0,1,0"), "above 0 somewhere"),
        (lambda: bs.Proportion("points:0.5,1,0.5,2"), "twice"),
        (lambda: bs.Proportion("beta:1"), "beta:A,B"),
        (lambda: bs.Proportion().update(["W", "L"]), "success="),
        (lambda: bs.Proportion().update(["yes", "no", "maybe"]), "two outcomes"),
        (lambda: bs.Proportion().update(["yes", "no"]).update("no", success="no"), "did not count"),
        (lambda: bs.Proportion().update([1, 0], by=[1, 2]).marginal(0), "no marginal '0'"),
        (lambda: bs.Beta(0, 1), "a must be"),
        (lambda: bs.Normal(0, -1), "sd must be"),
        (lambda: bs.Proportion().update([1, 0], by=["a", None]), "missing"),
        (lambda: bs.Proportion().update([1, 0], by=["a", " "]), "by is missing at position 1"),
        (lambda: bs.Proportion().update(["yes", "", "no"]), "y is missing at position 1"),
        (lambda: bs.fit(range(9), ["yes", "no", ""] * 3), "y is missing at position 2"),
        (lambda: bs.Proportion().update(1, by="a").update(1), "give by="),
        (lambda: bs.Proportion().update(np.ones(13), by=np.arange(13)), "limit is 12"),
        (lambda: bs.Proportion().update([1, 0], by=["a", "b"]).marginal(), "which marginal"),
        (lambda: bs.Proportion().update(1).predict(0.5), "whole number"),
    ],
)
def test_what_cannot_be_is_refused_with_the_cause(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()


def test_hypotheses_take_their_names_from_an_array():
    assert bs.Hypotheses([0.2, 0.1], [1, 1], np.array(["a", "b"])).named_values == {0.1: "b", 0.2: "a"}


def test_hypotheses_from_the_columns_of_a_sorted_table_keep_their_names():
    table = pd.DataFrame({"value": [0.9, 0.1], "chance": [1, 3], "name": ["ill", "healthy"]}).sort_values("value")
    prior = bs.Hypotheses(table["value"], table["chance"], table["name"])
    assert prior.named_values == {0.1: "healthy", 0.9: "ill"}


def test_hypotheses_that_are_written_as_text_keep_their_names():
    assert bs.Hypotheses(["10", "9"], [1, 1], ["ten", "nine"]).named_values == {9: "nine", 10: "ten"}
