"""A seeded walk through the real window. BAYESCOPE_WALK and BAYESCOPE_WALK_SEED choose a longer or another one."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from bayescope.data.tables import ReadOptions
from bayescope.inference.weighted.statistics import filled
from bayescope.models.columns import QUANTITIES
from bayescope.study.lessons import lesson_names
from bayescope.study.stepping import go_to
from bayescope_gui.dialogs.form import FormDialog
from tests.core.test_input_studies import table
from tests.gui.user import LEFT, RIGHT

TYPED = {
    "Formula": ["x^3", "1/x", "sin(40*x)", "1e9*x", "1e-9", "0", "(", "exp(x)"],
    "Lowest x": ["-3", "0", "0.5", "-1e6"],
    "Highest x": ["2", "1", "1e-3", "1e6"],
    "True noise sd": ["0", "0.01", "5", "-1"],
    "Seed": ["1", "2"],
    "Prior mean": ["0", "1, -1", "100", "a"],
    "Prior precision α, typed": ["0", "1e-12", "1", "1e12", "0, 1"],
    "Noise precision β, typed": ["1e-8", "25", "1e12"],
    "Noise prior": ["gamma:1,5e-5", "gamma:0.001,0.001", "loguniform:0.1,1", "table:0,0,3,1,6,-4", "x"],
    "Noise sd": ["0.1", "about 3", "1e-9", "0"],
    "Origin": ["0", "45", "-1e6", "2020-01-01", ""],
    "Prior mean of slope": ["2", "-1e9", "a"],
    "Prior sd of slope": ["0.1", "flat", "1e-9", "0"],
    "Prior sd of all weights": ["1", "flat"],
    "Tails ν": ["1", "4", "30", "1e6", "0"],
    "Forgetting": ["1", "1", "0.9", "0.2", "0"],
    "Size of the basis": ["0", "1", "2", "5", "12"],
    "Basis, typed": ["poly:1+fourier:2,1", "slope+rbf:3", "spline:5+poly:1", "poly:2+fourier:1,1y", "?"],
    "Step by": ["1", "1", "3", "40", "700"],
    "Held heat, typed": ["0", "300", "1e9", "?"],
    "Held load, typed": ["5", "-40", "1e200"],
    "Samples": ["0", "1", "10"],
    "Predict at": ["", "3", "-50; 2000", "2030-01-01"],
    "Target width": ["0", "0.5"],
    "Level": ["95", "50%", "99.9999999999", "1e-9", "100"],
    "True value": ["0", "1", "0.3", "0.2, 0.6", "0, 1, 0.5", "40", "-2"],
    "Trials per point": ["1", "10", "5000", "0.5"],
    "Exposure per point": ["1", "0.01", "300", "0"],
    "New outcome": ["0", "3", "12", "2.5", "-1", "4000", "1e9", "?"],
    "Its exposure": ["1", "0.001", "50", "0"],
    "The prior's numbers": ["1, 1", "0.5, 0.5", "0.2, 0.3", "300, 2", "points:0,1,1,1", "points:0.5,1", "0, -1"],
}
CHOICES = [
    "Family",
    "Basis",
    "Prior",
    "Slope per",
    "Noise",
    "Truth",
    "Spacing",
    "Order",
    "Weight across",
    "Weight up",
    "Group",
    "Plot along",
    "Held line",
]
BUTTONS = [
    "Generator",
    "By hand",
    "Keep this model",
    "Keep this prior",
    "Clear",
    "Heads",
    "Tails",
    "Add",
    "Restore",
    "By batch",
    "Means and sds only",
    "Laplace's approximation",
    "Times their weights",
    "Ask until the band is under",
    "Remove",
    "As batch",
]
KEYS = ["Space"] * 6 + ["Left", "Left", "Home", "End", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "H", "H", "T", "G"]
CELLS = ["0", "1", "3", "0.5", "-2", "Heads", "B", ""]
THRESHOLDS = ["0", "0.5", "1", "-3", "1e6", ""]
GROUPS = ["", "A, B", "A, B, C"]


class Walk:
    def __init__(self, user, rng):
        self.user = user
        self.rng = rng

    def place(self):
        name = self.rng.choice(list(self.user.board.plots))
        panel = self.user.board.plots[name].panel
        study = self.user.study
        if panel.y.link == "y" and study.step and self.rng.random() < 0.5:
            x, y = study.points[self.rng.randrange(study.step)][:2]
            if panel.x.span[0] < x < panel.x.span[1] and panel.y.span[0] < y < panel.y.span[1]:
                return name, x, y
        return name, self.rng.uniform(*panel.x.span), self.rng.uniform(*panel.y.span)

    def click(self):
        self.user.click(*self.place(), self.rng.choice([LEFT, LEFT, RIGHT]))

    def drag(self):
        name, *start = self.place()
        panel = self.user.board.plots[name].panel
        self.user.drag(name, start, (self.rng.uniform(*panel.x.span), self.rng.uniform(*panel.y.span)))

    def hover(self):
        self.user.hover(*self.place())

    def wheel(self):
        self.user.wheel(*self.place(), self.rng.choice([-9, -1, 1, 9]))

    def key(self):
        self.user.press("Esc", self.rng.choice(KEYS))

    def visible(self, names):
        return next((name for name in self.rng.sample(list(names), len(names)) if self.user.control(name)), None)

    def type(self):
        if name := self.visible(TYPED):
            self.user.type(name, self.rng.choice(TYPED[name]))

    def choose(self):
        if (name := self.visible(CHOICES)) and hasattr(box := self.user.control(name), "itemData"):
            self.user.choose(name, box.itemData(self.rng.randrange(box.count())))

    def push(self):
        if name := self.visible(BUTTONS):
            self.user.window.points.table.selectRow(self.rng.randrange(3))
            self.user.push(name)

    def slide(self):
        if name := self.visible(["Prior precision α", "Noise precision β", "Step", "Held heat"]):
            QTest.keyClick(self.user.control(name), self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def action(self):
        """Any action but those that leave the study, which would end its history."""
        offered = [name for name, item in self.user.window.commands.items() if item.isVisible()]
        name = self.rng.choice(
            [name for name in offered if not name.startswith(("lesson", "next lesson", "quit", "paste"))]
        )
        self.user.menu(name)
        self.user.window.player.stop()
        if name == "present":
            self.user.press("PgDown", "Esc")

    def page(self):
        commands = self.user.window.commands
        self.user.menu(self.rng.choice([name for name in commands if "page" in name and commands[name].isVisible()]))

    def cell(self):
        model = self.user.window.points.model
        model.refresh()
        if self.user.study.points.count:
            row = self.rng.randrange(self.user.study.points.count)
            model.setData(model.index(row, self.rng.randrange(model.columnCount())), self.rng.choice(CELLS))

    def outcome_table(self, outcomes):
        """With the study's own columns, and a group that it may not have seen."""
        columns = self.user.study.columns
        sides = [outcomes.success or "1", outcomes.failure or "0"]
        values = sides if outcomes.quantity == "proportion" else ["0", "2", "7"]
        lines = [",".join(columns.names)]
        for _ in range(8):
            group = [self.rng.choice([*outcomes.groups, "new"])] if columns.x else []
            size = ["7"] if outcomes.size_name else []
            lines.append(",".join([*group, self.rng.choice(values), *size]))
        return "\n".join(lines) + "\n"

    def point_table(self):
        unit = self.user.study.columns.time_unit
        xs = [
            f"{self.rng.randrange(1960, 2020)}-03-15" if unit else f"{self.rng.uniform(-2, 9):.4f}"
            for _ in range(self.rng.choice([1, 8]))
        ]
        columns = self.user.study.columns
        if columns.others:
            return table(len(xs), self.rng.choice(["AB", "C", "DA"]), self.rng.randrange(99)).to_csv(index=False)
        if counts := columns.counts:
            values = [counts.success or "1", counts.failure or "0"] if counts.quantity == "proportion" else ["0", "7"]
            size = ",7" if counts.size_name else ""
            return "".join([",".join(columns.names), *(f"\n{x},{self.rng.choice(values)}{size}" for x in xs)])
        return "x,y\n" + "".join(f"{x},{self.rng.gauss(0, 3):.4f}\n" for x in xs)

    def batch(self):
        outcomes = self.user.study.columns.outcomes
        QApplication.clipboard().setText(self.outcome_table(outcomes) if outcomes else self.point_table())
        self.user.menu("paste batch")
        self.user.accept_preview()

    def step(self):
        moves = {
            "click": 8,
            "drag": 4,
            "hover": 4,
            "wheel": 1,
            "key": 14,
            "type": 8,
            "choose": 5,
            "push": 4,
            "slide": 2,
            "action": 12,
            "page": 2,
            "cell": 1,
            "batch": 0.5,
        }
        getattr(self, self.rng.choices(list(moves), list(moves.values()))[0])()
        if (box := self.user.control("Its noise sd")) and isinstance(box, QLineEdit):
            self.user.type(box, "0.3")
        if self.user.study.columns.counts and (dialog := self.user.dialog(FormDialog)):
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        if self.user.control("Threshold"):
            self.user.type("Threshold", self.rng.choice(THRESHOLDS))
        if self.user.question.startswith("Save the changes"):
            self.user.answer("Discard")
        while dialog := self.user.dialog():
            dialog.reject()
            self.user.settle()
        self.user.settle()


