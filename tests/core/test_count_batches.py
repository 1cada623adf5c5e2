"""Later batches of yes/no, of counts against x, and of several inputs."""

from dataclasses import replace

import numpy as np
import pytest

from bayescope.models.columns import Columns, Input, Outcomes
from bayescope.study.overlap import MaybeAbsorbed, PartlyAbsorbed, Seen
from bayescope.study.rows import Rows
from tests.core.test_outcome_batches import first, later

BINARY = "dose,state\n" + "".join(f"{dose},{dose % 2}\n" for dose in range(8))
WORDS = "dose,state\n" + "".join(f"{dose},{('alive', 'dead')[dose % 2]}\n" for dose in range(8))
ASSAY = "dose,animals,deaths\n1,5,0\n2,4,1\n"
INPUTS = "load,heat,age,wear\n1,20,3,5\n2,21,7,6\n"
SEVERAL = {"x": "load", "others": ("heat", "age")}


@pytest.mark.parametrize(
    ("table", "y"),
    [
        ("dose,state\n1,alive\n2,alive\n", [0, 0]),
        ("state,weight,dose\nDead,30,1\n", [1]),
        ("1,dead\n2,alive\n", [1, 0]),
        ("dose,state\n1,1\n2,1\n", [1, 1]),
    ],
)
def test_a_short_batch_has_the_earlier_words(table, y):
    rows = later(first(WORDS, success="dead"), table)
    assert (rows.x[0], rows.y.tolist()) == (1, y)
    assert rows.columns.counts == Outcomes("proportion", None, "dead", "alive")


def test_plain_numbers_are_never_followed_by_yes_no():
    assert later(first("dose,state\n1,0.5\n2,3\n"), BINARY).columns.counts is None


def test_trials_and_inputs_are_found_by_name():
    rows = later(first(ASSAY, x="dose", trials="animals"), "Deaths,dose,animals\n3,7,4\n")
    assert [part.tolist() for part in rows.observations] == [[7], [0.75], [4]]
    rows = later(first(INPUTS, **SEVERAL), "wear,AGE,load,heat\n9,4,3,25\n")
    assert (rows.observations.x.tolist(), rows.y.tolist()) == ([[3, 25, 4]], [9])
    assert later(first(INPUTS, **SEVERAL), "3,25,4,9\n", x="1", others=("2", "3")).others.tolist() == [[25, 4]]


@pytest.mark.parametrize(
    ("earlier", "table", "options", "message"),
    [
        (first(BINARY), "dose,state\n1,2\n", {}, "Line 2: 2 in 'state' is neither 0 nor 1"),
        (first(BINARY), BINARY, {"family": "gaussian"}, "yes/no or successes in the earlier data"),
        (first(BINARY), "dose,state,n\n1,2,3\n", {"trials": "n"}, "no column of trials"),
        (first(BINARY, family="gaussian"), BINARY, {"family": "poisson"}, "plain numbers in the earlier data"),
        (first(WORDS, success="dead"), "dose,state\n1,ill\n", {}, "Line 2: 'ill' in 'state' is a third word"),
        (first(WORDS, success="dead"), WORDS, {"success": "alive"}, "“dead” as the success|third word|differ"),
        (first(ASSAY, x="dose", trials="animals"), "dose,deaths\n1,0\n", {}, "“animals” as trials, which b.csv lacks"),
        (first(INPUTS, **SEVERAL), "load,heat,wear\n1,2,3\n", {}, "no column 'age'"),
        (first(INPUTS, **SEVERAL), INPUTS, {"x": "load", "others": ("heat",)}, "has 3 inputs"),
        (first(INPUTS, **SEVERAL), INPUTS, {"x": "load", "others": ("age", "heat")}, "“heat” as x.*“age” was chosen"),
        (first(INPUTS, y="wear"), INPUTS, SEVERAL, "has 1 input, “load”, so b.csv cannot have 3"),
    ],
)
def test_a_batch_of_another_kind_is_refused(earlier, table, options, message):
    with pytest.raises(ValueError, match=message):
        later(earlier, table, **options)


