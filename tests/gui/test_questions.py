"""Readings and limits, on the command line and in the window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt

from bayescope.progress import unwatched
from bayescope.scene.marks import Band, Role, Text
from bayescope.study.holding import held_texts
from bayescope.study.storage import load_study, save_study
from bayescope_cli.inputs import study_of
from bayescope_cli.main import main, parse
from tests.core.test_input_studies import FRAME, INPUTS
from tests.gui.user import RIGHT

DAYS = np.datetime64("2024-03-01") + np.arange(30)
WEAR = 1 + 0.05 * np.arange(30) + 0.05 * np.random.default_rng(0).standard_normal(30)


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("date,wear\n" + "".join(f"{d},{w:.4f}\n" for d, w in zip(DAYS, WEAR, strict=True)), "utf-8")
    return path


@pytest.fixture
def fit(capsys):
    def fit(*arguments, status=0):
        assert main(["fit", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return fit


@pytest.mark.parametrize("name", ["x from a reading", "when a limit is reached"])
def test_a_known_answer_agrees_and_repeats_from_a_saved_belief(name, reference, fit, tmp_path):
    cases = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in cases if each["name"] == name)
    ((key, (answer,)),) = case["answer"].items()
    saved = tmp_path / "belief.json"
    (ours,) = fit(reference / "models" / case["file"], *case["arguments"], "--json", "--save", saved)[key]
    assert {share: ours[share] for share in answer} == pytest.approx(
        answer, abs=(answer["q975"] - answer["q025"]) / 400
    )
    assert fit(saved, *case["arguments"], "--json")[key] == [ours]


def test_json_has_dates_chances_and_nulls(log, fit):
    result = fit(log, "--limit", 4, "--limit", -1, "--reached-by", "2024-06-01", "--at-y", 9, "--json")
    ahead, behind = result["crossings"]
    assert "2024-04-25" < ahead["q025"] < ahead["q50"] < ahead["q975"] < "2024-05-05"
    assert ahead["by"] == [{"x": "2024-06-01", "probability": pytest.approx(1)}]
    assert (behind["problem"], behind["q025"], behind["direction"]) == ("never", None, "falling")
    assert (result["inverse"][0]["problem"], result["inverse"][0]["q50"]) == ("beyond", None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--at-y 2 --replicates 0", "whole number"),
        ("--at-y two", "not a finite number"),
        ("--replicates 3", "go with --at-y"),
        ("--reached-by 2024-06-01", "goes with --limit"),
        ("--quantity mean --y wear --limit 3", "--above"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(log, fit, arguments, cause):
    assert cause in fit(log, *arguments.split(), status=2)


def test_an_exported_figure_and_a_report_hold_the_answer(log, tmp_path):
    for options in (["-o", tmp_path / "a.svg"], ["--report", "-o", tmp_path / "a.html"]):
        assert main(["export", str(log), "--limit", "4", *map(str, options)]) == 0
        assert "Limit 4: reached from below" in options[-1].read_text(encoding="utf-8")


def words(user):
    (text,) = (mark.text for mark in user.marks("prediction", kind=Text) if mark.text.startswith(("Reading", "Limit")))
    return text


@pytest.fixture
def chemist(user):
    user.menu("lesson calibration")
    user.press("End")
    return user


def test_replicates_narrow_the_interval_and_are_saved(chemist, tmp_path, fit):
    (wide,) = chemist.marks("prediction", Role.POINTER, Band)
    chemist.press("Y")
    chemist.type("Mean of", "4")
    (narrow,) = chemist.marks("prediction", Role.POINTER, Band)
    assert np.ptp(narrow.x) < 0.7 * np.ptp(wide.x)
    path = tmp_path / "study.bayescope"
    save_study(chemist.study, path)
    assert load_study(path).view.questions == chemist.study.view.questions
    assert words(chemist)[:45] in fit(path)


def test_a_level_is_dragged_live_and_cleared_without_touching_the_points(chemist):
    chemist.hover("prediction", 1.0, 0.55)
    assert chemist.board.plots["prediction"].viewport().cursor().shape() == Qt.CursorShape.SplitVCursor
    seen = []
    chemist.drag("prediction", (1.0, 0.55), (1.0, 1.1), lambda: seen.append(words(chemist)))
    assert "95% interval" in seen[0]
    assert "beyond the calibrated range" in seen[1]
    chemist.click("prediction", 1.0, 1.1, RIGHT)
    assert not chemist.study.view.questions
    assert not chemist.session.history.canUndo()


def test_the_axis_reaches_a_limit_whose_date_follows_the_points(log, start):
    user = start(log)
    user.press("L")
    user.begin_typing("Chance by", "2024-04-30")
    user.type(user.control("Limit", user.dialog()), "4")
    assert "The chance of reaching it by 2024-04-30" in words(user)
    (density,) = user.marks("prediction", Role.LIKELIHOOD, Band)
    assert user.study.frame[0][1] < density.x.min() < density.x.max() < user.board.plots["prediction"].panel.x.span[1]
    before = words(user)
    user.click("prediction", user.study.frame[0][1], 3.2)
    assert words(user) != before


def test_bumps_give_no_chance_beyond_their_reach(log, fit):
    (crossing,) = fit(log, "--basis", "rbf:5", "--limit", 4, "--reached-by", "2025-01-01", "--json")["crossings"]
    assert "says nothing further" in crossing["message"]
    assert crossing["by"] == [{"x": "2025-01-01", "probability": None}]


def test_with_several_inputs_the_plot_and_the_summary_answer_along_the_chosen_one(start, fit, tmp_path):
    load, heat, noise = np.random.default_rng(1).uniform(0, 10, (3, 30))
    path = tmp_path / "two.csv"
    np.savetxt(
        path,
        np.column_stack([load, heat, load + 2 * heat + noise / 20]),
        "%.4f",
        ",",
        header="load,heat,y",
        comments="",
    )
    columns = ("--x", "load", "--x", "heat", "--y", "y", "--limit", 40)
    assert "--hold heat=VALUE" in fit(path, *columns)
    (crossing,) = fit(path, *columns, "--hold", "heat=5", "--json")["crossings"]
    (a, b, c), *_ = np.linalg.lstsq(
        np.column_stack([np.ones(30), load, heat]), load + 2 * heat + noise / 20, rcond=None
    )
    assert crossing["q50"] == pytest.approx((40 - a - 5 * c) / b, abs=0.01)
    user = start(path, *columns, "--along", "heat")
    user.push("Reading")
    user.type(user.control("Reading", user.dialog()), "15")
    held = f", with load = {user.study.slice.values[0]:g}"
    user.window.summary.refresh()
    user.settle()
    user.window.summary.refresh()
    assert user.window.summary.statements.text().replace(held, "") == words(user)
    median = float(words(user).split("at heat = ")[1].split(",")[0])
    assert median == pytest.approx((40 - a - b * user.study.slice.values[0]) / c, abs=0.02)


def test_fit_does_not_answer_along_the_first_input_when_asked_for_another(tmp_path, capsys):
    FRAME.to_csv(tmp_path / "wear.csv", index=False)
    assert main(["fit", str(tmp_path / "wear.csv"), *INPUTS, "--along", "heat", "--limit", "9"]) == 2
    assert "make it the first --x" in capsys.readouterr().err


def test_fit_takes_the_same_places_and_held_values_for_a_study_as_for_its_table(tmp_path, fit):
    table = tmp_path / "wear.csv"
    FRAME.to_csv(table, index=False)
    study = tmp_path / "wear.bayescope"
    save_study(study_of(parse([str(table), *INPUTS])[1], unwatched, print), study)
    asked = ["--at", "4,A,300", "--at", "5,B,320", "--hold", "heat=310", "--hold", "line=B", "--at-y", "72", "--json"]
    expected = fit(table, *INPUTS, *asked)
    found = fit(study, *asked)
    for index in (0, 1):
        assert found["predictions"][index]["mean"] == pytest.approx(expected["predictions"][index]["mean"])
    assert found["inverse"][0]["q50"] == pytest.approx(expected["inverse"][0]["q50"], rel=1e-3)


def test_a_held_date_is_read_in_the_order_of_the_table(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("day,heat,y\n" + "".join(f"{day:02}/03/2024,{day % 7},{day / 3:.2f}\n" for day in range(1, 21)))
    _, options = parse([str(path), "--x", "day", "--x", "heat", "--along", "heat", "--hold", "day=04/03/2024"])
    assert held_texts(study_of(options, unwatched, print)) == {"day": "2024-03-04"}


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("--along heat --hold load=4", 0, "with load = 4"),
        ("--along heat --hold heat=400", 2, "cannot be held"),
        ("--at 4,{line},400 --hold heat=300", 2, "leave out --hold"),
        ("--at 4,{line},400 --at 5,{line},400 --along heat", 2, "cannot run along heat"),
    ],
)
def test_export_drops_no_option_about_the_inputs(tmp_path, capsys, options, status, said):
    FRAME.to_csv(tmp_path / "wear.csv", index=False)
    (out := tmp_path / "a.md").touch()
    asked = options.format(line=FRAME.line[0]).split()
    assert main(["export", str(tmp_path / "wear.csv"), *INPUTS, "--at-y", "9", *asked, "-o", str(out)]) == status
    assert said in capsys.readouterr().err + out.read_text(encoding="utf-8")
