"""The numbers and the scripts of one quantity."""

import json
import runpy
from dataclasses import replace

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from bayescope.data.tables import ReadOptions, read_table
from bayescope.export.summary import summary_text
from bayescope.models.columns import Outcomes
from bayescope.models.quantity_model import QuantityModel, parse_prior
from bayescope.study import fresh
from bayescope.study.batches import use_as_prior
from bayescope.study.edits import add_point
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.report import report
from bayescope.study.stepping import go_to
from bayescope.study.view import QUANTITY_LINK, Threshold
from bayescope_cli.main import main

AWKWARD_GROUPS = ("$x$, 'b'", "_=é")
NAMED_HYPOTHESES = bs.Hypotheses([0.2, 0.5], [1, 2], ["it's worn, " * 10, 'new, "fair", ' * 10])


def generated(quantity, step=12, groups=(), **settings):
    study = fresh.generating(fresh.blank_quantity(Outcomes(quantity, groups=groups)))
    return go_to(replace(study, model=QuantityModel(quantity, **settings)), step)


STUDIES = {
    "a flat prior": lambda: generated("proportion"),
    "the prior alone": lambda: generated("proportion", 0, AWKWARD_GROUPS),
    "groups": lambda: generated("proportion", 1, AWKWARD_GROUPS),
    "drawn, with forgetting": lambda: generated("proportion", prior=parse_prior("table:0,1,0.5,0,1,2"), forgetting=0.9),
    "hypotheses": lambda: generated("proportion", prior=parse_prior("points:0.2,1,0.5,2")),
    "names with commas": lambda: generated("proportion", prior=NAMED_HYPOTHESES),
    "the default rate": lambda: add_point(generated("rate"), 0, 7, 2.5),
    "the default mean": lambda: generated("mean"),
    "a mean in groups": lambda: generated("mean", 300, ("a", "b"), noise=bs.Gamma(2, 1)),
    "a start belief": lambda: go_to(use_as_prior(Fit(generated("rate", 5, ("a", "b")))), 4),
}


@pytest.mark.parametrize("name", STUDIES)
def test_the_script_gives_the_numbers_of_the_study(name, write, monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().draw_without_rendering())
    study = STUDIES[name]().showing(thresholds=(Threshold(QUANTITY_LINK, 0.3),))
    (script,) = (path for path in write(study, "again.py", f"--step {study.step}") if path.suffix == ".py")
    rebuilt = runpy.run_path(str(script))["belief"]
    plt.close("all")
    belief = Fit(study).belief()
    assert rebuilt.names == belief.names
    assert_allclose(rebuilt.summary(), belief.summary(), rtol=1e-6)
    assert rebuilt.log_evidence == pytest.approx(belief.log_evidence)


def test_a_script_may_not_hide_a_module_that_it_needs(write):
    with pytest.raises(ValueError, match="would hide the module numpy"):
        write(generated("rate"), "numpy.py")


def test_the_script_names_a_font_for_letters_that_the_usual_one_lacks(write, monkeypatch):
    monkeypatch.setattr("bayescope.export.fonts.fallbacks", lambda words: ("Han",) if "温" in words else ())
    (script,) = write(generated("proportion", groups=("温", "b")), "again.py")
    assert "plt.rcParams['font.family'] = ['sans-serif', 'Han']" in script.read_text(encoding="utf-8")


@pytest.mark.parametrize("table", ["summary", "points", "prediction", "covariance", "samples", "history"])
@pytest.mark.parametrize("name", [name for name in STUDIES if name != "the prior alone"])
def test_every_table_has_rows(name, table, write):
    (path,) = write(STUDIES[name](), "table.csv", f"--table {table}")
    assert len(pd.read_csv(path))


def test_exported_outcomes_read_in_again_to_the_same_posterior(write, capsys):
    study = add_point(generated("proportion", groups=("old", "new")), 1, 7, 20)
    (path,) = write(study, "points.csv", "--table points")
    options = ["--quantity", "proportion", "--y", "outcome", "--trials", "trials", "--by", "group", "--json"]
    assert main(["fit", str(path), *options]) == 0
    groups = json.loads(capsys.readouterr().out)["groups"]
    assert [group["mean"] for group in groups] == pytest.approx(Fit(study).belief().mean)


def test_tables_have_the_level_and_the_probabilities_on_screen(write):
    study = add_point(fresh.blank_quantity(Outcomes("proportion")), 0, 6, 9)
    study = study.showing(level=0.89, thresholds=(Threshold(QUANTITY_LINK, 0.5),))
    summary = pd.read_csv(*write(study, "summary.csv"))
    assert_allclose(summary.loc[0, ["5.5%", "94.5%"]].astype(float), stats.beta(7, 4).interval(0.89))
    history = pd.read_csv(*write(study, "history.csv", "--table history"))
    assert_allclose(history["94.5% of proportion"], [0.945, stats.beta(7, 4).ppf(0.945)])
    (text,) = write(study, "summary.md")
    assert "0.5) = 0.8281" in text.read_text(encoding="utf-8")


@pytest.mark.parametrize("options", ["--page update", "--page compare", "--views all", "--storyboard"])
@pytest.mark.parametrize("name", ["diagnosis", "a-b"])
def test_figures_hold_the_views_that_a_quantity_has(name, options, write):
    (path,) = write(load_lesson(name), "figure.svg", options)
    assert ("healthy: 0.05" if name == "diagnosis" else "θ, the proportion") in path.read_text(encoding="utf-8")


def test_outcomes_written_as_signs_read_back(write):
    study = fresh.blank_quantity(Outcomes("proportion", success="+", failure="-"))
    for outcome in (1, 0, 1):
        study = add_point(study, 0, outcome)
    (path,) = write(study, "points.csv", "--table points")
    assert read_table(path, ReadOptions(quantity="proportion")).y.tolist() == [1, 0, 1]


def test_a_group_is_no_formula_in_a_copied_summary():
    text = summary_text(report(bs.Proportion().update([1, 0], by=["+drug", "=1+1"])), "text")
    assert [line.split("\t")[0] for line in text.splitlines()[1:3]] == ["'+drug", "'=1+1"]
