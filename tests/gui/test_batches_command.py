"""Updating a saved belief from the command line, as a scheduled job would."""

import csv
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.scene.views import scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.storage import load_study, save_study
from bayescope_cli.inputs import study_of
from bayescope_cli.main import main, parse

BEGINNING = datetime(2026, 3, 27, tzinfo=UTC)
SUMMER_TIME = datetime(2026, 3, 29, 1, tzinfo=UTC)
LEVELS = (np.arange(120) + np.random.default_rng(0).normal(0, 0.1, 120)).round(3)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_utc(moment):
    return f"{moment:%Y-%m-%d %H:%M}"


def in_berlin(moment):
    return moment.astimezone(timezone(timedelta(hours=1 if moment < SUMMER_TIME else 2))).isoformat()


def write(name, hours, stamp=in_utc, shift=0.0):
    lines = [f"{stamp(BEGINNING + timedelta(hours=int(hour)))},{LEVELS[hour] + shift}\n" for hour in hours]
    Path(name).write_text("when,level\n" + "".join(lines))


@pytest.fixture
def fit(capsys):
    def run(line, *more, status=0):
        assert main(["fit", *line.split(), *more, "--json"]) == status
        printed = capsys.readouterr()
        run.told = printed.err
        return json.loads(printed.out) if printed.out else None

    return run


def means(result):
    return [prediction["mean"] for prediction in result["predictions"]]


@pytest.mark.parametrize("direction", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("first_hour", [0, 40, 79])
def test_120_distinct_rows_are_120_points(fit, direction, first_hour):
    write("monday.csv", range(80)[::direction])
    write("tuesday.csv", range(first_hour, 120)[::direction])
    write("all.csv", range(120))
    model = "--prior-precision 0 --forgetting 0.95 --at 2026-04-02"
    fit(f"monday.csv {model} --save b.json")
    result = fit(f"tuesday.csv {model} --from b.json --save b.json")
    assert result["n"] == 120
    assert "already absorbed, and adds 40 more" in fit.told
    assert_allclose(means(result), means(fit(f"all.csv {model}")), rtol=1e-9)
    assert fit("tuesday.csv --from b.json")["n"] == 120


def test_a_file_sorted_anew_is_refused_with_the_reason(fit):
    write("monday.csv", range(80))
    write("sorted.csv", np.random.default_rng(0).permutation(120))
    fit("monday.csv --save b.json")
    fit("sorted.csv --from b.json", status=2)
    assert "sorted anew" in fit.told


@pytest.mark.parametrize(
    "hours",
    [range(96)[::-1], [24 * day + hour for day in (3, 2, 1, 0) for hour in range(24)], [*range(96)[:0:-1][1:], 95, 0]],
    ids=["reversed", "days reversed", "one stray"],
)
def test_forgetting_fades_the_oldest_rows_of_a_file_that_runs_newest_first(fit, hours):
    write("up.csv", range(96))
    write("down.csv", hours)
    expected = fit("up.csv --basis poly:0 --forgetting 0.8")["weights"]
    assert fit("down.csv --basis poly:0 --forgetting 0.8")["weights"] == expected
    assert "taken oldest first" in fit.told


@pytest.mark.parametrize(("name", "level"), [("Year", 2020), ("temperature", 2001)])
def test_numbers_that_fall_are_turned_over_only_if_they_are_named_as_a_time(fit, name, level):
    Path("down.csv").write_text(f"{name},v\n" + "".join(f"{value},{value}\n" for value in range(2020, 2000, -1)))
    result = fit("down.csv --basis poly:0 --forgetting 0.01 --prior-precision 0 --noise-precision 1")
    assert result["weights"][0]["mean"] == pytest.approx(level, abs=0.02)


@pytest.mark.parametrize(
    ("typed", "shown", "hour"),
    [
        ("2026-03-29 12:00", "2026-03-29 12:00:00+02:00", 58),
        ("2026-03-28 12:00", "2026-03-28 12:00:00+01:00", 35),
        ("2026-03-29 01:59", "2026-03-29 01:59:00+01:00", 49),
        ("2026-03-29 03:00", "2026-03-29 03:00:00+02:00", 49),
        ("2026-03-29T12:00Z", "2026-03-29 14:00:00+02:00", 60),
        ("2026-04-02", "2026-04-02 00:00:00+02:00", 142),
    ],
)
def test_times_are_typed_and_shown_in_the_zone_of_the_data(fit, typed, shown, hour):
    write("winter.csv", range(40), in_berlin)
    write("all.csv", range(120), in_berlin)
    fit("winter.csv --save b.json")
    fit("all.csv --from b.json --save b.json")
    for source in ("all.csv", "b.json"):
        (prediction,) = fit(source, "--at", typed)["predictions"]
        assert (prediction["x"], prediction["mean"]) == (shown, pytest.approx(hour, abs=0.1))


def test_a_batch_without_a_zone_is_read_in_that_of_the_earlier_data(fit):
    write("first.csv", range(60), in_berlin)
    write("second.csv", range(60, 120), lambda moment: in_berlin(moment)[:-6])
    fit("first.csv --save b.json")
    assert fit("second.csv --from b.json")["noise_sd"]["mean"] < 0.12
    assert "names no time zone" in fit.told


def test_axes_and_exported_points_show_the_zone_of_the_data():
    write("all.csv", range(120), in_berlin)
    assert main(["export", "all.csv", "--table", "points", "-o", "points.csv"]) == 0
    given, exported = (list(csv.reader(Path(name).read_text().splitlines())) for name in ("all.csv", "points.csv"))
    assert exported == given
    save_study(study_of(parse(["all.csv"])[1], lambda _: None, print), "a.bayescope")
    (panel,) = scene(Fit(load_study("a.bayescope")), ["prediction"])
    ticks = {text: x for x, text in panel.x.ticks}
    assert ticks["30 Mar"] * 86400 == pytest.approx(datetime(2026, 3, 29, 22, tzinfo=UTC).timestamp(), abs=0.01)
    assert panel.x.label == "when (UTC+01:00 or +02:00)"


def test_json_names_the_columns_and_gives_the_p_of_a_batch(fit):
    write("monday.csv", range(80))
    write("tuesday.csv", range(80, 120))
    first = fit("monday.csv --save b.json")
    assert (first["columns"], first["batch_p"]) == (["when", "level"], None)
    assert 0.05 < fit("tuesday.csv --from b.json --reject-below 0.001 --save b.json")["batch_p"] <= 1
    assert bs.Belief.load("b.json").count == 120
    Path("sd.csv").write_text("a,b,c\n1,2,1\n2,4,1\n")
    assert fit("sd.csv --sd c")["columns"] == ["a", "b", "c"]


def test_a_rejected_batch_saves_nothing(fit):
    write("monday.csv", range(80))
    write("faulty.csv", range(80, 120), shift=5.0)
    fit("monday.csv --save b.json")
    good = Path("b.json").read_bytes()
    assert fit("faulty.csv --from b.json --save b.json --reject-below 0.001", status=3)["batch_p"] < 1e-6
    assert (Path("b.json").read_bytes(), Path("b.previous.json").exists()) == (good, False)


def test_one_wild_row_anywhere_in_a_large_batch_rejects_it(fit):
    x, noise = np.random.default_rng(0).standard_normal((2, 20_000))
    noise[10_002] = 500
    np.savetxt("first.csv", np.column_stack([x, x + noise])[:10_000], delimiter=",")
    np.savetxt("second.csv", np.column_stack([x, x + noise])[10_000:], delimiter=",")
    fit("first.csv --save b.json")
    fit("second.csv --from b.json --reject-below 0.001", status=3)


@pytest.mark.parametrize("options", ["--reject-below 0.1", "--from b.json --reject-below 5"])
def test_a_threshold_that_cannot_apply_is_refused(fit, options):
    write("monday.csv", range(80))
    fit("monday.csv --save b.json")
    fit(f"monday.csv {options}", status=2)
    assert "--reject-below" in fit.told


def test_the_belief_before_is_kept_even_if_the_command_runs_twice(fit):
    write("monday.csv", range(80))
    write("faulty.csv", range(80, 120), shift=5.0)
    good = fit("monday.csv --save b.json")
    for _ in range(2):
        assert fit("faulty.csv --from b.json --save b.json")["n"] == 120
        assert fit("b.previous.json") == good


def test_the_belief_before_never_takes_the_place_of_another_file(fit):
    write("monday.csv", range(80))
    fit("monday.csv --save b.json")
    Path("b.previous.json").write_text("[1, 2]")
    fit("monday.csv --basis poly:2 --save b.json", status=2)
    assert (Path("b.previous.json").read_text(), bs.Belief.load("b.json").basis.size) == ("[1, 2]", 2)


def test_a_belief_is_known_by_its_content_whatever_its_name(fit, start):
    write("monday.csv", range(80))
    saved = fit("monday.csv --save", "alpha 0.5")
    assert fit("", "alpha 0.5") == saved
    user = start()
    user.window.importer.open(Path("alpha 0.5"))
    user.settle()
    assert user.study.start.count == 80


def command(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "bayescope_cli", *arguments], text=True, **options)


