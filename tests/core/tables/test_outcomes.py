import io

import numpy as np
import pytest
from openpyxl import Workbook

from bayescope.data.tables import AmbiguityError, Follower, ReadOptions, TableError, preview_table, read_table, text
from bayescope.models.columns import MAX_GROUPS, Outcomes


def read(table, quantity="proportion", **options):
    source = table.encode() if isinstance(table, str) else table
    reading = read_table(source, ReadOptions(quantity=quantity, **options))
    again = read_table(source, reading.options)
    assert (again.x.tolist(), again.y.tolist(), again.outcomes) == (
        reading.x.tolist(),
        reading.y.tolist(),
        reading.outcomes,
    )
    return reading


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("table", "name", "y"),
    [
        ("1\n0\n1\n", "column 1", [1, 0, 1]),
        ("0\n0\n0\n0\n", "column 1", [0, 0, 0, 0]),
        ("heads\n1.0\n0.0\n", "heads", [1, 0]),
        ("heads\ntails\nHEADS", "column 1", [1, 0, 1]),
        ("toss\nT\nH\nh\n", "toss", [0, 1, 1]),
        ("T\nF\nT\n", "column 1", [1, 0, 1]),
        ("yes\n", "column 1", [1]),
        ("result\nno\n", "result", [0]),
        ("no\nyes\nyes\n", "column 1", [0, 1, 1]),
        ("success\nyes\nyes\n", "success", [1, 1]),
        ("success\nfailure\n", "column 1", [1, 0]),
        ("y\nyes\nno\n", "y", [1, 0]),
        ("y\nn\ny\n", "column 1", [1, 0, 1]),
        ("+\n-\n+\n", "column 1", [1, 0, 1]),
        ("test result\nnot passed\npassed\nnot passed\n", "test result", [0, 1, 0]),
        ("My coin\n\ntoss\nheads\n\nNA\ntails\n\nTotal: 2\n", "toss", [1, 0]),
        ("toss\nH\nT\ntoss\nH\nH\n", "toss", [1, 0, 1, 1]),
        ("# by hand\nn,side\n1,H\n2,T\n", "side", [1, 0]),
        (",0\n0,True\n1,False\n2,True\n", "0", [1, 0, 1]),
        ("name,passed\nAnn,no\nBob,yes\n", "passed", [0, 1]),
        ("Ann,no\nBob,yes\n", "column 2", [0, 1]),
        ("id,date,sold\n7,2021-03-01,0\n8,2021-03-02,1\n", "sold", [0, 1]),
    ],
)
def test_outcomes_are_found_without_options(table, name, y):
    reading = read(table)
    assert (reading.y_name, reading.y.tolist()) == (name, y)
    assert (reading.x.tolist(), reading.x_name, reading.sd) == ([0] * len(y), "", None)


@pytest.mark.parametrize(
    ("table", "y"),
    [("toss\nW\nW\n", [1, 1]), ("toss\nL\nW\nW\n", [0, 1, 1]), ("globe\nL\nL\n", [0, 0]), ("L\nW\nL\n", [0, 1, 0])],
)
def test_the_success_is_named_in_any_letter_case(table, y):
    assert read(table, success="w").y.tolist() == y


def test_a_number_can_be_the_success():
    assert read("sex\n1\n2\n2.0\n", success="2").y.tolist() == [0, 1, 1]
    assert read("1\n0\n0\n", success="0").y.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("table", "options", "option", "choices"),
    [
        ("toss\nW\nL\nW\n", {}, "success", ("W", "L")),
        ("toss\nW\nW\n", {}, "success", ("W",)),
        ("yes\nyes\ntrue\ntrue\n", {}, "success", ("yes", "true")),
        ("L\nW\nW\n", {"success": "W"}, "header_row", ("1", "0")),
        ("arm;pass\n" + "A;pass\nB;fail\n" * 4, {}, "header_row", ("1", "0")),
        ("a,b\n1,0\n0,0\n1,1\n", {}, "y", ("a", "b")),
    ],
)
def test_what_is_unclear_is_asked(table, options, option, choices):
    with pytest.raises(AmbiguityError, match="--" + option.replace("_", "-")) as caught:
        read(table, **options)
    assert (caught.value.option, caught.value.choices) == (option, choices)


def test_booleans_in_a_workbook_are_outcomes():
    assert read(workbook([["ok"], [True], [False], [None], [True]])).y.tolist() == [1, 0, 1]
    reading = read(workbook([["arm", "ok"], ["a b", True], ["c", False]]), by="arm")
    assert (reading.y.tolist(), reading.outcomes.groups) == ([1, 0], ("a b", "c"))


