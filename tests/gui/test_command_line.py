import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope_cli.main import main
from tests.core import direct

X, Y = direct.points(0, 60)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("all.csv", 0, 60)
    write("first.csv", 0, 40)


def write(name, start, stop, header="t,v,s"):
    np.savetxt(name, np.column_stack([X, Y, 0.3 + X**2])[start:stop], delimiter=",", header=header, comments="")


@pytest.fixture
def fit(capsys):
    def run(line):
        assert main(["fit", *line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(line):
        assert main(line.split()) == 2
        printed = capsys.readouterr()
        assert not printed.out
        return printed.err

    return run


def process(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False, **options)


def test_json_has_the_documented_fields_and_the_defaults_of_python(fit):
    result = fit("all.csv --at 0.5 --at -1e0")
    belief = bs.fit(X, Y)
    assert list(result) == [
        *("n", "skipped", "edits", "weights", "covariance", "family", "noise_sd", "noise_scale", "log_evidence"),
        *("predictions", "above", "groups", "inverse", "crossings", "checks"),
        *("r_squared", "chi_squared", "degrees_of_freedom", "origin", "per", "gp", "columns", "batch_p"),
    ]
    assert (
        list(result["weights"][0])
        == ["name", *result["noise_sd"]]
        == ["name", "mean", "sd", "q025", "q50", "q975", "mode"]
    )
    assert_allclose(result["covariance"], belief.covariance)
    prediction = belief.predict(-1.0)
    assert result["predictions"][1] == pytest.approx(
        {
            "x": -1,
            "mean": prediction.mean,
            "function_sd": prediction.function_sd,
            "sd": prediction.sd,
            **dict(zip(("function_lower", "function_upper"), prediction.function_interval(), strict=True)),
            "median": prediction.median,
            "lower": prediction.interval(0.95)[0],
            "upper": prediction.interval(0.95)[1],
        }
    )


def test_the_table_is_printed_for_people(capsys):
    assert main(["fit", "all.csv", "--basis", "poly:2"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "v against t: 60 points"
    assert lines[5].split()[:3] == ["quadratic", "term", f"{bs.fit(X, Y, 'poly:2').mean[2]:.6g}"]


def write_dated(name, start, stop):
    days = np.datetime64("2024-03-01") + np.arange(60)
    rows = [f"{day},{y}" for day, y in zip(days, Y, strict=True)]
    Path(name).write_text("\n".join(["date,level (m)", *rows[start:stop]]), encoding="utf-8")


def means(result):
    return [weight["mean"] for weight in result["weights"]]


def test_a_prior_as_mean_and_sd_is_about_the_origin(fit):
    result = fit("all.csv --origin 0.5 --prior-mean 1,-2 --prior-sd 0.5,flat --noise-sd 0.25")
    prior = bs.Belief(bs.Polynomial(1), [4, 0], [1, -2], noise_precision=16)
    assert_allclose(means(result), prior.update(X - 0.5, Y).mean)
    assert (result["origin"], result["per"]) == (0.5, None)


def test_the_known_answer_for_a_stated_prior_agrees(reference, capsys):
    answers = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in answers if each["group"] == "priors")
    assert main(["fit", str(reference / "models" / case["file"]), "--json", *case["arguments"]]) == 0
    for ours, theirs in zip(json.loads(capsys.readouterr().out)["weights"], case["answer"]["weights"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.001 * theirs["sd"])


def test_numbers_are_about_zero_however_far_from_it(fit):
    np.savetxt("far.csv", np.column_stack([X + 1900, Y]), delimiter=",", header="t,v", comments="")
    assert fit("far.csv")["origin"] == 0
    assert fit("far.csv --basis rbf:3")["origin"] is None


def test_an_export_takes_an_origin():
    np.savetxt("far.csv", np.column_stack([X + 1900, Y]), delimiter=",", header="t,v", comments="")
    assert main(["export", "far.csv", "--origin", "1900", "-o", "b.md"]) == 0
    assert "| level at 1900 |" in Path("b.md").read_text(encoding="utf-8")


def test_dates_are_about_the_earliest_and_a_belief_keeps_that_origin(fit, refusal):
    write_dated("late.csv", 30, 60)
    write_dated("early.csv", 0, 30)
    assert fit("late.csv --prior-sd flat --per year --save b.json")["origin"] == "2024-03-31"
    result = fit("early.csv --from b.json --origin 2024-03-31 --per year --prior-sd flat --basis poly:1")
    assert (result["origin"], result["per"], result["weights"][1]["name"]) == ("2024-03-31", "year", "per year")
    assert_allclose(means(result), np.polyfit((np.arange(60) - 30) / 365.2425, Y, 1)[::-1])
    assert "its origin is 2024-03-31" in refusal("fit early.csv --from b.json --origin 2024-03-01")
    assert "its slope is per year" in refusal("fit early.csv --from b.json --per day")


def test_origin_0_gives_dates_the_weights_about_1970(fit):
    write_dated("dated.csv", 0, 60)
    result = fit("dated.csv --origin 0 --prior-sd flat")
    assert result["origin"] == "1970-01-01"
    assert_allclose(means(result), np.polyfit(19783 + np.arange(60), Y, 1)[::-1])


def test_the_table_names_its_rows_in_words(capsys):
    write_dated("dated.csv", 0, 60)
    assert main(["fit", "dated.csv"]) == 0
    names = [line.split("  ")[0] for line in capsys.readouterr().out.splitlines()[3:6]]
    assert names == ["level at 2024-03-01", "slope, m per day", "noise sd"]


def test_model_options_are_in_the_files_own_units(fit):
    result = fit("all.csv --prior-precision 0,3 --prior-mean -1,2 --noise-precision 5 --forgetting 0.9")
    belief = bs.Belief(bs.Polynomial(1), [0, 3], [-1, 2], noise_precision=5, forgetting=0.9).update(X, Y)
    assert_allclose([weight["mean"] for weight in result["weights"]], belief.mean)
    assert (result["log_evidence"], result["noise_sd"]["mean"]) == (None, pytest.approx(5**-0.5))


def test_a_column_of_sds_gives_the_band_of_the_function_alone(fit):
    result = fit("all.csv --sd s --at 0")
    assert_allclose(result["covariance"], bs.fit(X, Y, sd=0.3 + X**2).covariance)
    assert (result["noise_sd"], result["predictions"][0]["sd"]) == (None, None)


def test_a_growing_log_is_never_counted_twice_unless_asked(fit):
    model = "--prior-precision 0,0.001 --noise-prior gamma:1,5e-5"
    fit(f"first.csv {model} --save b.json")
    for _ in range(2):
        resumed = fit(f"all.csv {model} --from b.json --save b.json")
        assert resumed["n"] == 60
        assert_allclose(resumed["covariance"], fit(f"all.csv {model}")["covariance"], rtol=1e-10)
    assert fit("all.csv --from b.json --again")["n"] == 120


def test_a_belief_finds_its_columns_by_name(fit):
    fit("first.csv --save b.json")
    np.savetxt("swapped.csv", np.column_stack([Y, X])[40:], delimiter=",", header="V,T", comments="")
    assert_allclose(
        fit("swapped.csv --from b.json")["covariance"], bs.fit(X[:40], Y[:40]).update(X[40:], Y[40:]).covariance
    )


def test_a_belief_saved_in_python_goes_on_from_the_command_line(fit):
    belief = bs.Belief(bs.Gaussian([0, 1], 1), 2, noise_precision=9).update(0.0, 1.0)
    belief.save("b.json")
    assert_allclose(fit("all.csv --from b.json")["covariance"], belief.update(X, Y).covariance)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("all.csv --basis poly:2", "its basis is poly:1"),
        ("all.csv --prior-precision 1", "another prior"),
        ("all.csv --noise-precision 1", "its noise is learned"),
        ("all.csv --forgetting 0.5", "its forgetting is 1"),
        ("all.csv --sd s", "cannot have an sd"),
        ("all.csv --y s", "“s” was chosen"),
        ("renamed.csv", "name its stand-in"),
        ("short.csv", "count twice"),
    ],
)
def test_what_contradicts_a_belief_is_refused_and_the_belief_kept(fit, refusal, tmp_path, options, cause):
    fit("first.csv --save b.json")
    write("renamed.csv", 40, 60, "a,b,c")
    write("short.csv", 0, 30)
    before = (tmp_path / "b.json").read_bytes()
    assert cause in refusal(f"fit {options} --from b.json --save b.json")
    assert (tmp_path / "b.json").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit missing.csv", "missing.csv"),
        ("fit .", "directory"),
        ("fit all.csv --y nope", "nope"),
        ("fit all.csv --basis poly:500", "limit is 200"),
        ("fit all.csv --at soon", "soon"),
        ("fit all.csv --noise-precision -1", "positive"),
        ("fit all.csv --noise-prior gamma:1", "gamma:SHAPE,RATE"),
        ("fit all.csv --from all.csv", "not a Bayescope belief"),
        ("fit all.csv --save first.csv", "will not replace"),
        ("fit all.csv --save nowhere/b.json", "nowhere/b.json"),
        ("export --lesson nope -o a.png", "choose from coin"),
        ("export -o a.png", "name a file"),
        ("export all.csv --above 3 -o a.csv", "goes with --quantity"),
        ("missing.csv", "missing.csv"),
        ("--lesson line --follow", "--follow goes with a table"),
        ("all.csv --from b.json --follow", "--follow goes with a table"),
    ],
)
def test_bad_input_ends_with_status_2_and_its_cause(refusal, line, cause):
    assert cause in refusal(line)