def test_two_updates_at_once_both_end_up_in_the_belief(fit):
    for name, start in (("a.csv", 0), ("b.csv", 40), ("c.csv", 80)):
        write(name, range(start, start + 40))
    fit("a.csv --save b.json")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with command("fit", "-", "--from", "b.json", "--save", "b.json", **pipes) as slow:
        # More than a pipe holds, so once it is written the process has read the belief and is reading its table.
        slow.stdin.write(Path("b.csv").read_text() + "\n" * 2**21)
        slow.stdin.flush()
        with command("fit", "c.csv", "--from", "b.json", "--save", "b.json", **pipes) as quick:
            first_words = quick.stderr.readline()
            slow.communicate()
            quick.communicate()
    assert (slow.returncode, quick.returncode, bs.Belief.load("b.json").count) == (0, 0, 120)
    assert "Waiting for another process" in first_words


def test_a_reader_that_stops_early_is_no_error():
    write("a.csv", range(40))
    reading, writing = os.pipe()
    os.close(reading)
    with command("fit", "a.csv", "--save", "b.json", stdout=writing, stderr=subprocess.PIPE) as process:
        os.close(writing)
        assert "pipe" not in process.stderr.read().lower()
    assert (process.returncode, bs.Belief.load("b.json").count) == (0, 40)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in names")
def test_a_file_whose_name_is_not_utf_8_can_be_saved_from(fit):
    name = os.fsdecode(b"caf\xe9.csv")
    write(name, range(40))
    fit("--save b.json", name)
    assert bs.Belief.load("b.json").record.batches[0].name == "caf�.csv"


def test_model_options_leave_a_saved_studys_captions():
    save_study(load_lesson("line"), "lesson.bayescope")
    study = study_of(parse(["lesson.bayescope", "--basis", "poly:2"])[1], lambda _: None, print)
    assert (study.model.basis, study.captions) == ("poly:2", load_lesson("line").captions)