def test_groups_are_numbered_as_they_first_come():
    reading = read("page,visits,sales\nB,10,3\nnone,5,0\nb,4,4\n,3,1\nTotal,22,8\n", trials="visits", by="page")
    assert reading.outcomes == Outcomes("proportion", "visits", groups=("B", "none"))
    assert (reading.x.tolist(), reading.y.tolist(), reading.sd.tolist()) == ([0, 1, 0], [3, 0, 4], [10, 5, 4])
    assert (reading.x_name, reading.skipped) == ("page", 1)


@pytest.mark.parametrize("gap", ["NA", "-999"])
def test_a_group_whose_rows_are_all_skipped_is_no_group(gap):
    reading = read(f"arm,v\nA,1.5\nC,{gap}\nB,2.2\nB,3.1\nA,1.9\n", "mean", by="arm")
    assert reading.outcomes.groups == ("A", "B")
    assert reading.x.tolist() == [0, 1, 1, 0]


def test_words_and_groups_keep_their_numbers_from_block_to_block(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    rng = np.random.default_rng(0)
    groups = np.append([0, 1, 2], rng.integers(0, 3, 500))
    y = rng.integers(0, 2, 503)
    rows = "".join(f"{'abc'[group]},{['no', 'yes'][value]}\n" for group, value in zip(groups, y, strict=True))
    reading = read("g,r\n" + rows, by="g")
    assert (reading.x.tolist(), reading.y.tolist()) == (groups.tolist(), y.tolist())
    assert read("r\n" + "".join(f"{value}\n\n" for value in y)).y.tolist() == y.tolist()


@pytest.mark.parametrize(
    "counts",
    [[0, 1, 999, 2, 3], [3, 3, 3, 9], [4, 4, 4, 4], [1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 0, 99, 99], [9999, 0, 9999]],
)
def test_any_count_is_kept(counts):
    assert read("events\n" + "".join(f"{count}\n" for count in counts), "rate").y.tolist() == counts


def test_a_group_may_have_the_name_of_a_summary():
    rows = "Ann,0\nAnn,0\nMax,0\nBo,0\nBo,0\nMax,0\nBo,1\nMin,1\n"
    reading = read("who,hit\n" + rows, by="who")
    assert (len(reading.y), reading.outcomes.groups) == (8, ("Ann", "Max", "Bo", "Min"))


def test_many_gaps_are_counted_but_blank_lines_and_repeated_headers_are_not():
    reading = read("g,r\n" + "A,yes\nB,\nB,NA\ng,r\n\n,\n# so\nB,no\n" * 600, by="g")
    assert (len(reading.y), reading.y.sum(), reading.skipped) == (1200, 600, 1200)


def test_a_group_is_the_same_however_its_name_is_written():
    names = ["caf\u00e9", "cafe\u0301", " CAFÉ. ", "dose 5 to 10; fast", "Dose 5  to 10; fast"]
    assert read("g,r\n" + "".join(f"{name},yes\n" for name in names), by="g").x.tolist() == [0, 0, 0, 1, 1]
    assert read("g,r\n" + "dose 5 to 10,yes\n" * 4, by="g").outcomes.groups == ("dose 5 to 10",)


def test_subtotals_are_skipped():
    rows = "A,2,10\nA,3,10\nA Total,5,20\nB,1,10\nB,6,10\nB Total,7,20\nGrand Total,12,40\n"
    reading = read("arm,k,n\n" + rows, trials="n", by="arm")
    assert (reading.y.tolist(), reading.outcomes.groups) == ([2, 3, 1, 6], ("A", "B"))


def test_missing_cells_codes_and_empty_rows_are_skipped_with_their_lines():
    reading = read("k,t\n1,0.5\nNA,2\n-999,2\n0,0\n3,\n2,4\n", "rate", exposure="t")
    assert (reading.y.tolist(), reading.sd.tolist(), reading.skipped) == ([1, 2], [0.5, 4], 4)
    assert all(f"line {line}." in " ".join(reading.notes) for line in (3, 4, 5, 6))
    assert read("0\n9\n1\n", missing="9").y.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("table", "y"),
    [
        ("mass\n1,5\n2,25\n", [1.5, 2.25]),
        ("mass\n1 234\n2 345\n", [1234, 2345]),
        ("mass\nkg\n1.5\n-2.5\n-999\n", [1.5, -2.5]),
        ("Mass of 10 eggs, 2021\n\nmass\n3\n4\n5\nmean 4\n", [3, 4, 5]),
        ("# mass\n7\n", [7]),
        ("id,mass\n1,2.5\n2,3.5\n", [2.5, 3.5]),
        ("year,mass\n1990,2\n1995,3\n", [2, 3]),
        ("name mass\nAnn 2\nBob 3\n", [2, 3]),
    ],
)
def test_a_mean_takes_any_numbers(table, y):
    reading = read(table, "mean")
    assert (reading.y_name, reading.y.tolist()) == ("mass", y)