def check_against_a_fresh_fit(user):
    """Equal summaries give equal posteriors, and can be compared however ill-determined the weights are."""
    shown = user.session.fit.statistics(user.study.step)
    fresh = user.fresh_fit().statistics
    assert user.session.fit.engine is user.study.engine
    if user.study.columns.outcomes:
        groups = user.study.engine.basis.size
        tallies = np.array(fresh.tally(groups))
        assert shown.count == fresh.count
        assert_allclose(shown.tally(groups), tallies, rtol=1e-7, atol=1e-9 * np.abs(tallies).max())
        return
    if user.study.engine.keeps_points:
        assert shown.count == fresh.count
        if fresh.runs:
            kept = min(shown.kept, fresh.kept)
            ours, theirs = shown.newest(kept), fresh.newest(kept)
            assert_allclose(*(np.column_stack([run.x, run.y]) for run in (ours, theirs)), rtol=0)
            for field in ("weight", "share"):
                assert_allclose(*(filled(getattr(run, field), run) for run in (ours, theirs)), rtol=1e-9)
        return
    assert_allclose([shown.count, shown.mass], [fresh.count, fresh.mass])
    scale = np.linalg.norm(fresh.triangle, axis=0) + 1e-140
    assert_allclose(*((part.triangle / scale).T @ (part.triangle / scale) for part in (shown, fresh)), atol=1e-9)