def drawn(design, rng, name="a.csv"):
    """A batch at the x of a design, which are the same each time."""
    levels = np.linspace(-1, 1, 5)
    inputs = np.random.default_rng(0).uniform(-1, 1, (200, 4))
    columns = Columns(counts=Outcomes("proportion"))
    if design == "trials":
        x = np.linspace(-1, 1, 20)
        columns = Columns(counts=Outcomes("proportion", "n"))
        return Rows(name, columns, x, rng.binomial(50, 0.5 + 0.4 * x) / 50, np.full(20, 50.0))
    if design == "counts":
        x = np.repeat(levels, 6)
        return Rows(name, Columns(counts=Outcomes("rate")), x, rng.poisson(3 * np.exp(x)).astype(float))
    if design in ("inputs", "parted"):
        noise = rng.logistic(size=200) * (1 if design == "inputs" else 0.002)
        columns = replace(columns, others=tuple(map(Input, "abc")))
        return Rows(name, columns, inputs[:, 0], (inputs @ [0.5, 1, -1, 0.7] > noise) * 1.0, others=inputs[:, 1:])
    x = inputs[:, 0] if design == "threshold" else np.tile(levels, 12)
    slope = {"doses": 2, "steep": 14, "threshold": 400}[design]
    return Rows(name, columns, x, (slope * (x + 0.2) > rng.logistic(size=len(x))) * 1.0)


def after(rows, earlier):
    return rows.unseen([Seen(earlier.name, earlier.fingerprint)])


def joined(top, bottom):
    parts = {name: (getattr(top, name), getattr(bottom, name)) for name in ("x", "y", "sd", "others")}
    return replace(top, **{name: np.concatenate(pair) for name, pair in parts.items() if pair[0] is not None})


@pytest.mark.parametrize("design", ["doses", "steep", "threshold", "trials", "counts", "inputs", "parted"])
def test_a_new_batch_at_the_same_x_is_never_trimmed_or_refused(design):
    rng = np.random.default_rng(1)
    for _ in range(60):
        new = drawn(design, rng, "b.csv")
        assert len(after(new, drawn(design, rng)).y) == len(new.y)


@pytest.mark.parametrize("design", ["doses", "trials", "counts", "inputs"])
def test_a_repeated_or_grown_file_counts_once(design):
    rng = np.random.default_rng(2)
    old = drawn(design, rng)
    new = drawn(design, rng)
    assert not len(after(old, old).y)
    assert after(joined(old, new), old).y.tolist() == new.y.tolist()


def test_outcomes_that_x_all_but_settles_are_a_question_under_the_same_name():
    rows = drawn("steep", np.random.default_rng(3))
    with pytest.raises(MaybeAbsorbed):
        after(rows, rows)


def test_rows_that_each_have_their_own_x_are_refused_when_sorted_anew():
    rows = drawn("inputs", np.random.default_rng(4))
    with pytest.raises(PartlyAbsorbed, match="sorted anew"):
        after(rows[np.argsort(rows.x)], rows)


def test_a_dated_log_that_goes_on_counts_once_though_nothing_happens():
    log = Rows("log.csv", Columns(time_unit="day", counts=Outcomes("rate")), np.arange(30.0), np.zeros(30))
    assert after(log, log[:20]).x.tolist() == list(range(20, 30))
    assert after(log[15:], log[:20]).x.tolist() == list(range(20, 30))
    assert len(after(replace(log, name="other.csv"), log).y) == 30


def test_a_batch_that_begins_on_the_last_day_of_the_one_before_is_new():
    days = np.repeat(np.arange(10.0), 3)
    log = Rows("a.csv", Columns(time_unit="day", counts=Outcomes("proportion")), days, np.zeros(30))
    assert len(after(log[14:], log[:14]).y) == 16


def test_rows_that_differ_only_in_a_further_input_are_new():
    rng = np.random.default_rng(5)
    old = Rows("a.csv", Columns(others=(Input("heat"),)), np.arange(20.0), rng.normal(size=20), others=np.ones((20, 1)))
    assert not len(after(old, old).y)
    assert len(after(replace(old, others=old.others + 1), old).y) == 20