@pytest.mark.parametrize(
    ("table", "quantity", "options", "message"),
    [
        ("k,n\n1,2\n7,5\n", "proportion", {"trials": "n"}, "Line 3: .*7 in 'k'.*5 in 'n'"),
        ("k,n\n1,0\n", "proportion", {"trials": "n"}, "Line 2: .*more successes"),
        ("k,n\n-1,5\n", "proportion", {"trials": "n"}, "Line 2: -1 in 'k' .*below 0"),
        ("k,n\n0,-5\n", "proportion", {"trials": "n"}, "Line 2: -5 in 'n' .*below 0"),
        ("k,n\n1,2.5\n", "proportion", {"trials": "n"}, "Line 2: 2.5 in 'n' .*whole"),
        ("k,n\n1,2e12\n", "proportion", {"trials": "n"}, "Line 2: .*limit"),
        ("1\n0\n2\n3\n", "proportion", {}, "Line 3: 2 .*--trials.* 2 rows"),
        ("yes\nno\nmaybe\n", "proportion", {}, "Line 3: 'maybe' .*third word"),
        ("r\ntrue\ntrue\n", "proportion", {"success": "yes"}, "Line 2: 'true' .*would count as a failure"),
        ("a\nb\na\n", "proportion", {"success": "c"}, "both differ from the success"),
        ("k\n1\n0.5\n", "rate", {}, "Line 3: 0.5 in 'k' .*whole"),
        ("k,t\n1,-1\n", "rate", {"exposure": "t"}, "Line 2: -1 in 't' .*below 0"),
        ("k,t\n2,0\n", "rate", {"exposure": "t"}, "Line 2: .*no exposure"),
        ("k,t\n2,3\n", "rate", {"exposure": "t", "y": "t"}, "cannot be both"),
        ("d,v\n2021-01-01,3\n", "mean", {"y": "d"}, "holds dates"),
        ("toss\n", "proportion", {}, "no data rows"),
        ("g,v\n" + "".join(f"g{n},1\n" for n in range(99)), "mean", {"by": "g"}, f"Line 14: .*limit of {MAX_GROUPS}"),
    ],
)
def test_impossible_data_is_refused_with_its_line(table, quantity, options, message):
    with pytest.raises(TableError, match=message):
        read(table, quantity, **options)


@pytest.mark.parametrize(
    ("quantity", "option"),
    [
        ("mean", "x"),
        ("rate", "sd"),
        ("rate", "trials"),
        (None, "trials"),
        ("mean", "exposure"),
        ("rate", "success"),
        (None, "by"),
    ],
)
def test_options_that_do_not_go_together_are_refused(quantity, option):
    with pytest.raises(TableError, match=f"--{option} (does not go|goes only) with"):
        read("a,b\n1,2\n", quantity, **{option: "a"})


def test_a_followed_file_gains_its_second_word_and_new_groups(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("arm,result\nA,no\n")
    follower = Follower(path, ReadOptions(quantity="proportion", by="arm"))
    assert follower.start().outcomes == Outcomes("proportion", None, None, "no", ("A",))
    with path.open("a", buffering=1) as stream:
        stream.write("B,Yes\nA,NO\n")
        reading = follower.poll()
        assert (reading.x.tolist(), reading.y.tolist()) == ([1, 0], [1, 0])
        assert reading.outcomes == Outcomes("proportion", None, "Yes", "no", ("A", "B"))
        stream.write("\n")
        assert follower.poll() is None
        stream.write("A,edge\n")
        with pytest.raises(TableError, match="Line 6: 'edge'"):
            follower.poll()


@pytest.mark.parametrize(
    ("table", "quantity"),
    [
        ("toss\nW\nL\nW\n", "proportion"),
        ("n,toss\n1,H\n2,T\n", "proportion"),
        ("0\n1\n", "proportion"),
        ("3\n0\n2\n", "rate"),
        ("name,mass\nAnn,3.5\nBob,4\n", "mean"),
        ("sex,mass\nf,3.5\nm,4\nf,5\n", "mean"),
        ("x,y\n1,2\n2,3\n", None),
        ("x,y\n1,5,2,5\n2,5,3,5\n", None),
        ("Dear reader,\nthis is\nno table\nat all\n", None),
    ],
)
def test_a_table_with_one_usable_column_suggests_a_quantity(table, quantity):
    assert preview_table(table.encode()).suggestion == quantity


@pytest.mark.parametrize("words", [("0", "1"), ("no", "yes")])
def test_newest_first_is_seen_when_the_first_lines_share_a_date(words):
    rows = (f"2026-03-{day:02},{words[row % 2]}" for day in range(28, 8, -1) for row in range(400))
    assert read("\n".join(["date,ok", *rows]), y="ok").newest_first