def open_a_lesson(user, rng):
    user.menu(f"lesson {rng.choice(lesson_names())}")


def begin_a_quantity(user, rng):
    user.new(rng.choice(QUANTITIES), {"Groups": rng.choice(GROUPS)})


def begin_a_family(user, rng):
    if rng.random() < 0.3:
        user.new(rng.choice(["binomial", "poisson"]))
    else:
        user.menu(f"lesson {rng.choice(['logistic', 'counts', 'outliers'])}")


def open_several_inputs(user, rng):
    options = ReadOptions(x="load", others=("line", "heat"), y=rng.choice(["wear", "faults"]))
    user.window.importer.load(table(12).to_csv(index=False).encode(), "wear", options)
    user.settle()


@pytest.mark.parametrize("begin", [open_a_lesson, begin_a_quantity, begin_a_family, open_several_inputs])
def test_a_random_walk_raises_nothing_stays_exact_and_can_be_undone(user, begin):
    rng = random.Random(int(os.environ.get("BAYESCOPE_WALK_SEED", "0")))
    walk = Walk(user, rng)
    for _ in range(int(os.environ.get("BAYESCOPE_WALK", "300")) // 100):
        user.press("Esc")
        user.session.history.setClean()
        begin(user, rng)
        first = user.study
        for _ in range(100):
            walk.step()
            check_against_a_fresh_fit(user)
            assert user.window.minimumSizeHint().width() <= 1280
        while user.session.history.canUndo():
            user.menu("undo")
        # Stepping is not undone, so a generator may hold more points than at first: its own, after the first ones.
        held = first.points.count
        assert np.array_equal(user.study.points.table(0, held), first.points.table())
        assert user.study.points.count - held == user.study.generated - first.generated
        unstepped = {name: getattr(first, name) for name in ("points", "batches", "generated", "step", "view")}
        assert replace(go_to(user.study, first.step, first.view.beat), **unstepped) == first
