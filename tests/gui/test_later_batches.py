"""How a later table is matched to the earlier data: its columns, its groups and the day of its times."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope_cli.main import main
from tests.gui.user import wait_until


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fit(capsys):
    def run(line, status=0):
        assert main(["fit", *line.split(), "--json"]) == status
        printed = capsys.readouterr()
        run.told = printed.err
        return json.loads(printed.out) if printed.out else None

    return run


def write(name, header, rows):
    Path(name).write_text("".join(f"{line}\n" for line in (header, *rows)))


def numbers(name, header, xs, more=""):
    write(name, header, (f"{x},{x * x % 7 + x / 7}{more}" for x in xs))


def hourly(name, hours, seconds="00"):
    write(name, "time,level", (f"{hour % 24:02}:00:{seconds},{hour / 2 + hour * hour % 7 / 10}" for hour in hours))


def means(result):
    return [weight["mean"] for weight in result["weights"]]


def covered_hours():
    return [round(seconds / 3600, 2) for seconds in bs.Belief.load("a.json").record.covered]


def add_batch(user, path):
    user.press("Ctrl+B")
    user.pick_file(Path(path).resolve())
    user.accept_preview()


def export_points(line, capsys):
    assert main(["export", *line.split(), "--table", "points", "-o", "p.csv"]) == 0
    capsys.readouterr()


def test_the_sd_column_is_looked_up_by_name(fit):
    numbers("a.csv", "t,v,err,other", range(6), ",0.5,9")
    numbers("b.csv", "t,v,other,ERR", range(6, 12), ",9,0.5")
    numbers("c.csv", "t,v,other", range(6, 12), ",0.5")
    numbers("all.csv", "t,v,err", range(12), ",0.5")
    whole = means(fit("all.csv --sd err --prior-precision 0"))
    fit("a.csv --sd err --prior-precision 0 --save a.json")
    assert_allclose(means(fit("b.csv --from a.json")), whole)
    assert_allclose(means(fit("c.csv --from a.json --sd other")), whole)
    fit("b.csv --from a.json --sd other", status=2)
    assert "“err” as sd, and so has b.csv, but “other” was chosen" in fit.told
    fit("c.csv --from a.json", status=2)
    assert "name its stand-in with --sd" in fit.told


def test_the_window_finds_the_sd_column_and_names_a_stand_in(start):
    numbers("a.csv", "x,y,err", range(6), ",0.5")
    numbers("b.csv", "x,humidity,other,err", range(6, 12), ",9,0.25")
    user = start("a.csv", "--sd", "err")
    add_batch(user, "b.csv")
    assert user.study.points.table()[2].tolist() == [0.5] * 6 + [0.25] * 6
    assert "“humidity” stands in for the earlier “y”" in user.message


@pytest.mark.parametrize(("header", "option"), [("x,humidity", "--y"), ("t,y", "--x"), ("t,humidity", "--x")])
def test_columns_that_are_really_named_x_and_y_need_their_stand_ins_named(fit, header, option):
    numbers("a.csv", "x,y", range(6))
    numbers("b.csv", header, range(6, 12))
    fit("a.csv --save a.json")
    fit("b.csv --from a.json", status=2)
    assert f"name its stand-in with {option}" in fit.told
    assert fit("b.csv --from a.json --x 1 --y 2")["n"] == 12


@pytest.mark.parametrize(
    "belief",
    [
        lambda: bs.fit([0.0, 1.0, 2.0], [1.0, 3.0, 2.0]),
        lambda: bs.fit([0.0, 1.0, 2.0], [1.0, 3.0, 2.0]).update(3.0, 1.0),
        lambda: bs.Belief(bs.Polynomial(1), 1.0, noise_precision=1.0),
    ],
)
def test_a_belief_from_arrays_takes_any_table_day_after_day(fit, belief):
    start = belief()
    start.save("a.json")
    for day in (1, 2):
        numbers("b.csv", "x,humidity", range(6 * day, 6 * day + 6))
        assert fit("b.csv --from a.json --save a.json")["n"] == start.count + 6 * day


@pytest.mark.parametrize("options", ["--x @t --x=-g --y +v --sd =e", "--quantity mean --by=-g --y +v"])
def test_exported_names_that_look_like_formulas_are_read_back(fit, capsys, options):
    write("a.csv", "@t,+v,=e,-g", (f"{x},{x * x % 7 + x / 7},0.5,{'+-'[x % 2]}ve" for x in range(24)))
    first = fit(f"a.csv {options} --save a.json")
    export_points(f"a.csv {options}", capsys)
    assert "'-ve" in Path("p.csv").read_text()
    assert fit(f"p.csv {options}") == first
    again = fit("p.csv --from a.json")
    assert (again["n"], again["weights"]) == (24, first["weights"])


def test_a_belief_keeps_its_baseline_for_points_that_were_exported_oldest_first(fit, capsys):
    write("a.csv", "day,v,g", (f"{x},{x * x % 7 + x / 7},{'ba'[x % 2]}" for x in reversed(range(12))))
    first = fit("a.csv --x day --x g --y v --save a.json")
    export_points("a.csv --x day --x g --y v", capsys)
    again = fit("p.csv --from a.json")
    assert (again["n"], again["weights"]) == (12, first["weights"])


def test_a_batch_of_yes_and_no_is_judged_in_a_sentence(fit):
    write("a.csv", "t,ok", (f"{x},{x * x % 5 // 4}" for x in range(20)))
    write("b.csv", "t,ok", (f"{x},{x * x % 5 // 4}" for x in range(21, 34)))
    fit("a.csv --save a.json")
    fit("b.csv --from a.json")
    assert "b.csv is consistent (p = " in fit.told


@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("seconds", ["00", "07.31"])
@pytest.mark.parametrize(
    "batches",
    [
        [(14, 24), (24, 38)],
        [(14, 30), (24, 38)],
        [(14, 30), (30, 38), (38, 62), (62, 63), (50, 110), (80, 130)],
        [(14, 24), (24, 48), (48, 72), (72, 96), (24, 48), (14, 24), (72, 96)],
    ],
    ids=["split at midnight", "a window", "several days", "old files again"],
)
def test_a_chain_of_times_alone_gives_the_fit_of_one_file(fit, batches, seconds, order):
    start = "--prior-precision 0"
    for ends in batches:
        hourly("b.csv", range(*ends)[::order], seconds)
        chained = fit(f"b.csv {start} --save a.json")
        start = "--from a.json"
    hourly("all.csv", range(14, max(stop for _, stop in batches)), seconds)
    whole = fit("all.csv --prior-precision 0")
    assert chained["n"] == whole["n"]
    assert_allclose(means(chained), means(whole))


@pytest.mark.parametrize(
    ("earlier", "later", "among", "following"),
    [
        ((0, 24), (24, 48), [0, 23], [0, 47]),
        ((9, 18), (33, 42), [9, 17], [9, 41]),
        ((14, 18), (30, 34), [6, 17], [14, 33]),
        ((22, 28), (49, 51), [22, 27], [22, 50]),
    ],
)
def test_times_that_may_be_the_same_hours_are_so_with_a_note(fit, earlier, later, among, following):
    hourly("a.csv", range(*earlier))
    hourly("b.csv", range(*later))
    fit("a.csv --save first.json")
    for option, covered in (("", among), ("--no-count-on", among), ("--count-on", following)):
        fit(f"b.csv --from first.json --save a.json {option}")
        assert covered_hours() == covered
        assert ("give --count-on" in fit.told) == (not option)


def test_after_a_pause_in_a_record_of_several_days_the_user_must_say(fit):
    hourly("a.csv", range(60))
    hourly("b.csv", range(66, 70))
    fit("a.csv --save a.json")
    fit("b.csv --from a.json", status=2)
    assert "Give --count-on" in fit.told
    for _ in range(2):
        assert fit("b.csv --from a.json --count-on --save a.json")["n"] == 64
    assert covered_hours() == [0, 69]


def test_a_reading_that_equals_that_of_the_day_before_is_new(fit):
    hourly("b.csv", range(20, 23))
    fit("b.csv --save a.json")
    for hour in (*range(23, 50), 49):
        write("b.csv", "time,level", [f"{hour % 24}:00:00,20.5"])
        result = fit("b.csv --from a.json --save a.json")
    assert (result["n"], covered_hours()) == (30, [20, 49])


def test_an_empty_proportion_takes_any_table_day_after_day(fit):
    bs.Proportion().save("a.json")
    for tosses in ("101", "0010"):
        write("b.csv", "toss", tosses)
        result = fit("b.csv --from a.json --save a.json")
    assert result["n"] == 7


def test_later_hours_and_durations_stay_as_written(fit):
    hourly("a.csv", range(8, 12))
    hourly("b.csv", range(15, 24))
    write("c.csv", "time,level", ["0:00:00,1", "18:00:00,3", "36:00:00,2"])
    fit("a.csv --save a.json")
    for name in ("b.csv", "c.csv"):
        fit(f"{name} --from a.json --save a.json")
        assert "count-on" not in fit.told
    assert covered_hours() == [0, 36]


def test_minutes_are_counted_on_past_the_hour(fit):
    write("a.csv", "t (mm:ss),level", ["57:00,1", "58:00,3", "59:00,2"])
    write("b.csv", "t (mm:ss),level", ["00:00,4", "01:00,6", "03:00,5"])
    fit("a.csv --save a.json")
    fit("b.csv --from a.json --save a.json")
    assert covered_hours() == [0.95, 1.05]


def test_the_window_counts_on_past_midnight_and_follows_that_file(start):
    hourly("a.csv", range(14, 30))
    hourly("b.csv", range(24, 38))
    user = start("a.csv")
    add_batch(user, "b.csv")
    assert "counted on from the earlier data, by 1 day" in user.message
    user.push("Follow the file as it grows")
    with Path("b.csv").open("a") as stream:
        stream.write("14:00:00,19\n")
    wait_until(lambda: user.study.points.count == 25)
    assert_allclose(user.study.points.table()[0], 3600 * np.arange(14, 39))


@pytest.mark.parametrize(("answer", "first_hour"), [("They follow", 33), ("They are among them", 9)])
def test_the_window_asks_about_the_same_hours(start, answer, first_hour):
    hourly("a.csv", range(9, 12))
    hourly("b.csv", range(33, 36))
    user = start("a.csv")
    add_batch(user, "b.csv")
    assert "times but no dates" in user.question
    user.answer(answer)
    wait_until(lambda: user.study.points.count == 6)
    assert user.study.points.table()[0, 3] == 3600 * first_hour
