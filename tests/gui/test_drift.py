"""Steps and half-lives, on the command line and in the window."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.scene.context import SceneContext, ViewState
from bayescope.scene.marks import Dots, Role
from bayescope.scene.regression.points import point_marks
from bayescope_cli.main import main

RNG = np.random.default_rng(0)
DAYS = RNG.permutation(60)
DATES = pd.Series(pd.Timestamp("2024-03-01") + pd.to_timedelta(DAYS, "D"))
Y = 5 + 0.02 * DAYS - 1.0 * (DAYS >= 31) + RNG.normal(0, 0.1, len(DAYS))


@pytest.fixture
def log(tmp_path):
    def write(name="log.csv", rows=slice(None)):
        pd.DataFrame({"day": DATES, "reading": Y})[rows].to_csv(tmp_path / name, index=False)
        return str(tmp_path / name)

    return write


def weights(capsys, *arguments):
    assert main(["fit", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)["weights"]


@pytest.mark.parametrize("name", ["a half-life, with rows in any order", "a step at a known x"])
def test_the_known_answers_agree(reference, capsys, name):
    answers = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in answers if each["name"] == name)
    fitted = weights(capsys, str(reference / "models" / case["file"]), *case["arguments"])
    for ours, theirs in zip(fitted, case["answer"]["weights"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.02 * theirs["sd"])


def test_a_saved_belief_takes_an_older_batch_and_only_its_own_model(log, tmp_path, capsys):
    saved = str(tmp_path / "belief.json")
    model = ["--basis", "poly:1+step:2024-04-01", "--origin", "2024-03-01", "--prior-precision", "0"]
    whole = weights(capsys, log(), *model, "--half-life", "20d")
    weights(capsys, log("late.csv", DAYS >= 20), *model, "--half-life", "20d", "--save", saved)
    early = [log("early.csv", DAYS < 20), "--from", saved]
    for ours, theirs in zip(weights(capsys, *early, *model, "--half-life", "480h"), whole, strict=True):
        assert (ours["mean"], ours["sd"]) == pytest.approx((theirs["mean"], theirs["sd"]))
    for other in (["--half-life", "21d"], ["--forgetting", "1"], ["--basis", "poly:1+step:2024-04-02"]):
        assert main(["fit", *early, *other]) == 2
        assert ("its basis is" if "--basis" in other else "its half-life is 20d") in capsys.readouterr().err


@pytest.mark.parametrize("prior", [[], ["--prior-sd", "100"]])
def test_an_exported_script_has_the_step_and_the_half_life(log, tmp_path, capsys, prior):
    model = [log(), "--basis", "poly:1+step:2024-04-01 00:00+02:00", "--half-life", "20d", *prior]
    expected = [weight["mean"] for weight in weights(capsys, *model)]
    script = tmp_path / "drift.py"
    assert main(["export", *model, "-o", str(script)]) == 0
    names = {"__file__": str(script)}
    exec(script.read_text(encoding="utf-8").partition("figure, axes")[0], names)
    assert_allclose(names["belief"].mean, expected)


def test_a_step_is_added_from_the_list_and_outlasts_other_changes_of_basis(start, log):
    user = start(log(), "--x", "day", "--y", "reading")
    assert user.control("Step at") is None
    user.choose("Basis", "step")
    user.type("Step at", "2024-04-01, 2024-04-20 12:00")
    user.type("Size of the basis", "2")
    assert user.study.model.basis == "poly:2+step:2024-04-01+step:2024-04-20T12:00"
    user.choose("Basis", "rbf")
    assert user.control("Step at").text() == "2024-04-01, 2024-04-20 12:00"
    user.type("Step at", " ")
    assert (user.study.model.basis, user.control("Step at")) == ("rbf:9", None)


def test_a_half_life_takes_the_place_of_forgetting_and_fades_the_points(start, log):
    user = start(log(), "--x", "day", "--y", "reading", "--forgetting", "0.9")
    assert user.control("Half-life") is None
    user.choose("Fading", "half-life")
    assert (user.control("Half-life").text(), user.control("Forgetting")) == ("10d", None)
    user.type("Half-life", "5d")
    fit = user.session.fit
    assert_allclose(fit.glance().mean, bs.fit(DATES, Y, half_life="5d").mean)
    marks = point_marks(SceneContext(fit, ViewState()))
    by_x = sorted((mark.x.max(), mark.opacity) for mark in marks if isinstance(mark, Dots) and mark.role is Role.DATA)
    assert np.diff(by_x, axis=0).min() > 0
    assert by_x[0][1] < 0.3 < 0.8 < by_x[-1][1]
    user.choose("Fading", "forgetting")
    assert not user.study.engine.fading
