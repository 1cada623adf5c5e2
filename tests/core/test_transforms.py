"""A formula for x and a logarithmic y, against fits of data that was transformed beforehand."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.data.transform import Warped
from bayescope.models.columns import Columns
from bayescope.progress import unwatched
from bayescope.scene.views import pages_for, scene
from bayescope.study.axes import in_own_units, set_axes
from bayescope.study.fit import Fit
from bayescope.study.history import evidence_history
from bayescope.study.report import report_for
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from bayescope.study.storage import load_study, save_study
from bayescope_cli.main import main

RNG = np.random.default_rng(0)
X = np.round(np.exp(RNG.uniform(0, 5, 30)), 2)
Y = np.round(3 * X**0.7 * np.exp(0.2 * RNG.standard_normal(30)), 3)
SD = np.round(Y / 5, 3)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"mass": X, "power": Y, "error": SD})
    for name, part in {"all": table, "first": table[:20], "rest": table[20:]}.items():
        part.to_csv(f"{name}.csv", index=False)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in line else None

    return run


def power_law(**keywords):
    return bs.fit(X, Y, x_as="log(x)", log_y=True, **keywords)


@pytest.mark.parametrize("keywords", [{}, {"family": "student"}, {"forgetting": 0.9}, {"noise_sd": 0.2}])
def test_a_power_law_is_a_line_in_logarithms_and_predicts_in_its_own_units(keywords):
    ours, theirs = power_law(**keywords), bs.fit(np.log(X), np.log(Y), **keywords)
    assert_allclose(ours.mean, theirs.mean)
    assert ours.log_evidence == pytest.approx(theirs.log_evidence - np.log(Y).sum())
    prediction, logs = ours.predict(20.0), theirs.predict(np.log(20))
    assert_allclose(prediction.interval(0.8), np.exp(logs.interval(0.8)))
    assert_allclose(prediction.function_interval(), np.exp(logs.function_interval()))
    y = np.linspace(-1, 400, 4011)
    density = np.exp(ours.predict(np.full(len(y), 20.0)).log_density(y)) * 0.1
    assert density.sum() == pytest.approx(1, abs=0.002)
    assert prediction.cdf(prediction.median) == pytest.approx(0.5, abs=1e-3)
    assert prediction.mean == pytest.approx(density @ y, rel=0.01)


def test_later_points_and_their_sds_are_given_in_their_own_units():
    belief = bs.fit(X[:20], Y[:20], x_as="log(x)", log_y=True, sd=SD[:20], prior_sd=10)
    belief = belief.update(X[20], Y[20], sd=SD[20]).update(X[21:], Y[21:], sd=SD[21:])
    theirs = bs.fit(np.log(X), np.log(Y), sd=SD / Y, prior_sd=10)
    assert_allclose(belief.mean, theirs.mean)
    assert belief.log_evidence == pytest.approx(theirs.log_evidence - np.log(Y).sum())
    median = np.exp(theirs.predict(np.log(20)).mean)
    assert_allclose(belief.predict(20, sd=median / 5).interval(), np.exp(theirs.predict(np.log(20), sd=0.2).interval()))


def test_single_points_go_through_the_formula_too():
    belief = bs.fit(X[:29], Y[:29], x_as="sqrt(x)", noise_sd=5, prior_sd=100).update(float(X[29]), float(Y[29]))
    theirs = bs.fit(np.sqrt(X), Y, noise_sd=5, prior_sd=100)
    assert belief.predict(9.0).mean == pytest.approx(theirs.predict(3.0).mean)
    assert belief.suggest([1.0, 20.0, 900.0]) == 900


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"x_as": "log(x - 5)"}, r"log\(x - 5\) has no value where x is"),
        ({"x_as": "exp(2)"}, "does not use x"),
        ({"x_as": "__import__('os')+x"}, "formula"),
        ({"log_y": True, "family": "poisson"}, "logarithmic"),
    ],
)
def test_a_transform_that_cannot_be_is_named(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit(X, Y.round(), **keywords)


@pytest.mark.parametrize("formula", ["log(x)", "log10(x)", "1/x", "1000/(x + 273.15)", "sqrt(x)", "x^2", "exp(-x/50)"])
def test_a_formula_leads_back_to_x_and_its_ticks_lie_where_they_say(formula):
    transform = Warped(bs.Warp.over(formula, X), "x")
    values = transform.forward(X)
    assert_allclose(transform.column(values), X, rtol=1e-12)
    ticks = transform.ticks((values.min(), values.max()))
    assert len(ticks) >= 2
    assert_allclose([transform.parse(text) for _, text in ticks], [place for place, _ in ticks], atol=1e-9)


def test_a_formula_that_turns_is_fitted_but_not_drawn(run):
    assert len(run("fit all.csv --x-as sin(x) --json")["weights"]) == 2
    assert "turns within the range" in run("export all.csv --x-as sin(x) -o a.png", status=2)


def test_the_known_answer_for_a_power_law_agrees(reference, capsys):
    answers = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in answers if each["name"] == "a power law")
    assert main(["fit", str(reference / "models" / case["file"]), "--json", *case["arguments"]]) == 0
    result = json.loads(capsys.readouterr().out)
    for ours, theirs in zip(result["weights"], case["answer"]["weights"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.01 * theirs["sd"])
    for ours, theirs in zip(result["predictions"], case["answer"]["predictions"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, rel=0.002)


def test_a_saved_belief_transforms_its_later_batches(run):
    run("fit first.csv --x-as log(x) --log-y --prior-sd 10 --noise-sd 0.2 --save b.json")
    result = run("fit rest.csv --from b.json --at 20 --json")
    whole = power_law(prior_sd=10, noise_sd=0.2)
    assert result["log_evidence"] == pytest.approx(whole.log_evidence)
    assert (result["predictions"][0]["x"], result["predictions"][0]["median"]) == (
        20,
        pytest.approx(whole.predict(20).median),
    )
    assert run("fit first.csv --from b.json --json")["n"] == 20
    assert "cannot be transformed otherwise" in run("fit rest.csv --from b.json --x-as 1/x", status=2)


@pytest.mark.parametrize("more", ["", "--sd error", "--prior-sd 5", "--x-as 1/(x+9)"])
def test_exports_are_in_the_data_s_own_units(run, more, monkeypatch):
    line = f"export all.csv --x-as log(x) --log-y --at 20 {more}"
    run(f"{line} --table points -o points.csv")
    assert pd.read_csv("points.csv").to_numpy().tolist() == np.column_stack([X, Y, SD][: 2 + ("--sd" in more)]).tolist()
    run(f"{line} --table prediction -o prediction.csv")
    row = pd.read_csv("prediction.csv").set_index("mass").loc[20]
    run(f"{line} -o script.py")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    names = runpy.run_path("script.py")
    names["plt"].close("all")
    assert_allclose(
        names["belief"].predict(20).function_interval(), row[["function 2.5%", "function 97.5%"]], rtol=1e-6
    )


def test_a_study_changes_its_axes_and_back_without_loss(tmp_path):
    plain = from_rows(Rows("data", Columns(), X, Y)).showing(at=(20.0, -1.0))
    study = set_axes(plain, plain.model, bs.Warp("log(x)"), True)
    save_study(study, tmp_path / "a.bayescope")
    fit = Fit(load_study(tmp_path / "a.bayescope"))
    assert [forecast.x for forecast in report_for(fit.belief(), study.view).forecasts] == [20]
    evidences = (
        fit.belief().log_evidence,
        fit.glance().log_evidence,
        evidence_history(fit, np.array([0, 30]), unwatched)[1],
    )
    assert_allclose(evidences, power_law().log_evidence)
    for page in pages_for(study):
        assert scene(Fit(study.showing(page=page)))
    (panel,) = scene(fit, ["prediction"])
    assert dict(panel.y.ticks)[np.log10(20) * np.log(10)] == "20"
    assert (in_own_units(study, study.points.table()) == plain.points.table()).all()
    assert set_axes(study, study.model, None, False).scales == plain.scales
    with pytest.raises(ValueError, match="has no value where y is 0"):
        set_axes(
            replace(plain, points=plain.points.spliced(0, 1, np.array([[1.0], [0], [1], [0]]))), plain.model, None, True
        )


@pytest.mark.parametrize("family", ["gaussian", "student"])
def test_the_evidence_of_a_tuned_belief_is_still_that_of_y_and_not_of_its_logarithm(family):
    ours = power_law(family=family, prior_sd=3).tuned()
    theirs = bs.fit(np.log(X), np.log(Y), family=family, prior_sd=3).tuned()
    assert ours.log_evidence == pytest.approx(theirs.log_evidence - np.log(Y).sum())