def test_options_for_a_table_are_not_dropped_in_silence_beside_a_lesson(capsys):
    options = ["--log-y", "--header-row", "0", "--date-order", "dmy"]
    assert main(["export", "--lesson", "line", *options, "-o", "a.csv"]) == 0
    assert capsys.readouterr().err == "No table is read, so there is no use for --header-row or --log-y.\n"


def test_dates_give_a_slope_per_year_and_take_dates_to_predict_at(fit, tmp_path):
    (tmp_path / "d.csv").write_text(
        "day,v\n" + "".join(f"{2000 + i}-01-01,{3 * i + (-1) ** i / 100}\n" for i in range(20))
    )
    result = fit("d.csv --at 2030-01-01")
    assert (result["weights"][1]["name"], result["weights"][1]["mean"]) == ("per year", pytest.approx(3, abs=0.01))
    assert (result["predictions"][0]["x"], result["predictions"][0]["mean"]) == (
        "2030-01-01",
        pytest.approx(90, abs=0.05),
    )


def test_every_real_file_gives_its_rows_and_line(reference, capsys):
    for entry in json.loads((reference / "real/index.json").read_text()):
        at = [word for x in entry["at"] for word in ("--at", x)]
        assert (
            main(["fit", str(reference / "real" / entry["file"]), "--x", entry["x"], "--y", entry["y"], *at, "--json"])
            == 0
        )
        result = json.loads(capsys.readouterr().out)
        assert result["n"] == entry["rows"]
        for prediction, value in zip(result["predictions"], entry["line"], strict=True):
            assert prediction["mean"] == pytest.approx(value, abs=0.1 * prediction["function_sd"])


