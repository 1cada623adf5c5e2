from dataclasses import replace

import numpy as np
import pytest

from bayescope.data.tables import ReadOptions, read_table
from bayescope.models.columns import Columns, Outcomes
from bayescope.progress import unwatched
from bayescope.study.opening import read_batch
from bayescope.study.overlap import MaybeAbsorbed, PartlyAbsorbed, Seen
from bayescope.study.rows import Rows


def first(table, **options):
    return Rows.of("a.csv", read_table(table.encode(), ReadOptions(**options)))


def later(earlier, table, **options):
    rows, _ = read_batch(table.encode(), "b.csv", ReadOptions(**options), earlier.columns, unwatched)
    return rows


PAGES = "page,visits,sales\nA,10,3\nB,20,4\n"


def test_a_later_batch_has_the_same_columns_and_group_numbers():
    earlier = first(PAGES, quantity="proportion", trials="visits", by="page")
    assert earlier.observations.weight.tolist() == [10, 20]
    rows = later(earlier, "Sales,clicks,Visits,Page\n1,2,5,C\n2,3,6,b\n")
    assert (rows.x.tolist(), rows.y.tolist(), rows.sd.tolist()) == ([2, 1], [1, 2], [5, 6])
    assert rows.columns.outcomes.groups == ("A", "B", "C")


@pytest.mark.parametrize(("table", "y"), [("globe\nl\n", [0]), ("L\nW\nW\n", [0, 1, 1]), ("globe\n1\n0\n", [1, 0])])
def test_a_later_batch_has_the_same_success(table, y):
    rows = later(first("globe\nW\nL\nW\n", quantity="proportion", success="W"), table)
    assert rows.y.tolist() == y
    assert rows.columns.outcomes == Outcomes("proportion", None, "W", "L")


def test_a_later_batch_may_bring_the_second_word():
    rows = later(first("ok\nno\nno\n", quantity="proportion"), "ok\nyes\n")
    assert (rows.y.tolist(), rows.columns.outcomes) == ([1], Outcomes("proportion", None, "yes", "no"))


def test_a_stand_in_is_taken_when_it_is_named():
    earlier = first(PAGES, quantity="proportion", trials="visits", by="page")
    assert later(earlier, "page,n,sales\nB,9,1\n", trials="n").sd.tolist() == [9]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (PAGES, {"quantity": "rate"}, "about a proportion, so b.csv cannot be about a rate"),
        (PAGES, {"x": "visits"}, "--x does not go with a proportion"),
        ("page,sales\nA,1\n", {}, "“visits” as trials, which b.csv lacks"),
        ("visits,sales\n4,1\n", {}, "--by"),
        ("page,visits,clicks\nA,4,1\n", {}, "--y"),
        ("page,visits,sales\n" + "".join(f"p{n},2,1\n" for n in range(11)), {}, "13 groups"),
    ],
)
def test_a_batch_of_another_kind_is_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        later(first(PAGES, quantity="proportion", trials="visits", by="page"), table, **options)


def test_a_batch_cannot_change_the_words_or_gain_groups():
    earlier = first("ok\nyes\nno\n", quantity="proportion")
    with pytest.raises(ValueError, match="Line 2: 'maybe'"):
        later(earlier, "ok\nmaybe\n")
    with pytest.raises(ValueError, match="“yes” as the success"):
        later(earlier, "ok\nyes\nno\n", success="no")
    with pytest.raises(ValueError, match="no column of groups"):
        later(earlier, "g,ok\nA,yes\n", by="g")
    with pytest.raises(ValueError, match="y against x"):
        later(first("x,y\n1,2\n2,3\n"), "y\n1\n", quantity="mean")


def outcomes(name, y, quantity="proportion"):
    y = np.asarray(y, float)
    return Rows(name, Columns("", "y", outcomes=Outcomes(quantity)), np.zeros(len(y)), y)


def after(rows, *earlier):
    return rows.unseen([Seen(batch.name, batch.fingerprint) for batch in earlier])


DRAWS = {
    "fair": ("proportion", lambda rng, n: rng.random(n) < 0.5),
    "rare": ("proportion", lambda rng, n: rng.random(n) < 0.03),
    "sorted": ("proportion", lambda rng, n: np.sort(rng.random(n) < 0.5)),
    "counts": ("rate", lambda rng, n: rng.poisson(3, n)),
    "stars": ("mean", lambda rng, n: rng.integers(1, 6, n)),
    "masses": ("mean", lambda rng, n: rng.normal(50, 4, n).round(1)),
}


@pytest.mark.parametrize("kind", DRAWS)
def test_a_new_batch_is_never_trimmed_or_refused(kind):
    quantity, draw = DRAWS[kind]
    rng = np.random.default_rng(0)
    for sizes in rng.choice([1, 2, 5, 10, 20, 100], (150, 3)):
        *earlier, new = (outcomes(f"{at}.csv", draw(rng, size), quantity) for at, size in enumerate(sizes))
        assert len(after(new, *earlier).y) == len(new.y)


@pytest.mark.parametrize("kind", ["fair", "counts", "stars", "masses"])
def test_a_repeated_grown_or_rolling_file_counts_once(kind):
    quantity, draw = DRAWS[kind]
    log = outcomes("log.csv", draw(np.random.default_rng(1), 300), quantity)
    assert len(after(replace(log, name="copy.csv"), log).y) == 0
    assert after(log, log[:100], log[100:103]).y.tolist() == log.y[103:].tolist()
    assert after(log, log[200:]).y.tolist() == log.y[:200].tolist()
    assert after(log[20:], log[:200]).y.tolist() == log.y[200:].tolist()
    with pytest.raises(PartlyAbsorbed, match="not all of them as they were"):
        after(log[np.delete(np.arange(300), 150)], log)


def test_measurements_sorted_anew_are_refused():
    y = np.random.default_rng(2).normal(size=40)
    with pytest.raises(PartlyAbsorbed, match="sorted anew"):
        after(outcomes("b.csv", np.sort(y), "mean"), outcomes("a.csv", y, "mean"))


@pytest.mark.parametrize("y", [[1, 0, 1, 1, 0], [0] * 1000])
def test_agreement_that_could_be_chance_is_never_passed_over_in_silence(y):
    earlier = outcomes("a.csv", y)
    other = after(outcomes("b.csv", y), earlier)
    assert len(other.y) == len(y)
    assert "the same as those of a.csv" in other.notes[0]
    with pytest.raises(MaybeAbsorbed, match="could be chance") as caught:
        after(outcomes("a.csv", [*y, 1]), earlier)
    assert caught.value.rest == slice(len(y), None)


def test_a_file_that_is_overwritten_each_day_is_not_stopped_by_an_old_day():
    days = [outcomes("today.csv", [0, 0, 1]), outcomes("today.csv (2)", [1, 1, 0])]
    assert len(after(outcomes("today.csv", [0, 0, 1]), *days).y) == 3
