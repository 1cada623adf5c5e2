"""The checks in the window and on the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtTest import QTest

from bayescope_cli.main import main
from tests.core.check_cases import FAULTY, grid, power_law
from tests.gui.user import wait_until


def table(home, x, y, sd=None):
    columns = {"x": x, "y": y} | ({} if sd is None else {"sd": sd})
    path = home / "data.csv"
    np.savetxt(path, np.column_stack([*columns.values()]), delimiter=",", header=",".join(columns), comments="")
    return path


def faulty(home, fault):
    x, y, keywords = FAULTY[fault][1](np.random.default_rng(1), 100)
    return table(home, x, y, keywords.get("sd"))


def sentences(user):
    wait_until(lambda: user.window.checking.current)
    user.settle()
    return user.window.checks.sentences


def opened(start, path, *options):
    return start(path, "--x", "x", "--y", "y", *options)


@pytest.mark.parametrize(
    ("fault", "options", "remedy"),
    [
        ("spikes", "", "Use Student-t"),
        ("parabola", "", "Use degree 2"),
        ("step", "", "Add the step"),
        ("cycle", "", "Add the cycle"),
        ("slow wave", "", "Use a Gaussian process"),
        ("bent odds", "--family gaussian --basis poly:2", "Fit as yes/no"),
        ("random walk", "", "Add a process"),
        ("errors too small", "--sd sd", "Learn the noise"),
        ("noise too large", "--noise-sd 5", "Learn the noise"),
        ("wrong prior", "--prior-mean 0,20 --prior-sd 1,0.1", "Use the automatic prior"),
        ("counts as Gaussian", "", "Fit as counts"),
    ],
)
def test_one_click_applies_the_remedy_and_one_undo_takes_it_back(start, home, fault, options, remedy):
    user = opened(start, faulty(home, fault), *options.split())
    before = sentences(user)
    assert len(before) == 1
    user.push(remedy)
    assert sentences(user) == []
    assert user.session.history.count() == 1
    user.press("Ctrl+Z")
    assert sentences(user) == before


def test_a_power_law_is_one_click_from_logarithmic_axes(start, home):
    user = opened(start, table(home, *power_law(np.random.default_rng(0), 100)))
    assert sentences(user)
    user.push("Use log–log")
    assert sentences(user) == []
    assert user.study.columns.subject == "ln(y) against log(x)"


def test_log_y_keeps_the_formula_for_x(start, home):
    user = opened(start, table(home, *power_law(np.random.default_rng(0), 200)), "--x-as", "log(x)")
    assert sentences(user)
    user.push("Use log y")
    assert sentences(user) == []
    assert user.study.columns.subject == "ln(y) against log(x)"


def test_counts_that_scatter_too_widely_are_one_click_from_gaussian_noise(start, home):
    user = opened(start, faulty(home, "clumped counts"), "--family", "poisson")
    assert "as widely as chance allows" in sentences(user)[0]
    user.push("Use Gaussian noise")
    assert user.study.engine.family.name == "gaussian"


def test_nothing_is_added_while_all_is_well_and_a_drag_is_not_disturbed(start, home):
    x, y = grid(np.random.default_rng(0), 30)
    user = opened(start, table(home, x, y))
    assert sentences(user) == []
    assert not user.window.checks.isVisible()

    def pause():
        QTest.qWait(400)
        assert not user.window.checks.isVisible()

    user.drag("prediction", (x[5], y[5]), (x[5], y[5] + 12), pause)
    assert sentences(user)[0].startswith("One point lies")


def test_the_evidence_is_one_click_away_and_a_check_can_be_hidden(start, home):
    user = opened(start, faulty(home, "fan"))
    user.session.view(page="overview")
    assert sentences(user)[0].startswith("The scatter changes")
    user.push("Show residuals")
    assert "residuals" in user.board.plots
    user.push("Hide")
    assert not user.window.checks.isVisible()


def test_a_lesson_is_left_to_its_captions(start):
    user = start("--lesson", "nile")
    user.menu("last")
    assert sentences(user) == []


def test_the_command_line_names_the_option_that_mends_a_fault(home, capsys):
    path = str(faulty(home, "parabola"))
    assert main(["fit", path, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    (check,) = result["checks"]
    assert check["name"] == "shape"
    assert check["message"].endswith("(--basis poly:2).")
    assert main(["fit", path]) == 0
    printed = capsys.readouterr().out
    assert check["message"] in printed
    assert f"R² = {result['r_squared']:.3f}" in printed


def test_checking_a_small_table_does_not_import_scipy(home):
    arguments = ["fit", str(faulty(home, "spikes"))]
    script = f"import sys; from bayescope_cli.main import main; main({arguments}); print('scipy' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "lie far out" in printed
    assert printed.endswith("False\n")


def test_a_bend_along_another_input_is_shown_along_that_input(start, home):
    x = np.random.default_rng(0).standard_normal((100, 3))
    path = home / "data.csv"
    y = x[:, 0] + x[:, 1] ** 2 + 0.2 * x[:, 2]
    np.savetxt(path, np.column_stack([x[:, :2], y]), delimiter=",", header="x,heat,y", comments="")
    user = opened(start, path, "--x", "heat")
    assert "along heat: make it the first input" in sentences(user)[0]
    user.push("Show residuals")
    assert user.study.x_name == "heat"