LATE = {
    "scipy",
    "bayescope.inference.quantity.engine",
    "bayescope.models.new_groups",
    "bayescope.models.one_call",
    "bayescope.models.process_evidence",
    "bayescope.models.questions.curve",
    "bayescope.study.overlap",
}
"""What neither the window on a lesson nor a plain fit needs."""
LATE_IN_THE_WINDOW = {
    "matplotlib",
    "pandas",
    "bayescope.data.tables.reader",
    "bayescope.inference.weighted.engine",
    "bayescope.models.check_wording",
    "bayescope.scene.history",
    "bayescope.study.fresh",
    "bayescope.study.sources",
}


def test_a_belief_learns_without_the_models_and_the_files():
    script = (
        "import sys, bayescope as bs\n"
        "bs.Belief(bs.Polynomial(1), 2.0, noise_precision=25.0).update(1, 2).predict(1).sd\n"
        f"print({ {*LATE, *LATE_IN_THE_WINDOW, 'bayescope.models.model', 'bayescope.formats'} } & set(sys.modules))"
    )
    assert process("-c", script).stdout == "set()\n"


def test_fit_reads_standard_input_without_qt_or_matplotlib():
    script = (
        "import sys; from bayescope_cli.main import main; main(['fit', '-'])\n"
        f"print({ {'PySide6', 'matplotlib', 'bayescope.data.generator', *LATE} } & set(sys.modules))"
    )
    printed = process("-c", script, input="1 2\n2 4\n3 7\n4 8\n").stdout
    assert ("4 points" in printed, printed.splitlines()[-1]) == (True, "set()")


def test_the_window_starts_without_the_slow_imports(tmp_path):
    script = (
        "import sys; from bayescope_gui.app import launch; from bayescope_cli.main import parse\n"
        "from PySide6.QtCore import QStandardPaths; QStandardPaths.setTestModeEnabled(True)\n"
        "from bayescope_cli.window import open_window\n"
        "app = launch.create_application(); open_window(parse([])[1]).grab()\n"
        f"print({ {*LATE, *LATE_IN_THE_WINDOW} } & set(sys.modules))"
    )
    assert process("-c", script).stdout == "set()\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("variables", "advice"), [({}, "there is no display"), ({"QT_QPA_PLATFORM": "none"}, "`bayescope fit`")]
)
def test_without_a_display_the_app_says_what_to_do(variables, advice):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    ended = process("-m", "bayescope_cli", env=bare | variables)
    assert (ended.returncode, advice in ended.stderr, "Traceback" in ended.stderr) == (2, True, False)


def test_a_belief_named_as_the_file_is_shown_as_it_is(fit):
    assert fit("first.csv --save b.json") == fit("b.json")


def test_again_without_a_belief_says_that_it_does_nothing(capsys):
    assert main(["fit", "all.csv", "--again"]) == 0
    assert "--again has no effect without --from" in capsys.readouterr().err


@pytest.mark.parametrize(
    "line",
    [
        "export --lesson a-b -o out.csv --along page",
        "export --lesson coin -o out.csv --hold x=1",
        "fit all.csv --quantity mean --y v --along t",
    ],
)
def test_one_quantity_has_no_input_to_run_along_or_to_hold(refusal, line):
    assert "one quantity has no inputs" in refusal(line)
