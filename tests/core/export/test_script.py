import runpy

import matplotlib.pyplot as plt
import numpy as np
import pytest

from bayescope import Gamma, Tabulated
from bayescope.export.script import script_text
from bayescope.models.model import Model
from bayescope.scene.context import ViewState
from bayescope.study import edits
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names
from bayescope.study.settings import set_basis
from bayescope.study.stepping import go_to
from tests.core.export.studies import AWKWARD, continued, lesson, named, table

STUDIES = {name: lambda name=name: lesson(name) for name in lesson_names() if not lesson(name).columns.outcomes} | {
    "the prior": lambda: lesson("line", 0),
    "defaults": table,
    "defaults, part of the way": lambda: go_to(table(), 12),
    "a scaled prior of its own": lambda: table(model=Model("rbf:5", (1.0,), (0.5,), noise=Gamma(2, 0.1))),
    "known noise": lambda: table(model=Model("spline:6", noise=11.0)).showing(at=(2.0, 3.0)),
    "an x at which the features overflow": lambda: table(model=Model("poly:5")).showing(at=(2.0, 1e80)),
    "known sd": lambda: table(known_sd=True).showing(at=(2.0,)),
    "known sd, own units": lambda: table(model=Model(prior_precision=(1, 2), scaled=False), known_sd=True),
    "a sum of bases": lambda: table(model=Model("poly:1+fourier:2,3+sigmoid:3", prior_mean=(1,), scaled=False)),
    "bumps of a stated width": lambda: table(model=Model("rbf:4,1.5")).showing(at=(2.0,)),
    "tabulated noise": lambda: table(model=Model(scaled=False, noise=Tabulated([0, 2, 5], [0, 1, 0]))),
    "forgetting": lambda: table(model=Model(forgetting=0.9)),
    "dates": lambda: table(shift=19_000, time_unit="day"),
    "dates, per year": lambda: table(model=Model(origin="2022-01-05", per="year"), shift=19_000, time_unit="day"),
    "dates, own prior": lambda: table(model=Model(scaled=False, per="hour"), shift=19_000, time_unit="day"),
    "defaults, about a central x": lambda: table(shift=1900),
    "own prior, about an origin": lambda: table(model=Model(prior_mean=(3, 1), scaled=False, origin=2.5)),
    "far from zero": lambda: go_to(table(model=Model("poly:3"), shift=1e6), 20),
    "a start belief": continued,
    "a start belief alone": lambda: go_to(continued(), 0),
    "large": lambda: table(3000, known_sd=True),
}


@pytest.fixture
def run(write, monkeypatch):
    """Export the script and run it. Gives its variables and its text."""
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().draw_without_rendering())

    def run(study):
        path = write(study, "result.py", f"--step {study.step}")[0]
        with plt.rc_context():
            return runpy.run_path(str(path)), path.read_text("utf-8")

    yield run
    plt.close("all")


@pytest.mark.parametrize("kind", STUDIES)
def test_the_script_is_short_and_gives_the_same_numbers(run, capsys, kind):
    study = STUDIES[kind]()
    variables, text = run(study)
    expected = Fit(study).belief()
    belief = variables["belief"]
    grid = variables["grid"]
    assert belief.count == expected.count
    assert belief.mean == pytest.approx(expected.mean, rel=1e-7, abs=1e-12)
    assert belief.covariance == pytest.approx(expected.covariance, rel=1e-6, abs=1e-14)
    assert (belief.log_evidence or 0) == pytest.approx(expected.log_evidence or 0, rel=1e-8)
    band = "function_interval" if expected.record.columns.known_sd else "interval"
    assert np.allclose(getattr(variables["prediction"], band)(), getattr(expected.predict(grid), band)(), rtol=1e-7)
    assert f"mean {belief.mean[0]:.10g}" in capsys.readouterr().out
    assert len(text.splitlines()) < 100
    assert max(map(len, text.splitlines())) <= 110


def test_the_default_model_takes_one_call(run):
    assert "belief = bs.fit(x, y, 'poly:1')" in run(table())[1]


def test_many_points_and_a_start_belief_go_in_files_beside_the_script(write):
    names = [path.name for path in write(continued(500), "result.py")]
    assert names == ["result.py", "result-points.csv", "result-start.json"]


def test_a_script_without_a_posterior_says_why(run, capsys):
    run(lesson("batches", 0))
    assert "a flat prior needs 1 more point" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("words", [*AWKWARD, "'''\"\"\"\r1/0\n1/0 # coding: utf-7 $\\nosuch$"])
def test_the_users_words_are_labels_and_never_code(run, words):
    axes = run(named(words))[0]["axes"]
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_title()) == (words,) * 3


def test_a_script_prints_nothing_that_a_console_might_lack(run, capsys):
    run(set_basis(table(), "poly:12"))
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert "x^4 " in printed
    assert "x^12 " in printed


def test_a_script_marks_the_points_that_were_added_and_moved(run):
    axes = run(edits.move_point(edits.add_point(table(), 1.0, 2.0), 0, 3.0, 4.0))[0]["axes"]
    marked = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}
    assert (marked["added"], marked["moved"]) == ([[1, 2]], [[3, 4]])


def test_a_long_model_is_folded_into_lines_that_can_be_read(tmp_path):
    study = table(model=Model("poly:5", tuple(1 / np.arange(3.0, 9.0)), noise=Gamma(2, 0.1)))
    lines = script_text(Fit(study), ViewState(), tmp_path / "long.py").splitlines()
    (model_line,) = (line for line in lines if line.startswith("model = "))
    assert len(model_line) <= 100
